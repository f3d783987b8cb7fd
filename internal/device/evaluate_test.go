package device

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	gpu "github.com/rollscope/rollscope/gpu-bridge"
	"github.com/rollscope/rollscope/internal/device/check"
)

// fake is a GPU that the interpreter stands in for. After its self-test, one of its calls can fail.
type fake struct {
	name    string
	lanes   int
	failure error
	after   int64 // calls that succeed first
	wrong   bool  // it gives wrong results
	calls   atomic.Int64
	open    atomic.Int64 // machines
	loads   atomic.Int64
}

func (f *fake) Info() ir.Info {
	return ir.Info{Backend: "cuda", Device: f.name, Lanes: f.lanes, Burst: 3000, Memory: 1 << 30}
}

// selfTestLoads is how many programs conform.SelfTest loads.
const selfTestLoads = 2

func (f *fake) call() error {
	if f.failure == nil || f.loads.Load() <= selfTestLoads {
		return nil
	}
	if n := f.calls.Add(1); n == f.after+1 || n > f.after && errors.Is(f.failure, gpu.ErrLost) {
		return fmt.Errorf("%w (on purpose)", f.failure)
	}
	return nil
}

func (f *fake) Load(p *ir.Program) (ir.Machine, error) {
	f.loads.Add(1)
	if err := f.call(); err != nil {
		return nil, err
	}
	f.open.Add(1)
	m, err := reference.Backend{}.Load(p)
	return fakeMachine{m, f}, err
}

type fakeMachine struct {
	ir.Machine
	fake *fake
}

func (m fakeMachine) Run(k *ir.Kernel, blocks int) error {
	return errors.Join(m.Machine.Run(k, blocks), m.fake.call())
}

func (m fakeMachine) Read(b *ir.Buffer, offset int, words []uint32) error {
	err := errors.Join(m.Machine.Read(b, offset, words), m.fake.call())
	if err != nil || m.fake.wrong {
		words[0]++
	}
	return err
}

func (m fakeMachine) Close() error {
	m.fake.open.Add(-1)
	return nil
}

func (f *fake) device() gpu.Device {
	return gpu.Device{Name: f.name, Open: func() (ir.Backend, error) { return f, nil }}
}

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Cleanup(func())
	Context() context.Context
	Fatalf(string, ...any)
}

func install(t tester, cuda, opencl []gpu.Device) {
	genuine := cards
	t.Cleanup(func() { cards = genuine })
	cards = map[string]func() []*card{
		"cuda": discover(func() []gpu.Device { return cuda }), "opencl": discover(func() []gpu.Device { return opencl }),
	}
}

func smallPolicy(t tester) *policy.Policy {
	policy, err := check.RandomPolicy("CartPole-v1", []int{3}, "tanh")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return policy
}

// wantReference checks that got holds the first episodes of settings, exactly as the reference plays them.
func wantReference(t tester, got *rollout.Result, policy *policy.Policy, settings rollout.Settings) {
	want, err := rollout.Evaluate(t.Context(), reference.Backend{}, policy, settings, nil)
	if err != nil {
		t.Fatalf("%v", err)
	}
	essence := func(r *rollout.Result) []any {
		metrics := maps.Clone(r.Metrics)
		for _, timing := range []string{"eval/sps", "eval/walltime", "eval/epoch_eval_time"} {
			delete(metrics, timing)
		}
		return []any{r.Episodes, r.Steps, metrics, r.Histogram, r.Returns}
	}
	if !reflect.DeepEqual(essence(got), essence(want)) {
		t.Fatalf("got  %v\nwant %v", essence(got), essence(want))
	}
}

func TestNoEpisodeIsLostOrCountedTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var fakes []*fake
		var devices []gpu.Device
		for i := range rapid.IntRange(1, 3).Draw(t, "GPUs") {
			f := &fake{
				name: fmt.Sprint("GPU ", i), lanes: ir.Lanes * rapid.IntRange(1, 3).Draw(t, "blocks"),
				failure: rapid.SampledFrom([]error{gpu.ErrLost, gpu.ErrOutOfMemory, errors.New("odd"), nil}).Draw(t, "failure"),
				after:   rapid.Int64Range(0, 40).Draw(t, "calls"),
			}
			fakes, devices = append(fakes, f), append(devices, f.device())
		}
		install(t, devices, nil)
		policy := smallPolicy(t)
		settings := rollout.Settings{Episodes: rapid.Int64Range(1, 200).Draw(t, "episodes"), Stochastic: true, PerEpisode: true}
		var last rollout.Progress
		backwards := false
		got, err := Evaluate(t.Context(), "cuda", policy, settings, func(p rollout.Progress) { backwards, last = backwards || p.Done < last.Done, p })
		if err != nil {
			t.Fatal(err)
		}
		wantReference(t, got, policy, settings)
		if backwards || last != (rollout.Progress{Done: got.Episodes, Total: got.Episodes, Steps: got.Steps}) {
			t.Errorf("progress ended at %v; went backwards: %v", last, backwards)
		}
		if got.Backend != "cuda" && len(got.Notices) != len(fakes) {
			t.Errorf("%s played, with the notices %q", got.Backend, got.Notices)
		}
		for _, f := range fakes {
			if f.open.Load() != 0 {
				t.Errorf("%s has %d machines open", f.name, f.open.Load())
			}
		}
	})
}

func TestALostGPUIsReportedAndRetired(t *testing.T) {
	f := &fake{name: "Flaky", lanes: 64, failure: gpu.ErrLost, after: 40}
	install(t, []gpu.Device{f.device()}, nil)
	got, err := Evaluate(t.Context(), "cuda", smallPolicy(t), rollout.Settings{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if notices := strings.Join(got.Notices, "\n"); !strings.HasPrefix(got.Backend, "cuda+") || !strings.HasPrefix(got.Device, "Flaky + ") ||
		!strings.HasPrefix(notices, "cuda failed on Flaky: the device was lost") || !strings.HasSuffix(notices, "episodes ran on the processor") {
		t.Errorf("%s on %s: %s", got.Backend, got.Device, notices)
	}
	if _, err := Evaluate(t.Context(), "cuda", smallPolicy(t), rollout.Settings{}, nil); !strings.Contains(fmt.Sprint(err), "Restart") {
		t.Errorf("the next job gave %v", err)
	}
	if listed := List()[len(processorNames)]; listed.Usable || !strings.Contains(listed.Reason, "lost") {
		t.Errorf("it is listed as %+v", listed)
	}
}

func TestAGPUShortOfMemoryGetsTheNextJob(t *testing.T) {
	f := &fake{name: "Busy", lanes: 64, failure: gpu.ErrOutOfMemory}
	install(t, []gpu.Device{f.device()}, nil)
	for _, wantGPU := range []bool{false, true} {
		got, err := Evaluate(t.Context(), "cuda", smallPolicy(t), rollout.Settings{Episodes: 50}, nil)
		if err != nil || (got.Backend == "cuda") != wantGPU || (got.Notices == nil) != wantGPU {
			t.Errorf("%+v, %v", got, err)
		}
	}
}

func TestCancellingKeepsTheFirstEpisodes(t *testing.T) {
	install(t, []gpu.Device{(&fake{name: "A", lanes: 16}).device(), (&fake{name: "B", lanes: 48}).device()}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	policy, settings := smallPolicy(t), rollout.Settings{Episodes: 1_000_000, PerEpisode: true}
	got, err := Evaluate(ctx, "cuda", policy, settings, func(p rollout.Progress) {
		if p.Done > 100 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || !got.Partial || got.Notices != nil {
		t.Fatalf("%+v, %v", got, err)
	}
	settings.Episodes = got.Episodes
	wantReference(t, got, policy, settings)
}
