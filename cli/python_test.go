package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/sharedtest"
	"github.com/rollscope/rollscope/server/jobs"
)

// guess pays 1 at each of 10 steps for naming the sign of its first observation.
const guess = "menagerie:lab/Guess-v1"

func withPython(t *testing.T) {
	t.Setenv("ROLLSCOPE_PYTHON", sharedtest.Python(t))
	t.Setenv("PYTHONPATH", filepath.Join(sharedtest.Root, "internal", "python", "testdata"))
	t.Setenv("PYTHONDONTWRITEBYTECODE", "1")
}

// guessers writes policies that are always right, and right three times in four.
func guessers(t *testing.T) (dir string) {
	dir = t.TempDir()
	for name, bias := range map[string]float32{"right": 0, "biased": 0.5} {
		p := policy.Policy{Env: guess, Head: policy.Argmax, Layers: []policy.Layer{{In: 2, Out: 2, Weights: []float32{0, 0, 1, bias}, Bias: []float32{0, 0}}}}
		must(0, os.WriteFile(filepath.Join(dir, name+policy.Extension), p.Encode(), 0o666))
	}
	return dir
}

func TestTheTracebackOfAnEnvironmentThatCannotBeMadeKeepsItsLines(t *testing.T) {
	withPython(t)
	status, _, stderr := call(t, "eval", guessers(t), "--env", guess, "--env-arg", "no_such_keyword=1")
	if status == 0 || !strings.Contains(stderr, "\nTraceback (most recent call last):\n  File ") || !strings.Contains(stderr, "\nTypeError: ") {
		t.Errorf("status %d and %s", status, stderr)
	}
}

func TestProcessesThatPlayApartGiveOneResultAndStopAtAFailure(t *testing.T) {
	withPython(t)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	evaluate := func(cores int, more ...string) (status int, result rollout.Result, stderr string) {
		runtime.GOMAXPROCS(cores)
		biased := filepath.Join(guessers(t), "biased"+policy.Extension)
		status, stdout, stderr := call(t, append([]string{"eval", biased, "--env", guess, "--episodes", "1000", "--json"}, more...)...)
		var printed struct{ Results []rollout.Result }
		must(0, json.Unmarshal([]byte(stdout), &printed))
		return status, printed.Results[0], stderr
	}
	_, alone, _ := evaluate(1)
	if _, apart, _ := evaluate(3); apart.Episodes != 1000 || apart.Score() != alone.Score() {
		t.Errorf("three processes score %v in %d episodes, and one %v", apart.Score(), apart.Episodes, alone.Score())
	}
	status, kept, stderr := evaluate(3, "--env-arg", "fault=raise", "--env-arg", "at=700")
	if status != 1 || !strings.Contains(stderr, "of episode 700 ") || kept.Episodes <= 700-128 || kept.Episodes > 700 {
		t.Errorf("status %d after %d episodes, and %s", status, kept.Episodes, stderr)
	}
}

func TestActionsThatDoNotStartAtZeroAreNotExported(t *testing.T) {
	withPython(t)
	dir := guessers(t)
	status, _, stderr := call(t, "export", filepath.Join(dir, "right.safetensors"), "--env", guess, "--out", filepath.Join(dir, "a.onnx"))
	if status == 0 || !strings.Contains(stderr, "numbered from -1") {
		t.Errorf("status %d and %q", status, stderr)
	}
}

func TestTrainingInPythonLearnsRepeatsAndResumes(t *testing.T) {
	withPython(t)
	dirs := [2]string{t.TempDir(), t.TempDir()}
	args := []string{"train", "ppo-cartpole", "--env", guess, "--frames", "2048", "--set", "meta.eval_frequency=1024"}
	first, _ := callJSON[trained](t, append(args, "--out", dirs[0])...)
	callJSON[trained](t, append(args, "--out", dirs[1])...)
	if first.Sessions[0].BestScore.(float64) < 9 || !reflect.DeepEqual(snapshotsIn(dirs[0]), snapshotsIn(dirs[1])) {
		t.Errorf("it reached %v, or one seed gave two runs", first.Sessions[0].BestScore)
	}
	for _, refused := range [][]string{{"train", "--resume", dirs[0]}, {"eval", dirs[0]}, {"spec", must(filepath.Glob(dirs[0] + "/*_spec.json"))[0]}} {
		if status, _, stderr := call(t, refused...); status == 0 || !strings.Contains(stderr, "give --import menagerie") {
			t.Errorf("%v: status %d and %q", refused, status, stderr)
		}
	}
	longer, stderr := callJSON[trained](t, "train", "--resume", dirs[0], "--frames", "3072", "--import", "menagerie")
	if longer.Sessions[0].Frames != 3072 || !strings.Contains(stderr, "start new episodes") {
		t.Errorf("%+v, %q", longer, stderr)
	}
}

