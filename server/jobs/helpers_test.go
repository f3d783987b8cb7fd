package jobs

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"math"
	"reflect"
	"sync"
	"testing"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

func init() { slog.SetLogLoggerLevel(slog.LevelWarn) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openIn(t *testing.T, dir string) *Store {
	s := must(Open(t.Context(), Options{Dir: dir, Limit: 1e9}))
	t.Cleanup(s.Close)
	return s
}

// work runs a worker of one core until stop is called, or the test ends.
func work(t *testing.T, s *Store) (stop func()) {
	return workAs(t, s, &Worker{ID: NewID(), Name: "here", Cores: 1, Backends: []string{"reference"}})
}

func workAs(t *testing.T, s *Store, w *Worker) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	s.Register(w)
	go func() { ended <- s.Work(ctx, w) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

// leaning pushes the cart the way that the pole leans. The more it heeds the pole's speed, the longer it lasts.
func leaning(heed float32) *policy.Policy {
	layer := policy.Layer{In: 4, Out: 2, Weights: []float32{0, 0, 0, 0, 0, 0, 9, heed}, Bias: []float32{0, 0}}
	return &policy.Policy{Env: "CartPole-v1", Layers: []policy.Layer{layer}, Head: policy.Categorical, Score: math.NaN()}
}

func evaluationOf(s *Store, settings rollout.Settings, racing bool, heeds ...float32) Submission {
	spec := &race.Spec{Settings: settings, Race: racing}
	for i, heed := range heeds {
		spec.Policies = append(spec.Policies, race.Candidate{Policy: must(s.Upload(context.Background(), leaning(heed))), Name: fmt.Sprint("p", i)})
	}
	return Submission{Evaluation: spec}
}

var endless = rollout.Settings{Episodes: 200_000_000}

type planned struct {
	fs.FS
	files map[string][]byte
}

func (p planned) WriteFile(name string, data []byte) error { p.files[name] = data; return nil }

func runOf(frames int64, mode policy.Mode, set ...string) (*train.Run, Submission) {
	spec := must(train.Preset("reinforce-cartpole"))
	must(0, spec.SetFrames(frames))
	for _, setting := range append(set, "agent.net.hid_layers=[8]") {
		must(0, spec.Set(setting))
	}
	run, folder := must(train.NewRun(spec, train.Options{Snapshots: policy.Plan{Mode: mode}})), planned{envs.InMemory(nil), map[string][]byte{}}
	must(0, run.Create(folder))
	return run, Submission{Folder: folder.files}
}

// await watches a job until a view satisfies reached, and fails if the job ends first.
func await(t *testing.T, s *Store, id string, reached func(View) bool) (found View) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last, err := s.Watch(ctx, id, func(v View) {
		if ctx.Err() == nil && reached(v) {
			found = v
			cancel()
		}
	})
	if ctx.Err() == nil {
		t.Fatalf("the job ended as %+v: %v", last.Job, err)
	}
	return found
}

func begun(v View) bool { return v.Job.Done > 0 }

// playedHere is the contest with no queue.
func playedHere(sub Submission, heeds ...float32) *race.Contest {
	entries := race.Entries{Spec: race.Spec{Settings: sub.Evaluation.Settings, Race: sub.Evaluation.Race}}
	for i, heed := range heeds {
		entries.Add(race.Candidate{Name: fmt.Sprint("p", i)}, leaning(heed))
	}
	c := must(race.New(entries))
	must(0, c.Run(func(plays []race.Evaluation) error {
		for _, p := range plays {
			p.Show(must(device.Evaluate(context.Background(), device.Auto, leaning(heeds[p.Index]), p.Settings, nil)))
		}
		return nil
	}))
	return c
}

func sameResult(a, b *rollout.Result) bool {
	for _, r := range []*rollout.Result{a, b} {
		r.Backend, r.Device, r.Blocks = "", "", nil
		for _, name := range []string{"eval/sps", "eval/walltime", "eval/epoch_eval_time"} {
			delete(r.Metrics, name)
		}
	}
	return reflect.DeepEqual(a, b)
}

// differs says how a job that is over differs from a contest, if it does.
func differs(s *Store, id string, want *race.Contest) string {
	ctx := context.Background()
	view := must(s.Watch(ctx, id, nil))
	if played, _ := want.Progress(); view.Job.State != Done || view.Job.Done != played.Episodes || view.Job.Total != played.Episodes || view.Job.Steps != played.Steps {
		return fmt.Sprintf("the job is %+v, after %+v", view.Job, played)
	}
	for i := range view.Board.Rows {
		view.Board.Rows[i].Policy = ""
	}
	if got, want := string(encode(view.Board)), string(encode(want.Board())); got != want {
		return fmt.Sprintf("got  %s\nwant %s", got, want)
	}
	for i, result := range want.Results {
		if got := must(s.Result(ctx, id, i)); !sameResult(got, result) {
			return fmt.Sprintf("policy %d has %+v, want %+v", i, got.Metrics, result.Metrics)
		}
	}
	return ""
}
