package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/report"
)

// resultsFile names, in the environment of the WebAssembly build of this test, where it leaves its results.
const resultsFile = "ROLLSCOPE_TEST_RESULTS"

// everyKindOfResult returns reports and drawn curves that between them use every statistic.
func everyKindOfResult(t *testing.T) []byte {
	tables := sharedCase(t, "statistics", nil)
	var reports []*Report
	var lines [][]report.Number
	add := func(drop files, options Options) {
		logs := drop.open(t)
		reports = append(reports, must(logs.Analyze(t.Context(), options))(t))
		for _, grid := range must(logs.Draw(t.Context(), View{Options: options}, DrawOptions{Sections: []string{"curves"}}))(t).Grids {
			for _, f := range grid.Figures {
				for _, line := range f.Lines {
					lines = append(lines, report.Numbers(line.X), report.Numbers(line.Y), report.Numbers(line.Low), report.Numbers(line.High))
				}
			}
		}
	}
	add(files{"a.csv": tables["atari100k_scores.csv"]}, Options{Baselines: tables["atari100k_reference.csv"], Reps: 500})
	add(files{"a.csv": tables["drqv2_curves.csv"]}, Options{Normalize: "minmax", Score: "auc"})
	for _, name := range []string{"slm-lab/v2.2-search", "slm-lab/v3.2-space", "slm-lab/v4.2-interrupted", "slm-lab/v5-search", "logs/sb3", "logs/monitor"} {
		add(sharedCase(t, name, nil), Options{EpisodeMean: 100})
	}
	results, err := json.Marshal([]any{reports, lines})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestNativeAndWebAssemblyAgree(t *testing.T) {
	results := everyKindOfResult(t)
	if file := os.Getenv(resultsFile); file != "" {
		if err := os.WriteFile(file, results, 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("needs Node")
	}
	run := func(env []string, command ...string) string {
		cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
		cmd.Env = env
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	module, file := filepath.Join(t.TempDir(), "test.wasm"), filepath.Join(t.TempDir(), "results.json")
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), "go", "test", "-c", "-o", module)
	// The module has little room for its environment, so it gets only what it needs.
	launcher := filepath.Join(run(nil, "go", "env", "GOROOT"), "lib", "wasm", "wasm_exec_node.js")
	run([]string{resultsFile + "=" + file}, node, launcher, module, "-test.run", "^"+t.Name()+"$")
	theirs, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var native, wasm any
	decode(t, string(results), &native)
	decode(t, string(theirs), &wasm)
	if n := compareJSON(t, "", native, wasm); n < 10_000 {
		t.Errorf("only %d numbers were compared", n)
	}
}

// compareJSON requires the same structure and text, and numbers within 1e-12. It returns how many it compared.
func compareJSON(t *testing.T, at string, a, b any) (n int) {
	var same bool
	switch a := a.(type) {
	case map[string]any:
		other, _ := b.(map[string]any)
		same = len(a) == len(other)
		for key := range a {
			n += compareJSON(t, at+"."+key, a[key], other[key])
		}
	case []any:
		other, _ := b.([]any)
		same = len(a) == len(other)
		for i := range min(len(a), len(other)) {
			n += compareJSON(t, fmt.Sprintf("%s[%d]", at, i), a[i], other[i])
		}
	case float64:
		other, ok := b.(float64)
		n, same = 1, ok && math.Abs(a-other) <= 1e-12*max(1, math.Abs(a))
	default:
		same = a == b
	}
	if !same {
		t.Fatalf("%s is %v natively and %v in WebAssembly", at, a, b)
	}
	return n
}