func TestARaceInPythonWithAVideo(t *testing.T) {
	withPython(t)
	dir := guessers(t)
	file := filepath.Join(t.TempDir(), "best.gif")
	for fault, unpaired := range map[string]bool{"none": false, "unseeded": true} {
		got, stderr := callJSON[evalOutput](t, "eval", dir, "--env", guess, "--env-arg", "fault="+fault, "--episodes", "200", "--race", "--video", file, "--video-episode", "7")
		if r := got.Results[0]; filepath.Base(got.Verdict.Winner) != "right.safetensors" || got.Verdict.Fresh.Score != 10 || len(got.Verdict.Indistinguishable) > 0 ||
			!r.NoReplay || r.Unpaired != unpaired || got.Verdict.Unpaired != unpaired || strings.Contains(stderr, "unpaired") != unpaired || !strings.Contains(stderr, "cannot replay") {
			t.Errorf("%+v\n%s", got, stderr)
		}
		if frames := must(gif.DecodeAll(bytes.NewReader(must(os.ReadFile(file))))).Image; len(frames) != 11 || got.Video.Episode != 7 || got.Video.Return != 10 {
			t.Errorf("%d frames of %+v", len(frames), got.Video)
		}
	}
	status, stdout, stderr := call(t, "eval", dir, "--env", guess, "--env-arg", "fault=raise", "--env-arg", "at=9000", "--episodes", "9999", "--episode-length", "3")
	if status != exitNoResult || strings.Count(stdout, "(partial)") != 2 || strings.Count(stderr, "\nKeyError: 'the lid is off'") != 1 {
		t.Errorf("a failure in play: status %d\n%s%s", status, stdout, stderr)
	}
	if status, _, stderr := call(t, "eval", balancer(t), "--video", file); status == 0 || !strings.Contains(stderr, "--env python:CartPole-v1") {
		t.Errorf("status %d and %q", status, stderr)
	}
}

func TestRetiredIDsAreMappedAndKeywordsPassedOn(t *testing.T) {
	withPython(t)
	run, stderr := callJSON[trained](t, "train", "ppo-lunarlander", "--set", "env.name=LunarLander-v2", "--set", "env.continuous=true", "--set", "env.max_t=20",
		"--frames", "64", "--out", t.TempDir())
	p := must(policy.Decode(must(os.ReadFile(run.Sessions[0].Best))))
	if p.Env != "LunarLander-v3" || p.Head != policy.Normal || p.EnvArgs["continuous"] != true || !strings.Contains(stderr, "LunarLander-v2 is retired") {
		t.Errorf("%s %v %s: %s", p.Env, p.EnvArgs, p.Head, stderr)
	}
}

func TestKeywordsReachTrainingAsPythonSpellsThem(t *testing.T) {
	withPython(t)
	// With no map, FrozenLake draws one of 8 by 8 in place of its default of 4 by 4.
	for argument, cells := range map[string]int{"map_name=None": 64, "desc=('SFF', 'FHG')": 6} {
		run, _ := callJSON[trained](t, "train", "ppo-cartpole", "--env", "FrozenLake-v1", "--env-arg", argument, "--frames", "16", "--out", t.TempDir())
		got, _ := callJSON[evalOutput](t, "eval", run.Sessions[0].Best, "--episodes", "1")
		if p := must(policy.Decode(must(os.ReadFile(run.Sessions[0].Best)))); p.Layers[0].In != cells || len(got.Results) != 1 {
			t.Errorf("with %s the lake has %d cells, want %d", argument, p.Layers[0].In, cells)
		}
	}
}

func TestActionsWithoutBoundsAreNotScaled(t *testing.T) {
	withPython(t)
	args := []string{"--env", "menagerie:Nested-v0", "--frames", "64", "--out"}
	run, _ := callJSON[trained](t, slices.Concat([]string{"train", "ppo-pendulum"}, args, []string{t.TempDir()})...)
	if p := must(policy.Decode(must(os.ReadFile(run.Sessions[0].Best)))); p.Rescale || p.Head != policy.Normal {
		t.Errorf("the policy has the head %s, and rescale is %v", p.Head, p.Rescale)
	}
	for want, command := range map[string][]string{
		"action 1 of menagerie:Nested-v0 has none": {"train", "sac-pendulum"},
		"action_policy draws actions between":      {"train", "ppo-pendulum", "--set", "agent.algorithm.action_policy=random"},
	} {
		if status, _, stderr := call(t, slices.Concat(command, args, []string{t.TempDir()})...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d and %q", command, status, stderr)
		}
	}
}

