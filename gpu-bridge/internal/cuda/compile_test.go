// These tests have one goroutine, and the race detector would make the reference take many minutes.

//go:build !race

package cuda

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
	"github.com/rollscope/rollscope/gpu-bridge/internal/nvrtc"
	"github.com/rollscope/rollscope/internal/device/check"
)

// compiling is a back end that compiles a program with the real NVRTC, as it would for some hardware, and goes no further.
type compiling struct {
	*device
	module emit.Module
	output nvrtc.Output
}

var errCompiled = errors.New("compiled")

func newCompiling(t testing.TB, h hardware) *compiling {
	t.Setenv("ROLLSCOPE_NVRTC", gputest.Toolkit(t))
	return &compiling{device: open(t, find(newDouble(t, h).path, findNVRTC)[0]).Device.(*device)}
}

func (c *compiling) Load(p *ir.Program) (_ ir.Machine, err error) {
	c.module = emit.Program(p, c.Target())
	if c.output, err = c.compiler.Compile(c.module.Source); err != nil {
		return nil, err
	}
	return nil, errCompiled
}

func (c *compiling) compile(t testing.TB, ch check.Check) {
	t.Helper()
	if err := ch.Run(t.Context(), c); !errors.Is(err, errCompiled) {
		t.Fatalf("%s: %v", ch.Name, err)
	}
}

func cartPole(episodes int64) check.Check {
	return check.Check{Name: fmt.Sprintf("CartPole-v1 with [64 64] tanh units, %d episodes", episodes), Run: func(ctx context.Context, b ir.Backend) error {
		_, err := rollout.Evaluate(ctx, b, check.Balancer(), rollout.Settings{Episodes: episodes}, nil)
		return err
	}}
}

// wholeHumanoid has what is too slow to compile for a check: a second layout of the evaluation, and the training.
func wholeHumanoid(t testing.TB) []check.Check {
	walk, err := train.Shipped("walk")
	if err != nil {
		t.Fatal(err)
	}
	return []check.Check{
		{Name: "humanoid, a full batch", Run: func(ctx context.Context, b ir.Backend) error {
			_, err := rollout.Evaluate(ctx, b, walk, rollout.Settings{Episodes: 1 << 20}, nil)
			return err
		}},
		{Name: "training apg-mimic", Run: func(_ context.Context, b ir.Backend) error {
			spec, err := train.Preset("apg-mimic")
			if err == nil {
				spec.SetMotions(walk.Task.Character, walk.Task.Clips)
				_, err = train.NewSession(b, spec, 1)
			}
			return err
		}},
	}
}

// quickChecks leaves the larger robots, which take up to a minute each to compile, to BenchmarkKernels.
func quickChecks() []check.Check {
	large := regexp.MustCompile(`^(Ant|HalfCheetah|Humanoid|Pusher)-v5`)
	return slices.DeleteFunc(check.All(), func(c check.Check) bool { return large.MatchString(c.Name) })
}

// inexact matches PTX that fuses, flushes or approximates, that leaves the assembler free to fuse by naming no rounding, or
// that tells the two zeros apart in a comparison.
var inexact = regexp.MustCompile(`\b(fma|mad)\.\S*f32|\.ftz|\.approx|div\.full|\b(add|sub|mul)\.f32|\.f64|(min|max)\S*f32.*0f[08]0{7}`)

func TestEveryKernelCompilesToExactArithmetic(t *testing.T) {
	for _, h := range []hardware{t4, h100} {
		c := newCompiling(t, h)
		for _, ch := range quickChecks() {
			c.compile(t, ch)
			if found := inexact.FindString(c.output.PTX); found != "" || c.output.PTX == "" {
				t.Errorf("%s for sm_%d holds %q", ch.Name, h.capability, found)
			}
			for _, k := range c.module.Kernels {
				t.Logf("%s for sm_%d: %s takes %+v", ch.Name, h.capability, k.Entry, c.output.Usage[k.Entry])
				if c.output.Usage[k.Entry].Registers == 0 {
					t.Errorf("%s for sm_%d lacks %s", ch.Name, h.capability, k.Entry)
				}
			}
		}
	}
}

