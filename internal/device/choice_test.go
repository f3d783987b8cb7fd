package device

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/train"
	gpu "github.com/rollscope/rollscope/gpu-bridge"
	"github.com/rollscope/rollscope/internal/device/check"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "rollscope-cache")
	if err = errors.Join(err, os.Setenv("ROLLSCOPE_CACHE", cache), os.Setenv("POCL_DEVICES", "pthread pthread")); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(cache) }()
	m.Run()
}

func TestTwoRealDevicesShareAJob(t *testing.T) {
	if all := cards["opencl"](); !strings.Contains(fmt.Sprint(all[0].Name, all[len(all)-1].Name), "Portable Computing Language") {
		t.Skip("PoCL is missing: install pocl-opencl-icd")
	}
	var pocl []gpu.Device
	for _, c := range cards["opencl"]() {
		if strings.Contains(c.Name, "Portable Computing Language") {
			pocl = append(pocl, c.Device)
		}
	}
	install(t, nil, pocl)
	policy, err := check.RandomPolicy("CartPole-v1", []int{64, 64}, "tanh")
	if err != nil {
		t.Fatal(err)
	}
	settings := rollout.Settings{Episodes: 1100, Stochastic: true, PerEpisode: true}
	got, err := Evaluate(t.Context(), "opencl", policy, settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got.Backend != "opencl" || !strings.Contains(got.Device, "#0") || !strings.Contains(got.Device, "#1") || got.Notices != nil {
		t.Errorf("%s on %s: %q", got.Backend, got.Device, got.Notices)
	}
	wantReference(t, got, policy, settings)
}

func TestWhatRepaysAGPU(t *testing.T) {
	wide, err := check.RandomPolicy("CartPole-v1", []int{1024, 1024}, "relu")
	if err != nil {
		t.Fatal(err)
	}
	settings := func(episodes int64) rollout.Settings {
		return rollout.Settings{Episodes: episodes, EpisodeLength: 500, ActionRepeat: 1}
	}
	if repaysAlone(check.Balancer(), settings(4096), 2) || !repaysAlone(check.Balancer(), settings(1<<20), 16) {
		t.Error("a job of 0.2 s belongs on the processor, and one of several seconds on a GPU")
	}
	if repaysAlone(wide, settings(200), 2) || !repaysAlone(wide, settings(4096), 16) {
		t.Error("few episodes belong on the processor however long they take, and many on a GPU")
	}
}

func TestAJobIsWeighedWhole(t *testing.T) {
	p := check.Balancer()
	e, _ := envs.Of(p)
	for _, c := range []struct {
		episodes int64
		job      Job
		want     bool
	}{
		{100_000, Job{}, false},
		{100_000, Job{Episodes: 500 * 100_000, Policies: 500}, true},
		{400, Job{Episodes: 2_000_000, Policies: 500}, true}, // a race's first round
		{400, Job{Episodes: 2_000_000, Policies: 2}, false},
	} {
		if got := repaysGPU(p, e, rollout.Settings{Episodes: c.episodes, EpisodeLength: 500, ActionRepeat: 1}, c.job, 16); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestSmallRoundsShareAGPU(t *testing.T) {
	f := &fake{name: "T4", lanes: 256}
	install(t, []gpu.Device{f.device()}, nil)
	p, entries := smallPolicy(t), race.Entries{Spec: race.Spec{Settings: rollout.Settings{Episodes: 20, EpisodeLength: 10}}}
	for range 1 + Streams {
		entries.Add(race.Candidate{}, p)
	}
	c, err := race.New(entries)
	if err != nil {
		t.Fatal(err)
	}
	var together sync.WaitGroup // all but the first wait for each other
	together.Add(Streams)
	_, err = RunContest(t.Context(), "cuda", c, func(cache *Cache, e race.Evaluation, _ bool) (*rollout.Result, error) {
		if e.Index > 0 {
			together.Done()
			together.Wait()
		}
		return cache.Evaluate(t.Context(), p, e.Settings, nil)
	})
	if err != nil || c.Board().Verdict == nil || f.open.Load() != 0 {
		t.Fatalf("%v, with %d programs left open", err, f.open.Load())
	}
	for _, result := range c.Results {
		wantReference(t, result, p, entries.Settings)
	}
}

func TestAHumanoidMustRepayItsCompiling(t *testing.T) {
	walk, err := train.Shipped("walk")
	if err != nil {
		t.Fatal(err)
	}
	for episodes, want := range map[int64]bool{1 << 14: false, 1 << 20: true} {
		if got := repaysAlone(walk, rollout.Settings{Episodes: episodes, EpisodeLength: 1000, ActionRepeat: 1}, 16); got != want {
			t.Errorf("%d episodes on 16 cores: %v", episodes, got)
		}
	}
}

func TestSmallJobsLoadNoDriver(t *testing.T) {
	install(t, nil, nil)
	for name := range cards {
		cards[name] = func() []*card {
			t.Errorf("looked for %s", name)
			return nil
		}
	}
	if _, err := Evaluate(t.Context(), Auto, check.Balancer(), rollout.Settings{Episodes: 100}, nil); err != nil {
		t.Error(err)
	}
	if _, err := Open(Auto, 1); err != nil {
		t.Error(err)
	}
}

func TestAutoOnALargeJob(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	good := func(name string) gpu.Device { return (&fake{name: name, lanes: 256}).device() }
	absent := gpu.Device{Problem: errors.New("no driver")}
	pocl := good("PoCL")
	pocl.CPU = true
	processor, err := Open(Auto, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		cuda, opencl   gpu.Device
		device, notice string
	}{
		{good("by CUDA"), good("by OpenCL"), "by CUDA", ""},
		{absent, good("by OpenCL"), "by OpenCL", ""},
		{absent, pocl, processor.Info().Device, ""},
		{gpu.Device{Name: "T4", Problem: errors.New("no NVRTC")}, good("by OpenCL"), "by OpenCL", "cuda could not use T4: no NVRTC"},
		{(&fake{name: "T4", wrong: true}).device(), absent, processor.Info().Device, "cuda could not use T4: it failed its self-test"},
	} {
		install(t, []gpu.Device{c.cuda}, []gpu.Device{c.opencl})
		// The limit makes the job large, though the pole soon falls.
		got, err := Evaluate(t.Context(), Auto, smallPolicy(t), rollout.Settings{Episodes: 256, EpisodeLength: 10_000_000}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if notices := strings.Join(got.Notices, "\n"); got.Device != c.device || !strings.HasPrefix(notices, c.notice) || c.notice == "" && notices != "" {
			t.Errorf("played on %s with the notices %q; want %s and %q", got.Device, notices, c.device, c.notice)
		}
	}
}

func TestANamedBackEndIsNotReplaced(t *testing.T) {
	for want, d := range map[string]gpu.Device{
		"the cuda back end cannot be used: no driver":          {Problem: errors.New("no driver")},
		"T4: it failed its self-test (every operation: word 0": (&fake{name: "T4", wrong: true}).device(),
		"T4: it did not start: busy":                           {Name: "T4", Open: func() (ir.Backend, error) { return nil, errors.New("busy") }},
	} {
		install(t, []gpu.Device{d}, []gpu.Device{(&fake{name: "other", lanes: 16}).device()})
		if got, err := Evaluate(t.Context(), "cuda", smallPolicy(t), rollout.Settings{}, nil); got != nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		if _, err := Open("cuda", 1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Evaluate(t.Context(), "metal", smallPolicy(t), rollout.Settings{}, nil); !errors.Is(err, ErrUnknown) {
		t.Errorf("got %v", err)
	}
}

func TestTheSelfTestRunsOnce(t *testing.T) {
	f := &fake{name: "T4"}
	install(t, []gpu.Device{f.device()}, nil)
	if List(); f.loads.Load() != 0 {
		t.Error("listing started the GPU")
	}
	for range 2 {
		if _, err := Open("cuda", 1); err != nil || f.loads.Load() != selfTestLoads {
			t.Errorf("%d programs were loaded; %v", f.loads.Load(), err)
		}
	}
}

func repaysAlone(p *policy.Policy, s rollout.Settings, cores int) bool {
	e, _ := envs.Of(p)
	return repaysGPU(p, e, s, Job{}, cores)
}
