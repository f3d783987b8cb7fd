package cuda

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/conform"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
	"github.com/rollscope/rollscope/gpu-bridge/internal/nvrtc"
)

// anyHardware ranges from a GPU that one block fills, with no shared memory to speak of, to an H100.
func anyHardware(t *rapid.T) hardware {
	h := h100.withUnits(rapid.SampledFrom([]int32{1, 2, 132}).Draw(t, "units"))
	h.threads = rapid.SampledFrom([]int32{1024, 64, 16}).Draw(t, "threads")
	h.groupBytes = rapid.SampledFrom([]int32{227 << 10, 4 << 10, 16}).Draw(t, "shared bytes")
	return h
}

func TestRandomPrograms(t *testing.T) {
	d := newDouble(t, h100)
	rapid.Check(t, func(t *rapid.T) {
		h := anyHardware(t)
		d.Reset(&h)
		if err := conform.Random(rapid.Uint64().Draw(t, "seed")).Check(open(t, d.find()[0])); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRandomProgramsInManyLaunches(t *testing.T) {
	d, divided := newDouble(t, h100), 0
	rapid.Check(t, func(t *rapid.T) {
		h := anyHardware(t)
		d.Reset(&h)
		c := conform.Random(rapid.Uint64().Filter(hasLoop).Draw(t, "seed"))
		backend := driver.Backend{Device: gputest.Hurried{Device: open(t, d.find()[0]).Device, Burst: rapid.IntRange(1, 300).Draw(t, "burst")}}
		if err := c.Check(backend); err != nil {
			t.Fatal(err)
		}
		if int(d.Launches()) > len(c.Routine) {
			divided++
		}
	})
	if divided == 0 {
		t.Error("no kernel was divided")
	}
}

func hasLoop(seed uint64) bool {
	return slices.ContainsFunc(conform.Random(seed).Routine[0].Body, func(step ir.Step) bool {
		l, ok := step.(*ir.Loop)
		return ok && l.While.Buffer == nil && l.Count > 1
	})
}

func TestRandomNetworks(t *testing.T) {
	d := newDouble(t, h100)
	rapid.Check(t, func(t *rapid.T) {
		h := anyHardware(t)
		d.Reset(&h)
		sizes := rapid.SliceOfN(rapid.IntRange(1, 70), 2, 3).Draw(t, "sizes")
		if err := conform.Network(sizes, rapid.IntRange(1, 9).Draw(t, "blocks")).Check(open(t, d.find()[0])); err != nil {
			t.Fatal(err)
		}
	})
}

// fewer runs only some blocks of each kernel.
type fewer struct {
	ir.Backend
	ir.Machine
	blocks int
}

func (f fewer) Load(p *ir.Program) (_ ir.Machine, err error) {
	f.Machine, err = f.Backend.Load(p)
	return f, err
}

func (f fewer) Run(k *ir.Kernel, blocks int) error { return f.Machine.Run(k, min(blocks, f.blocks)) }

func TestLaterBlocksAreLeftAlone(t *testing.T) {
	c, backend := conform.Network([]int{4, 64, 2}, 8), open(t, newDouble(t, h100.withUnits(1)).find()[0])
	for _, blocks := range []int{0, 1, 5} {
		want, err := c.Run(fewer{Backend: reference.Backend{}, blocks: blocks})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := c.Run(fewer{Backend: backend, blocks: blocks}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d blocks of 8 differ from the reference; %v", blocks, err)
		}
	}
}

func TestGroupsTakeTurnsInScarceMemory(t *testing.T) {
	h := h100
	h.groupBytes, h.memory = 16, 512<<10
	d, c := newDouble(t, h), conform.Network([]int{2, 100, 1}, 7)
	if err := c.Check(open(t, d.find()[0])); err != nil {
		t.Error(err)
	}
	if launches := int(d.Launches()); launches <= len(c.Routine) {
		t.Errorf("%d kernels took %d launches", len(c.Routine), launches)
	}
}

func TestWideLayers(t *testing.T) {
	for _, h := range []hardware{h100, t4.withUnits(1)} {
		if err := conform.Network([]int{21, 1024, 28}, 3).Check(open(t, newDouble(t, h).find()[0])); err != nil {
			t.Error(err)
		}
	}
}

// careless is a compiler that drops the barriers.
type careless struct{ hostCompiler }

func (c careless) Compile(source string) (nvrtc.Output, error) {
	return c.hostCompiler.Compile(strings.ReplaceAll(source, "BARRIER;", ""))
}

func TestTheDoubleNoticesMissingBarriers(t *testing.T) {
	found := find(newDouble(t, h100).path, func(int, int) (compiler, *driver.Unusable) { return careless{}, nil })
	if err := conform.SelfTest(open(t, found[0])); err == nil || !strings.Contains(err.Error(), "the reference gives") {
		t.Errorf("got %v", err)
	}
}