// running lists the processes that the test environment has noted, and that are neither gone nor zombies.
func running(dir string) (pids []string) {
	for _, entry := range must(os.ReadDir(dir)) {
		if stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z ")) {
			pids = append(pids, entry.Name())
		}
	}
	return pids
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > 80*time.Second { // the environment's own sleeps are longer
			t.Fatal("never: " + what)
		}
	}
}

func TestNoProcessOutlivesTheCommand(t *testing.T) {
	withPython(t)
	for _, signal := range []os.Signal{nil, os.Interrupt, os.Kill} {
		pids := t.TempDir()
		cmd := exec.Command(os.Args[0], "eval", guessers(t), "--env", guess, "--env-arg", "pids="+pids, "--env-arg", "fault="+map[bool]string{true: "exit", false: "hang"}[signal == nil])
		cmd.Env = append(cmd.Environ(), "ROLLSCOPE_TEST_MAIN=1", "GOMAXPROCS=1")
		must(0, cmd.Start())
		if signal != nil {
			eventually(t, "it hangs", func() bool { _, err := os.Stat(filepath.Join(pids, "doomed")); return err == nil })
			if len(running(pids)) != 2 {
				t.Errorf("%v are running, and not Python and its helper", running(pids))
			}
			must(0, cmd.Process.Signal(signal))
		}
		_ = cmd.Wait()
		eventually(t, fmt.Sprint("all end after ", signal), func() bool { return running(pids) == nil })
	}
}

func TestJobsGoToTheWorkerThatOffersTheirEnvironment(t *testing.T) {
	withPython(t)
	dir, home := guessers(t), t.TempDir()
	race := []string{"eval", dir, "--episodes", "300", "--race", "--per-episode"}
	want, _ := callJSON[evalOutput](t, append(race, "--import", "menagerie")...)

	cluster := fmt.Sprint("127.0.0.1:", freePort())
	must(0, os.WriteFile(filepath.Join(home, "nats.conf"), fmt.Appendf(nil, "listen: %q\njetstream { store_dir: %q }\n", cluster, home), 0o600))
	spawn(t, "nats", filepath.Join(home, "nats.conf"))
	python := os.Getenv("ROLLSCOPE_PYTHON")
	t.Setenv("ROLLSCOPE_PYTHON", "no-such-python") // for the client, and for the server and its own worker
	address := spawnServer(t, "--nats", cluster).address()
	refused := func(want string, args ...string) {
		t.Helper()
		if status, _, stderr := call(t, append(args, "--server", address)...); status == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d and %q", args, status, stderr)
		}
	}
	refused("started with --env ID", race...)
	spawn(t, "rollscope", "worker", "--nats", cluster, "--env", guess, "--python", python)
	eventually(t, "the worker is heard", func() bool {
		listed, _ := callJSON[jobs.Listing](t, "jobs", "--server", address)
		return len(listed.Workers) == 2
	})

	got, _ := callJSON[evalOutput](t, append(race, "--server", address)...)
	if !reflect.DeepEqual(got.Verdict, want.Verdict) || !reflect.DeepEqual(got.Results[1].Returns, want.Results[1].Returns) || !got.Results[1].NoReplay {
		t.Errorf("the job gave %+v, and this machine %+v", got, want)
	}
	search, _ := callJSON[trained](t, "train", "ppo-cartpole", "--env", guess, "--frames", "512", "--search", "--set", "meta.max_trial=1",
		"--set", `search={"env.at__grid_search":[1,2]}`, "--out", t.TempDir(), "--server", address)
	if len(search.Sessions) != 2 || search.Sessions[1].Frames != 512 {
		t.Errorf("%+v", search)
	}
	refused("started with --env ID", "train", "ppo-lunarlander")
	refused("give --allow-arg pids", append(race, "--env-arg", "pids="+home)...)
	refused("KeyError: 'the lid is off'", "eval", filepath.Join(dir, "right.safetensors"), "--env-arg", "fault=raise", "--env-arg", "at=0")
}
