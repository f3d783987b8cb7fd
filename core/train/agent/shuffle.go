package agent

import (
	"math/bits"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
)

// shuffle deals a memory's records out to minibatches. Each lane works out its own record by the swap-or-not shuffle (Hoang, Morris
// and Rogaway, 2012), which permutes any number of things and needs no lane to wait for another.
type shuffle struct {
	*batch
	memory *batch
	keys   program.View // for each round, a pivot and the two numbers of a hash
	dealt  program.View // how many records have been, and of how many
	deal   *ir.Kernel
}

func newShuffle(memory *batch, minibatch int) *shuffle {
	builder, rounds := &memory.body.agent.builder, bits.Len(uint(memory.most))+6
	s := &shuffle{batch: memory.body.newPickedBatch(min(minibatch, memory.most)), memory: memory}
	s.keys, s.dealt = builder.Shared("keys", ir.Uint, 3*rounds), builder.Shared("dealt", ir.Uint, 2)
	s.deal = builder.Kernel("shuffle", ir.Blocks(s.most), func(k *program.Body) {
		n := s.dealt.Uint(1)
		x := s.dealt.Uint(0).Add(program.LaneNumber()).Min(n.Sub(graph.ConstUint(1)))
		for round := range rounds {
			partner := s.keys.Uint(3 * round).Sub(x)
			partner = partner.Min(partner.Add(n)) // modulo n
			coin := x.Min(partner).Mul(s.keys.Uint(3*round + 1)).Add(s.keys.Uint(3*round + 2))
			x = graph.Where(coin.Less(graph.ConstUint(1<<31)), partner, x)
		}
		k.Stage(func(stage *program.Stage) { stage.SetUint(s.picks.ByLane(), x) })
	})
	return s
}

// epoch makes the batch each minibatch of a new order in turn. It is an iterator.
func (s *shuffle) epoch(yield func() bool) {
	a, random, keys := s.body.agent, s.body.hostRandom(), make([]uint32, 0, s.keys.Len)
	records := s.memory.size
	for range s.keys.Len / 3 {
		keys = append(keys, random.Uint32N(uint32(records)), random.Uint32()|1, random.Uint32())
	}
	a.write(s.keys, keys...)
	for dealt := 0; dealt < records; dealt += s.most {
		s.size = min(s.most, records-dealt)
		a.write(s.dealt, uint32(dealt), uint32(records))
		if a.run(s.deal); !yield() {
			return
		}
	}
}
