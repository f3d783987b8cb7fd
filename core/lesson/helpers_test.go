package lesson

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks"
	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/internal/device"
)

type settings = map[string]value

// fataler is a *testing.T or a *rapid.T.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

var processor = sync.OnceValue(func() ir.Backend {
	backend, err := device.Open("cpu", 1)
	if err != nil {
		backend, err = device.Open("wasm", 1)
	}
	if err != nil {
		panic(err)
	}
	return backend
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func allLessons() (all []*file) {
	for _, name := range must(fs.Glob(files, "lessons/*")) {
		_, id, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".json"), "-")
		all = append(all, must(catalogue{}.find(id)))
	}
	return all
}

// try makes a request as the page does, through JSON both ways.
func try[Result any](p *Service, request string, body any) (result Result, _ error) {
	answer, err := p.Answer(request, must(json.Marshal(body)))
	if err != nil {
		return result, err
	}
	return result, json.Unmarshal(must(json.Marshal(answer)), &result)
}

func ask[Result any](t fataler, p *Service, request string, body any) Result {
	t.Helper()
	result, err := try[Result](p, request, body)
	if err != nil {
		t.Fatalf("%s: %v", request, err)
	}
	return result
}

func begin(t *testing.T, s setup) *run {
	r := must(newRun(processor(), must(catalogue{}.check(s))))
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// until advances to the given step, or to the end.
func (r *run) until(steps int64) *run {
	for r.steps < steps && !r.done() {
		must(r.advance(steps - r.steps))
	}
	return r
}

func finish(t *testing.T, s setup) *run { return begin(t, s).until(maxSteps) }

// trials are the runs of consecutive seeds. They start from the lesson's own, which is the one that students see first.
type trials []*run

func seeds(t *testing.T, id string, count uint32, changed settings) (all trials) {
	for i := range count {
		all = append(all, finish(t, setup{Lesson: id, Seed: must(catalogue{}.find(id)).Seed + i, Settings: changed}))
	}
	return all
}

// A statistic is one number of a run.
type statistic func(*run) float64

// over is the mean of a measure between two shares of the curve.
func over(key string, from, to float64) statistic {
	return func(r *run) float64 {
		y := r.curve[key][1:]
		return stats.Average(y[int(from*float64(len(y))):int(to*float64(len(y)))])
	}
}

func whole(key string) statistic { return over(key, 0, 1) }
func late(key string) statistic  { return over(key, 0.8, 1) }

func end(key string) statistic {
	return func(r *run) float64 { return r.curve[key][len(r.curve[key])-1] }
}

func (all trials) each(of statistic) (values []float64) {
	for _, r := range all {
		values = append(values, of(r))
	}
	return values
}

func (all trials) mean(of statistic) float64 { return stats.Average(all.each(of)) }

func (all trials) share(holds func(*run) bool) float64 {
	count := 0.0
	for _, r := range all {
		if holds(r) {
			count++
		}
	}
	return count / float64(len(all))
}

func (all trials) entries() (entries []entry) {
	for _, r := range all {
		entries = append(entries, entry{Setup: r.setup, submission: submission{Points: r.points}})
	}
	return entries
}

// between checks a claim, and logs its figure for the docs.
func between(t *testing.T, claim string, low, x, high float64) {
	t.Helper()
	if t.Logf("%s: %.4g", claim, x); !(low <= x && x <= high) {
		t.Errorf("%s: %.4g is not between %g and %g", claim, x, low, high)
	}
}

// beats checks that the first trials are ahead by more than luck could make them.
func beats(t *testing.T, claim string, of statistic, ahead, behind trials) {
	t.Helper()
	p := permutationTest([][]float64{ahead.each(of), behind.each(of)})
	if t.Logf("%s: %.4g against %.4g, p = %.2g", claim, ahead.mean(of), behind.mean(of), p); !(ahead.mean(of) > behind.mean(of) && p < 0.01) {
		t.Errorf("%s: that is not clear", claim)
	}
}
