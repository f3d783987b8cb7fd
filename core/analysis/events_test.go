package analysis

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"
)

// message encodes one field of a protocol buffer, whose content is the parts.
func message(id protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, id, protowire.BytesType), strings.Join(parts, "")))
}

func varint(id protowire.Number, v uint64) string {
	return string(protowire.AppendVarint(protowire.AppendTag(nil, id, protowire.VarintType), v))
}

func record(step int, value ...string) string {
	masked := func(data []byte) []byte {
		sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		return binary.LittleEndian.AppendUint32(data, (sum>>15|sum<<17)+0xa282ead8)
	}
	event := []byte(varint(2, uint64(step)) + message(5, message(1, value...)))
	return string(masked(binary.LittleEndian.AppendUint64(nil, uint64(len(event))))) + string(masked(event))
}

func scalar(step int, tag string, v float32) string {
	return record(step, message(1, tag), string(protowire.AppendFixed32([]byte{2<<3 | 5}, math.Float32bits(v))))
}

func TestEventFilesOfAFolderAreOneRun(t *testing.T) {
	const tag = "charts/episodic_return"
	image := record(1, message(1, "video"), message(4, strings.Repeat("x", 300_000)))
	vector := record(1, message(1, "eval/return"), message(8, varint(1, 1), message(2, message(2, varint(1, 3))), message(5, "\x00\x00\x80\x3f")))
	r := files{
		"r/events.out.tfevents.100.h": scalar(1, tag, 1) + image + vector + scalar(2, tag, 2) + scalar(2, tag, 2.5) + scalar(3, tag, 3),
		"r/events.out.tfevents.200.h": scalar(3, "loss", 0) + record(4, message(1, tag), message(8, varint(1, 9), message(10, "\x09"))) +
			scalar(0, "eval/episodic_return", 7) + scalar(1, "eval/episodic_return", 7),
		"r/events.out.tfevents.300.h": record(0),
	}.analyze(t, quick)
	checkWarnings(t, r)
	if got := describe(r); got != "r|||train charts/episodic_return by (step)|{[1 2 2 3 4] [1 2 2.5 3 9]}" {
		t.Error(got)
	}
}

func TestSettingsComeFromEventFiles(t *testing.T) {
	pair := func(name, value string) string { return message(1, message(1, name), message(2, value)) }
	seed := string(protowire.AppendFixed64([]byte{2<<3 | 1}, math.Float64bits(3)))
	hparams := record(0, message(1, "_hparams_/session_start_info"),
		message(9, message(1, message(1, "hparams"), message(2, message(3, pair("seed", seed), pair("env_id", message(3, "Ant-v4")), pair("anneal", varint(4, 1)))))))
	markdown := record(0, message(1, "hyperparameters/text_summary"), message(8, varint(1, 7), message(8, "|param|value|\n|-|-|\n|seed|3|\n|env_id|Ant-v4|\n|anneal|True|")))
	curve := scalar(1, "return", 1) + scalar(2, "return", 2)
	for name, drop := range map[string]files{
		"CleanRL":    {"r/events.out.tfevents.1": markdown + curve},
		"TensorFlow": {"r/events.out.tfevents.1": hparams + curve},
		"PyTorch":    {"r/events.out.tfevents.1": curve, "r/1700000000.5/events.out.tfevents.2": hparams + scalar(0, "hparam/return", 2)},
	} {
		run := only(t, drop.analyze(t, quick))
		if !reflect.DeepEqual(run.Settings, map[string]any{"seed": 3.0, "env_id": "Ant-v4", "anneal": true}) || run.Task != "Ant-v4" || *run.Seed != 3 {
			t.Errorf("%s: %+v", name, run.Run)
		}
	}
}

func TestDamageToAnEventFileCostsOnlyTheRecordThatItTouches(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		var content string
		var want []float64
		victim := rapid.IntRange(0, 9).Draw(rt, "victim")
		for step := range 10 {
			whole := []byte(scalar(step, "return", float32(step)))
			switch at := rapid.IntRange(1, len(whole)-1).Draw(rt, "byte"); {
			case step != victim:
				want = append(want, float64(step))
			case rapid.Bool().Draw(rt, "cut"):
				whole = whole[:at]
			default:
				whole[at] ^= 0x10
			}
			content += string(whole)
		}
		r := files{"events.out.tfevents.1": content}.analyze(t, quick)
		if got := r.runs[0].Returns.Points.Y; !reflect.DeepEqual(got, want) || len(r.Warnings) != 1 || r.Import.Files[0].Status != "cut short" {
			rt.Fatalf("got %v, want %v; warnings: %+v", got, want, r.Warnings)
		}
	})
}

func TestARunKeepsTheEventsAndConsoleOutputBelowIt(t *testing.T) {
	r := files{
		"a/progress.csv":                   "time/total_timesteps,rollout/ep_rew_mean\n1,2\n",
		"a/tb/PPO_1/events.out.tfevents.1": scalar(1, "rollout/ep_rew_mean", 2),
		"a/log.txt":                        strings.Repeat("-----\n| rollout/ | |\n|  ep_rew_mean | 2 |\n|  fps | 900 |\n", 9),
		"a/debug.log":                      "start step reward\n" + strings.Repeat("at 1 2\nsaving the model to disk\n", 9),
	}.analyze(t, quick)
	if checkWarnings(t, r); len(only(t, r).Series) != 2 {
		t.Errorf("%+v", r.Runs)
	}
}
