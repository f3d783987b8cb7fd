package emit

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
)

// The tests of packages cuda and opencl run what is emitted. These check the decisions behind it.

var h100 = Target{Dialect: CUDA, Units: 132, Threads: 1024, GroupBytes: 227 << 10, UnitBytes: 228 << 10, Burst: 10_000_000}

func TestIndependentPassesShareNoWrittenWord(t *testing.T) {
	buffer := &ir.Buffer{}
	accepted := 0
	rapid.Check(t, func(t *rapid.T) {
		stage := &ir.Stage{}
		loop := &ir.Loop{Counter: ir.FirstLoop, Count: rapid.IntRange(2, 4).Draw(t, "passes"), Body: []ir.Step{stage}}
		for range rapid.IntRange(1, 3).Draw(t, "accesses") {
			ref := ir.Ref{Buffer: buffer, Lane: 1, Offset: ir.Lanes * rapid.IntRange(0, 8).Draw(t, "row")}
			ref.Strides[loop.Counter] = ir.Lanes * rapid.SampledFrom([]int{2, 2, 2, 1, 0}).Draw(t, "stride")
			stage.Code = append(stage.Code, ir.Instr{Op: rapid.SampledFrom([]ir.Op{ir.Store, ir.Load}).Draw(t, "op"), Ref: ref})
		}
		if !independent(loop) {
			return
		}
		accepted++
		word := func(in ir.Instr, pass int) int { return in.Ref.Offset + pass*in.Ref.Strides[loop.Counter] }
		for _, a := range stage.Code {
			for _, b := range stage.Code {
				for pair := range loop.Count * loop.Count {
					if i, j := pair/loop.Count, pair%loop.Count; a.Op == ir.Store && i != j && word(a, i) == word(b, j) {
						t.Fatalf("passes %d and %d meet at word %d", i, j, word(a, i))
					}
				}
			}
		}
	})
	if accepted == 0 {
		t.Error("no loop was found independent")
	}
}

func TestGroupsKeepToTheDevicesLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target := Target{
			Units: rapid.IntRange(1, 200).Draw(t, "units"), Threads: rapid.IntRange(16, 1024).Draw(t, "threads"),
			GroupBytes: rapid.IntRange(16, 256<<10).Draw(t, "bytes"), UnitBytes: 256 << 10, Burst: rapid.IntRange(1, 10_000_000).Draw(t, "burst"),
		}
		sizes := rapid.SliceOfN(rapid.IntRange(1, 1024), 2, 3).Draw(t, "sizes")
		for _, k := range Program(conform.Network(sizes, rapid.IntRange(1, 20).Draw(t, "blocks")).Program, target).Kernels {
			if k.Threads > target.Threads || k.SharedBytes > target.GroupBytes || k.Threads%k.Lanes != 0 || k.Lanes%ir.Lanes != 0 {
				t.Fatalf("%+v", k)
			}
		}
	})
}

func TestALongLoopTakesManyLaunches(t *testing.T) {
	k := conform.Operations().Program.Kernels[0]
	once := k.Body
	fit := h100.Burst / ir.Cost(once)
	for passes, want := range map[int]int{fit: 1, fit + 1: 1 + 2, 5 * fit: 1 + 5} {
		k.Body = append(slices.Clip(once), &ir.Loop{Counter: ir.FirstLoop, Count: passes, Body: once})
		got := 0
		for _, entry := range Program(&ir.Program{Kernels: []*ir.Kernel{k}}, h100).Kernels {
			got += entry.Launches
		}
		if got != want {
			t.Errorf("%d passes, of which %d fit a burst, take %d launches, not %d", passes, fit, got, want)
		}
	}
}

func TestEqualKernelsAreCompiledOnce(t *testing.T) {
	p := conform.Operations().Program
	p.Kernels = append(p.Kernels, p.Kernels[0])
	if m := Program(p, h100); m.Kernels[0].Entry != m.Kernels[1].Entry || strings.Count(m.Source, "\nKERNEL(") != 1 {
		t.Errorf("the entries are %s and %s", m.Kernels[0].Entry, m.Kernels[1].Entry)
	}
}

func TestOnlyHeavyKernelsCallTheirStages(t *testing.T) {
	p := conform.Operations().Program
	k := p.Kernels[0]
	if source := Program(p, h100).Source; strings.Contains(source, "stage_") {
		t.Error("a light kernel calls a function")
	}
	repeats := heavyKernel/length(k.Body) + 1
	k.Body = slices.Repeat(k.Body, repeats)
	source := Program(p, h100).Source
	if named := strings.Count(source, "stage_0("); named != 1+repeats {
		t.Errorf("a stage that runs %d times is named %d times", repeats, named)
	}
}

func TestNamesStayOutOfTheCode(t *testing.T) {
	p := conform.Operations().Program
	p.Kernels[0].Name, p.Buffers[0].Name = "é */ x()", "*/ y()"
	if m := Program(p, h100); m.Kernels[0].Entry != "k______x___0" || strings.Contains(m.Source, "*/") {
		t.Errorf("the entry is %s", m.Kernels[0].Entry)
	}
}
