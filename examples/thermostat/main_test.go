package main

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// The example is built as a module of its own, which cannot import Rollscope's internal packages.
func TestAnotherModuleTrainsEvaluatesAndServesItsEnvironment(t *testing.T) {
	dir, root := t.TempDir(), must(filepath.Abs("../.."))
	module := strings.Replace(string(must(os.ReadFile("../../go.mod"))), "github.com/rollscope/rollscope", "example.com/thermostat", 1) +
		"\nrequire github.com/rollscope/rollscope v0.0.0\nreplace github.com/rollscope/rollscope => \"" + filepath.ToSlash(root) + "\"\n"
	for name, text := range map[string][]byte{
		"go.mod": []byte(module), "go.sum": must(os.ReadFile("../../go.sum")), "main.go": must(os.ReadFile("main.go")),
	} {
		must(0, os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	t.Chdir(dir)
	run := func(command ...string) []byte {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stderr = t.Output()
		return must(cmd.Output())
	}
	run("go", "build", "-o", "thermostat", ".")
	run("./thermostat", "train", "ppo-cartpole", "--set", "env.name=Thermostat-v0", "--frames", "20000", "--out", "run")

	server := exec.CommandContext(t.Context(), "./thermostat", "serve", "--addr", "127.0.0.1:0", "--no-open")
	printed := bufio.NewReader(must(server.StdoutPipe()))
	must(0, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address := regexp.MustCompile(`http://\S+`).FindString(must(printed.ReadString('\n')))

	var want []float64
	for _, where := range [][]string{{"--backend", "reference"}, {"--backend", "wasm"}, {"--backend", "auto"}, {"--server", address}} {
		var output struct {
			Results []struct {
				Metrics map[string]float64
				Returns []float64
			}
		}
		must(0, json.Unmarshal(run(append([]string{"./thermostat", "eval", "run", "--episodes", "20", "--per-episode", "--json"}, where...)...), &output))
		best := output.Results[0]
		if want == nil {
			want = best.Returns
		}
		if off := best.Metrics["eval/episode_degrees_off"]; len(want) != 20 || !reflect.DeepEqual(best.Returns, want) || !(0 < off && off < 1) {
			t.Errorf("%v: %+v", where, best)
		}
	}
}
