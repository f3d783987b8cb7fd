package conform

import (
	"math"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/reference"
)

func TestOperationsReachEveryOp(t *testing.T) {
	seen := map[ir.Op]bool{}
	var visit func([]ir.Step)
	visit = func(steps []ir.Step) {
		for _, step := range steps {
			switch step := step.(type) {
			case *ir.Stage:
				for _, in := range step.Code {
					seen[in.Op] = true
				}
			case *ir.Loop:
				visit(step.Body)
			}
		}
	}
	visit(Operations().Routine[0].Body)
	for op := range ir.Stop {
		if !seen[op] {
			t.Errorf("operation %d is not in the self-test", op)
		}
	}
}

func TestRandomProgramsAreMostlyFinite(t *testing.T) {
	var finite, all int
	for seed := range uint64(100) {
		c := Random(seed)
		contents, err := c.Run(reference.Backend{})
		if err != nil {
			t.Fatal(err)
		}
		for i, b := range c.Program.Buffers {
			for _, word := range contents[i] {
				if strings.HasPrefix(b.Name, "floats") {
					all++
					if x := b.Type.Value(word); !math.IsNaN(x) && !math.IsInf(x, 0) {
						finite++
					}
				}
			}
		}
	}
	if finite < all*3/4 {
		t.Errorf("only %d of %d results are finite, so the programs would hide faults", finite, all)
	}
}

// flushing is a back end with a common fault: it turns subnormal inputs into zero.
type flushing struct{ reference.Backend }

type flushingMachine struct{ ir.Machine }

func (f flushing) Load(p *ir.Program) (ir.Machine, error) {
	m, err := f.Backend.Load(p)
	return flushingMachine{m}, err
}

func (m flushingMachine) Write(b *ir.Buffer, offset int, words []uint32) error {
	flushed := make([]uint32, len(words))
	for i, word := range words {
		if flushed[i] = word; b.Type == ir.Float && word&0x7f800000 == 0 {
			flushed[i] = word & (1 << 31)
		}
	}
	return m.Machine.Write(b, offset, flushed)
}

func TestSelfTestCatchesAFault(t *testing.T) {
	if err := SelfTest(reference.Backend{}); err != nil {
		t.Fatal(err)
	}
	if err := SelfTest(flushing{}); err == nil || !strings.Contains(err.Error(), "the reference gives") {
		t.Errorf("flushed subnormals gave %v", err)
	}
}

func BenchmarkSelfTest(b *testing.B) {
	for b.Loop() {
		if err := SelfTest(reference.Backend{}); err != nil {
			b.Fatal(err)
		}
	}
}