func TestCartPoleFillsAnH100WithoutSpills(t *testing.T) {
	for _, h := range []hardware{t4, h100} {
		c := newCompiling(t, h)
		for episodes, wantWarps := range map[int64]int{4096: 8, 1 << 20: 16} {
			c.compile(t, cartPole(episodes))
			k := c.module.Kernels[0]
			usage, groups := c.output.Usage[k.Entry], k.Groups(k.Of.Blocks)
			if usage.SpillBytes != 0 || usage.StackBytes != 0 {
				t.Errorf("sm_%d, %d episodes: %+v", h.capability, episodes, usage)
			}
			// A unit has 65,536 registers, and sets aside 1 KB of shared memory for each group.
			resident := min(65536/(usage.Registers*k.Threads), int(h.unitBytes)/(k.SharedBytes+1024), (groups-1)/int(h.units)+1)
			if warps := resident * k.Threads / 32; h == h100 && (warps < wantWarps || groups < 128 || k.ScratchWords > 0) {
				t.Errorf("%d episodes: %d groups, %d warps in a unit, %d words of scratch space", episodes, groups, warps, k.ScratchWords)
			}
		}
	}
}

func TestMostBatchSizesShareAModule(t *testing.T) {
	c := newCompiling(t, h100)
	c.compile(t, cartPole(100_000))
	first := c.module.Source
	if c.compile(t, cartPole(1<<20)); c.module.Source != first {
		t.Error("the sources differ")
	}
}

// The first blocks of a job run the very text that the whole of it would.
func TestAnH100sOwnKernelsOnTheDouble(t *testing.T) {
	backend := open(t, newDouble(t, h100).find()[0])
	for _, id := range []string{"CartPole-v1", "Pendulum-v1"} {
		policy, err := check.RandomPolicy(id, []int{64, 64}, "tanh")
		if err != nil {
			t.Fatal(err)
		}
		returns := func(backend ir.Backend, episodes int64) []float32 {
			e, err := rollout.NewEvaluator(backend, policy, rollout.Settings{Episodes: episodes, EpisodeLength: 30, PerEpisode: true})
			if err != nil {
				t.Fatal(err)
			}
			defer e.Close()
			tally, err := e.Play(t.Context(), 0, 75, nil)
			if err != nil {
				t.Fatal(err)
			}
			return tally.Result(ir.Info{}, 0, 0).Returns
		}
		want := returns(reference.Backend{}, 75)
		for _, episodes := range []int64{4096, 1 << 20} {
			if got := returns(backend, episodes); !slices.Equal(got, want) {
				t.Errorf("%s compiled for %d episodes gives %v, want %v", id, episodes, got, want)
			}
		}
	}
}

// With one unit, a full batch is small enough to run here.
func TestEveryCheckOnTheDouble(t *testing.T) {
	backend := open(t, newDouble(t, h100.withUnits(1)).find()[0])
	for _, ch := range quickChecks() {
		if err := ch.Run(t.Context(), backend); err != nil {
			t.Errorf("%s: %v", ch.Name, err)
		}
	}
}

// BenchmarkKernels times NVRTC, and prints what each kernel takes.
func BenchmarkKernels(b *testing.B) {
	for _, h := range []hardware{t4, h100} {
		b.Run(fmt.Sprint("sm_", h.capability), func(b *testing.B) {
			c := newCompiling(b, h)
			const row = "%-64v %-16v %7v %7v %9v %12v %11v\n"
			for b.Loop() {
				fmt.Printf(row, fmt.Sprint("sm_", h.capability), "kernel", "groups", "threads", "registers", "shared bytes", "spill bytes")
				for _, ch := range slices.Concat([]check.Check{cartPole(4096), cartPole(1 << 20)}, check.All(), wholeHumanoid(b)) {
					c.compile(b, ch)
					for _, k := range c.module.Kernels {
						source, usage := k.Of, c.output.Usage[k.Entry]
						fmt.Printf(row, ch.Name, source.Name, k.Groups(source.Blocks), k.Threads, usage.Registers, k.SharedBytes, usage.SpillBytes)
					}
				}
			}
		})
	}
}
