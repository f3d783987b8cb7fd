package neon

import (
	"math/rand/v2"
	"os/exec"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
)

func needsArm(t *testing.T) {
	if !Available {
		t.Skip("needs hardware: arm64. TestUnderEmulation runs it")
	}
}

func TestUnderEmulation(t *testing.T) {
	if Available || runtime.GOOS != "linux" {
		t.Skip("needs hardware: Linux on another processor than arm64")
	}
	if _, err := exec.LookPath("qemu-aarch64"); err != nil {
		t.Skip("needs qemu-aarch64")
	}
	test := exec.Command("go", "test", "-trimpath", "-vet=off", "-exec", "qemu-aarch64", "-run", "MatchTheReference", "-rapid.checks", "40")
	test.Env = append(test.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	if out, err := test.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestNamedCasesMatchTheReference(t *testing.T) {
	needsArm(t)
	for _, c := range []conform.Case{
		conform.Operations(), conform.Records(), conform.Network([]int{1, 1}, 1), conform.Network([]int{4, 64, 13, 2}, 3),
		conform.Network([]int{1100, 6}, 1), // its rows of weights lie beyond the reach of a load
		sprawling(),
	} {
		if err := c.Check(Backend{3}); err != nil {
			t.Error(err)
		}
	}
}

func TestRandomProgramsMatchTheReference(t *testing.T) {
	needsArm(t)
	rapid.Check(t, func(t *rapid.T) {
		if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(Backend{2}); err != nil {
			t.Fatal(err)
		}
	})
}

// sprawling goes past every short reach: it has more spills and constants than one base register serves, more windows than there are
// address registers, vectors that are not aligned, and a loop too long for a branch with a condition.
func sprawling() conform.Case {
	const values, words = 40_000, 1 << 18
	in, out := &ir.Buffer{Name: "in", Type: ir.Uint, Words: words}, &ir.Buffer{Name: "out", Type: ir.Uint, Words: 2 * ir.Lanes}
	random, stage := rand.New(rand.NewPCG(1, 1)), &ir.Stage{}
	add := func(instr ir.Instr) int {
		instr.Type = ir.Uint
		stage.Code = append(stage.Code, instr)
		return len(stage.Code) - 1
	}
	var kept []int
	for range values {
		ref := ir.Ref{Buffer: in, Offset: random.IntN(words - 100), Lane: random.IntN(4)}
		ref.Strides[ir.FirstLoop] = random.IntN(4)
		word, constant := add(ir.Instr{Op: ir.Load, Ref: ref, Stable: ref.Lane <= 1}), add(ir.Instr{Op: ir.Const, Imm: random.Uint32()})
		kept = append(kept, add(ir.Instr{Op: ir.UMul, Args: [3]int{word, constant}}))
	}
	sum := kept[0]
	for _, v := range kept[1:] {
		sum = add(ir.Instr{Op: ir.UAdd, Args: [3]int{sum, v}})
	}
	result := ir.Ref{Buffer: out, Lane: 1}
	result.Strides[ir.FirstLoop] = ir.Lanes
	add(ir.Instr{Op: ir.Store, Args: [3]int{sum}, Ref: result})

	contents := make([]uint32, words)
	for i := range contents {
		contents[i] = random.Uint32()
	}
	k := &ir.Kernel{Name: "sum", Blocks: 1, Copies: 1, Body: []ir.Step{&ir.Loop{Counter: ir.FirstLoop, Count: 2, Body: []ir.Step{stage}}}}
	return conform.Case{
		Name: "a sprawling stage", Program: &ir.Program{Buffers: []*ir.Buffer{in, out}, Kernels: []*ir.Kernel{k}},
		Inputs: map[*ir.Buffer][]uint32{in: contents}, Routine: []*ir.Kernel{k},
	}
}
