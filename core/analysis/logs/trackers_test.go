package logs_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// testdata/wandb and testdata/mlruns were written offline by wandb 0.25.1 and MLflow 3.10.1. Each has seeds 1 and 2 of one
// configuration. MLflow's third run was deleted, and the last evaluation of W&B's second is NaN.

func TestRunsThatWandbWrote(t *testing.T) {
	drop := folder(t, "testdata/wandb").read(t)
	const want = "ppo|Hopper-v4|1|eval/return by global_step in steps|[1000 3000 5000] [21 61 101]\n" +
		"ppo|Hopper-v4|2|eval/return by global_step in steps|[1000 3000] [22 62]"
	if got := sortedLines(describe(drop)); got != want {
		t.Error(got)
	}
	run := drop.Runs[slices.IndexFunc(drop.Runs, func(run *logs.Run) bool { return run.Name == "ppo-2" })]
	sheet, c := best(run)
	if !slices.Equal(sheet.Find("train/episode_return").Values(), []float64{12, 22, 32, 42, 52}) || len(c.Y.NaNs()) != 1 {
		t.Error("the nested return or the NaN is lost")
	}
	if run.Settings["opt.lr"] != 3e-4 || run.Settings["late.a"] != 1.0 || !maps.Equal(drop.Runs[0].Configuration, drop.Runs[1].Configuration) {
		t.Error(run.Settings, run.Configuration)
	}
}

func TestRunsThatMLflowWrote(t *testing.T) {
	drop := folder(t, "testdata/mlruns").read(t)
	const want = "ppo|CartPole-v1|1|eval/mean reward by (step) in environment steps|[500 1000 1500 2000 2500] [11 21 31 41 51]\n" +
		"ppo|CartPole-v1|2|eval/mean reward by (step) in environment steps|[500 1000 1500 2000 2500] [12 22 32 42 52]"
	if got := sortedLines(describe(drop)); got != want {
		t.Error(got)
	}
	if run := drop.Runs[0]; run.Settings["opt.lr"] != 3e-4 || len(run.Sheets[0].Find("train/loss").NaNs()) != 1 || !maps.Equal(run.Configuration, drop.Runs[1].Configuration) {
		t.Error(run.Settings, run.Configuration)
	}
}

func sortedLines(text string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(text, "\n")), "\n")
}

func message(id protowire.Number, parts ...string) string {
	return string(protowire.AppendString(protowire.AppendTag(nil, id, protowire.BytesType), strings.Join(parts, "")))
}

func wandbItem(key string, value any) string {
	return message(1, message(1, key), message(16, fmt.Sprint(value)))
}

func wandbStart(id string, config ...string) string {
	return message(17, message(1, id), message(4, config...))
}

func wandbRow(step int, key string, value any) string {
	return message(2, wandbItem("_step", step), wandbItem(key, value))
}

// wandbFile frames records as LevelDB's log does.
func wandbFile(records ...string) string {
	const block, header = 32768, 7
	file := []byte(":W&B\xe1\xbe\x00")
	for _, record := range records {
		for first := true; first || record != ""; first = false {
			if room := block - len(file)%block; room < header {
				file = append(file, make([]byte, room)...)
			}
			n := min(len(record), block-len(file)%block-header)
			kind := map[[2]bool]byte{{true, true}: 1, {true, false}: 2, {false, false}: 3, {false, true}: 4}[[2]bool{first, n == len(record)}]
			chunk := append([]byte{kind}, record[:n]...)
			file = binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(chunk))
			file, record = append(binary.LittleEndian.AppendUint16(file, uint16(n)), chunk...), record[n:]
		}
	}
	return string(file)
}

func eventFile(tag string, values ...float32) string {
	var file []byte
	masked := func(data []byte) {
		sum := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		file = binary.LittleEndian.AppendUint32(append(file, data...), (sum>>15|sum<<17)+0xa282ead8)
	}
	for i, v := range values {
		value := message(1, message(1, tag), string(protowire.AppendFixed32([]byte{2<<3 | 5}, math.Float32bits(v))))
		event := append(protowire.AppendVarint([]byte{2 << 3}, uint64(10*i+10)), message(5, value)...)
		masked(binary.LittleEndian.AppendUint64(nil, uint64(len(event))))
		masked(event)
	}
	return string(file)
}

func TestACutOrDamagedWandbFileKeepsItsWholeRecords(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		records := []string{wandbStart("a"), wandbRow(0, "return", 0)}
		for step := 1; step < 12; step++ {
			output := message(13, strings.Repeat("x", rapid.IntRange(0, 40_000).Draw(rt, "output")))
			records = append(records, output, wandbRow(step, "return", step))
		}
		whole := wandbFile(records...)
		at := rapid.IntRange(100, len(whole)-1).Draw(rt, "byte")
		kept, atBoundary := 0, false
		for i := range records {
			size := len(wandbFile(records[:i+1]...))
			if size <= at && i%2 == 1 {
				kept++
			}
			atBoundary = atBoundary || at >= size && at < size+7 && strings.Trim(whole[size:at], "\x00") == ""
		}
		drop := files{"run-a.wandb": whole[:at]}.read(t)
		if _, c := best(drop.Runs[0]); c.Y.Len() != kept || problems(drop) == nil && !atBoundary {
			rt.Fatalf("cut: %d points, want %d; %q", c.Y.Len(), kept, problems(drop))
		}
		drop = files{"run-a.wandb": whole[:at] + string([]byte{whole[at] ^ 0x55}) + whole[at+1:]}.read(t)
		_, c := best(drop.Runs[0])
		if x, y := points(c); !slices.Equal(x, y) || len(y) < kept || len(y) < 12 && problems(drop) == nil {
			rt.Fatalf("damaged: %v %v; %q", x, y, problems(drop))
		}
	})
}
