package program_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/graph"
)

func lane(m *reference.Machine, v program.View, lane int) (values []float64) {
	for row := range v.Len {
		values = append(values, m.Values(v.Buffer)[v.Word(lane, row)])
	}
	return values
}

func TestStepsGiveValuesWorkedByHand(t *testing.T) {
	var b program.Builder
	x, y, digits := b.PerLane("x", ir.Float, 2, 2), b.PerLane("y", ir.Float, 2, 2), b.PerLane("digits", ir.Float, 2, 2)
	weights := b.Shared("weights", ir.Float, program.LayerWords(2, 2))
	layer, source, target := program.NewLayer(weights, 2, 2), b.Table("source", 3, 1), b.Table("target", 32, 1)
	kernel := b.Kernel("all", 2, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Set(x, program.LaneNumber().Float(), source.Record(program.LaneNumber())[0]) })
		k.Stage(func(s *program.Stage) { s.Set(x, x.Float(1), x.Float(0)) }) // a swap: reads come first
		k.Dense(y, x, layer)
		k.Loop(3, func(k *program.Body, i program.Counter) {
			k.Stage(func(s *program.Stage) { s.Set(digits.At(0), digits.Float(0).Times(10).Add(i.Uint().Float())) })
		})
		k.LoopBack(3, func(k *program.Body, i program.Counter) {
			k.Stage(func(s *program.Stage) { s.Set(digits.At(1), digits.Float(1).Times(10).Add(i.Uint().Float())) })
		})
		k.Stage(func(s *program.Stage) { s.Put(target, graph.ConstUint(31).Sub(program.LaneNumber()), 0, x.Float(1)) })
	})
	sums := b.Sum("sums", x, 2, func(x graph.Float, _ graph.Uint) []graph.Float { return []graph.Float{x} })
	totals := b.Shared("totals", ir.Float, 2)
	share := b.Kernel("share", 1, func(k *program.Body) {
		k.Stage(func(s *program.Stage) { s.Share(totals, sums.Total(0, 0), sums.Total(1, 0)) })
	})

	m := reference.Float32(b.Program())
	copy(m.Values(source.Buffer), []float64{100, 200, 300})
	w := m.Values(weights.Buffer)
	w[layer.Weight(0, 0)], w[layer.Weight(0, 1)], w[layer.Weight(1, 1)], w[layer.Bias(1)] = 2, 3, -1, 0.5
	if err := slices.Concat(program.Routine{kernel}, sums.Routine, program.Routine{share}).Run(m); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(lane(m, y, 1), lane(m, y, 20), lane(m, digits, 17), m.Values(target.Buffer)[:2], m.Values(totals.Buffer)[:2])
	if want := "[403 -0.5] [660 -19.5] [12 210] [31 30] [9300 496]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDenseRoundsEachProductAndAddsFromTheLeft(t *testing.T) {
	var b program.Builder
	x, y := b.PerLane("x", ir.Float, 1, 3), b.PerLane("y", ir.Float, 1, 2)
	weights := b.Shared("weights", ir.Float, program.LayerWords(3, 2))
	layer := program.NewLayer(weights, 3, 2)
	kernel := b.Kernel("dense", 1, func(k *program.Body) { k.Dense(y, x, layer) })
	m := reference.Float32(b.Program())
	in, w := m.Values(x.Buffer), m.Values(weights.Buffer)
	in[x.Word(0, 0)], in[x.Word(0, 1)], in[x.Word(0, 2)] = 1+0x1p-13, 1, 1
	w[layer.Bias(0)], w[layer.Weight(0, 0)] = -1, 1-0x1p-13                      // fused, this would be −2⁻²⁶
	w[layer.Bias(1)], w[layer.Weight(1, 1)], w[layer.Weight(1, 2)] = 1<<24, 1, 1 // from the right, 2²⁴ + 2
	if err := m.Run(kernel, 1); err != nil || !slices.Equal(lane(m, y, 0), []float64{0, 1 << 24}) {
		t.Errorf("got %v, %v", lane(m, y, 0), err)
	}
}

func TestStagesFoldMergeAndDrop(t *testing.T) {
	var b program.Builder
	v := b.PerLane("v", ir.Float, 1, 2)
	kernel := b.Kernel("small", 1, func(k *program.Body) {
		k.Stage(func(s *program.Stage) {
			_ = v.Float(1).Exp()
			s.Set(v.At(0), v.Float(0).Sqrt().Times(1).Add(v.Float(0).Sqrt()).Add(graph.Const(0).Log().Exp()))
		})
	})
	if cost := ir.Cost(kernel.Body); cost != 4 {
		t.Errorf("the stage has %d operations, want a load, a root, a sum and a store", cost)
	}
}

func TestAccessesOutsideABufferAreRefusedWhenBuilt(t *testing.T) {
	for want, body := range map[string]func(b *program.Builder, k *program.Body){
		"is outside": func(b *program.Builder, k *program.Body) { k.Fill(b.PerLane("v", ir.Float, 1, 1), 0) },
		"word 63 is outside": func(b *program.Builder, k *program.Body) {
			k.Loop(2, func(k *program.Body, i program.Counter) { k.Fill(b.Scratch("v", ir.Float, 3).Window(i, 2), 0) })
		},
		"all lanes write": func(b *program.Builder, k *program.Body) { k.Fill(b.Shared("v", ir.Float, 1), 0) },
		"another type": func(b *program.Builder, k *program.Body) {
			k.Copy(b.Scratch("v", ir.Float, 1), b.Scratch("u", ir.Uint, 1))
		},
		"outside its loop": func(b *program.Builder, k *program.Body) {
			k.Fill(b.Scratch("v", ir.Float, 4).Window(ir.FirstLoop, 1), 0)
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want %q", got, want)
				}
			}()
			var b program.Builder
			b.Kernel("bad", 2, func(k *program.Body) { body(&b, k) })
		}()
	}
}
