package logs_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/internal/fuzztest"
)

func fuzzDrop(t *testing.T, drop files, inputs ...[]byte) {
	fuzztest.Bounded(t, 128e6, func() { asJSON(t, drop.report(t)) }, inputs...)
}

// FuzzWandbFiles tries bytes as a record, with the right checksum, and as the rest of the file.
func FuzzWandbFiles(f *testing.F) {
	rest := []byte(wandbFile(wandbRow(9, "return", 1))[7:])
	f.Add([]byte(wandbStart("a", wandbItem("opt", `{"lr": NaN}`))), rest)
	f.Add([]byte(wandbRow(1, "eval", `{"return": "NaN", "video": {"_type": "v"}}`)), rest)
	f.Add([]byte(message(12, message(1, "return"), message(4, "_step"))), rest)
	f.Fuzz(func(t *testing.T, record, rest []byte) {
		fuzzDrop(t, files{"run-a.wandb": wandbFile(wandbRow(0, "return", 2), string(record)) + string(rest)}, record, rest)
	})
}

var librarySamples = [][2]string{
	{"m/meta.yaml", "run_id: a\nrun_name: ppo-1\nlifecycle_stage: active\n"},
	{"m/metrics/return", "1 2.5 1\n2 nan 2 data 1f\n3 4\n"},
	{"m/metrics/loss", "1 2.5 2\n2 -inf 1\n"},
	{"m/params/net", "{'sizes': [64], 'token': 'x', 'init': '/home/a/b.pt'}"},
	{"s/info.json", `{"test_return_mean": [{"value": 1}, [2, 3]], "test_return_mean_T": [1, 2]}`},
	{"s/metrics.json", `{"return": {"steps": [1, 1], "values": [1, NaN]}}`},
	{"e.json", `{"e": {"t": {"a": {"seed_1": {"step_1": {"step_count": 5, "return": [1, 2]}}}}}}`},
	{"h/checkpoint-1/trainer_state.json", `{"log_history": [{"step": 1, "reward": 2}], "returns": [1, 2]}`},
	{"t/scalars/reward.csv", "1,2\n2,3\n"},
	{"t/texts/hparams0.txt", "seed: 1\nenv: {'name': None}"},
	{"stacked.csv", "env,step,return\nA,1,1\n,2,2\nA,3,3\nA,1,1\nA,2,2\nA,3,3"},
}

// FuzzLibraryFiles changes one file of a drop that has each kind.
func FuzzLibraryFiles(f *testing.F) {
	for i, sample := range librarySamples {
		f.Add(uint8(i), []byte(sample[1]))
	}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		name, drop := librarySamples[int(which)%len(librarySamples)][0], files{}
		for _, sample := range librarySamples {
			if sample[0][:2] == name[:2] {
				drop[sample[0]] = sample[1]
			}
		}
		drop[name] = string(content)
		fuzzDrop(t, drop, content)
	})
}

// FuzzJSONLines compares the scanner with the decoder, to which a comment sends a line.
func FuzzJSONLines(f *testing.F) {
	f.Add([]byte(`{"step": 2, "return": -1.5e3, "a": {"b": NaN, "c": true}, "s": "7", "l": [1, {"x": "]"}], "n": null}`))
	f.Add([]byte(`{"return":Infinity,"step":2,"config":{"lr":1},"s":"\u0041","a/b":1,"a":{"b":2}}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		if bytes.ContainsAny(line, "\r\n\x00") || len(bytes.TrimSpace(line)) == 0 {
			return
		}
		cells := func(comment string) string {
			text := `{"step": 1, "return": 1, "a": {"b": 1, "c": 1}, "s": "x"}` + "\n" + strings.Repeat(string(line)+comment+"\n", 2)
			drop := files{"a.jsonl": text}.read(t)
			if problems(drop) != nil && comment != "" {
				return "" // the scanner need not find the faults in what it skips
			}
			var all []any
			for _, run := range drop.Runs {
				for _, c := range run.Sheets[0].Columns {
					all = append(all, c.Name, c.Values(), c.NaNs(), run.Settings)
				}
			}
			return fmt.Sprint(all)
		}
		if scanned, decoded := cells(""), cells(" //"); decoded != "" && scanned != decoded {
			t.Errorf("scanned %s\ndecoded %s", scanned, decoded)
		}
	})
}
