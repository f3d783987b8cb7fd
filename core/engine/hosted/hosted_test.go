package hosted

import (
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/graph"
)

// In each of two rounds, a lane adds up the host's double of lane + pass for the passes 0 to lane%5. The second triples the first.
func TestAKernelIsCutAtItsCalls(t *testing.T) {
	const blocks, lanes = 3, 3 * ir.Lanes
	for _, backend := range []ir.Backend{reference.Backend{}, wasm.Native{Threads: 2}} {
		var b program.Builder
		mail, limit, total := b.PerLane("mail", ir.Float, blocks, 1), b.PerLane("limit", ir.Uint, blocks, 1), b.PerLane("total", ir.Float, blocks, 1)
		sum, live := b.Scratch("sum", ir.Float, 1), b.Scratch("live", ir.Uint, 1)
		calls, closed, words := 0, false, make([]float32, lanes)
		double := &ir.Call{Close: func() { closed = true }, Do: func(m ir.Machine, _ int) error {
			calls++
			err := m.Read(mail.Buffer, 0, ir.Words(words))
			for i := range words {
				words[i] *= 2
			}
			if err != nil {
				return err
			}
			return m.Write(mail.Buffer, 0, ir.Words(words))
		}}
		kernel := b.Kernel("sum", blocks, func(k *program.Body) {
			k.Fill(sum, 0)
			k.LoopBack(2, func(k *program.Body, round program.Counter) {
				k.Stage(func(s *program.Stage) {
					s.SetBool(live, graph.Bool{}.Not())
					s.Set(sum, sum.Float(0).Mul(round.Uint().Float().Plus(3)))
				})
				k.LoopWhile(100, live, func(k *program.Body, pass program.Counter) {
					k.Stage(func(s *program.Stage) { s.Set(mail, program.LaneNumber().Add(pass.Uint()).Float()) })
					k.Call(double)
					k.Stage(func(s *program.Stage) {
						s.Set(sum, graph.Where(live.Bool(0), sum.Float(0).Add(mail.Float(0)), sum.Float(0)))
						s.SetBool(live, pass.Uint().Less(limit.Uint(0)))
					})
				})
			})
			k.Copy(total, sum)
		})
		limits := make([]uint32, lanes)
		for lane := range limits {
			limits[lane] = uint32(lane % 5)
		}
		m, err := Load(backend, b.Program())
		if err != nil {
			t.Fatal(err)
		}
		for _, err := range []error{m.Write(limit.Buffer, 0, limits), m.Run(kernel, blocks), m.Read(total.Buffer, 0, ir.Words(words)), m.Close()} {
			if err != nil {
				t.Fatal(err)
			}
		}
		for lane, got := range words {
			n := lane%5 + 1
			if want := (3 + 1) * (2*lane*n + n*(n-1)); got != float32(want) {
				t.Errorf("%s: lane %d has %v, not %d", backend.Info().Backend, lane, got, want)
			}
		}
		if calls != 2*5 || !closed {
			t.Errorf("%d calls; closed: %v", calls, closed)
		}
	}
}
