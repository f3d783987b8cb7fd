package agent

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/graph"
)

const (
	// As in Gymnasium, statistics start from a mean of 0 and a variance of 1 that weigh as much as this many vectors.
	priorCount = 1e-4
	// leastVariance is added before a root is taken.
	leastVariance = 1e-8
)

// moments keeps, in the back end, the mean and the population variance of each component of the vectors seen so far.
type moments struct {
	engine              *engine
	count               float64
	mean, variance, std program.View
	seen                program.View // a vector in each lane, less the mean
	counts              program.View // of the new vectors, and of all
	routine             program.Routine
}

// newMoments takes up to so many vectors at a time.
func (e *engine) newMoments(name string, lanes, size int) *moments {
	b := &e.builder
	m := &moments{
		engine: e, count: priorCount, counts: b.Shared("counts", ir.Float, 2),
		mean: b.Shared("mean", ir.Float, size), variance: b.Shared("variance", ir.Float, size), std: b.Shared("std", ir.Float, size),
		seen: b.PerLane(name, ir.Float, program.Summable(ir.Blocks(lanes)), size),
	}
	added, all := m.counts.Float(0), m.counts.Float(1)
	sums := b.Sum(name, m.seen, ir.Blocks(lanes), func(d graph.Float, lane graph.Uint) []graph.Float {
		d = masked(lane.Float().Less(added), d)[0]
		return []graph.Float{d, d.Square()}
	})
	merge := b.Kernel(name, ir.Blocks(size), func(k *program.Body) { // Chan, Golub and LeVeque, 1979
		k.Stage(func(s *program.Stage) {
			mean, old, shift := m.mean.Spread(), m.variance.Spread().Float(0), sums.OfLane(0).Div(all)
			variance := graph.Max(graph.Const(0), old.Add(sums.OfLane(1).Sub(old.Mul(added)).Div(all).Sub(shift.Square())))
			s.Set(mean, mean.Float(0).Add(shift))
			s.Set(m.variance.Spread(), variance)
			s.Set(m.std.Spread(), variance.Plus(leastVariance).Sqrt())
		})
	})
	m.routine = slices.Concat(sums.Routine, program.Routine{merge})
	e.starts = append(e.starts, func() { m.upload(make([]float32, size), slices.Repeat([]float32{1}, size)) })
	return m
}

// see gives a lane's vector to the next merge.
func (m *moments) see(s *program.Stage, vector ...graph.Float) {
	for i, x := range vector {
		s.Set(m.seen.At(i), x.Sub(m.mean.Float(i)))
	}
}

// merge takes in the vectors of the first lanes.
func (m *moments) merge(lanes int) {
	m.count += float64(lanes)
	m.engine.write(m.counts, ir.Words([]float32{float32(lanes), float32(m.count)})...)
	m.engine.run(m.routine...)
}

func (m *moments) upload(mean, variance []float32) {
	var std []float32
	for _, v := range variance {
		std = append(std, float32(math.Sqrt(float64(v+leastVariance))))
	}
	m.engine.write(m.mean, ir.Words(mean)...)
	m.engine.write(m.variance, ir.Words(variance)...)
	m.engine.write(m.std, ir.Words(std)...)
}

func (m *moments) download(v program.View) []float32 { return m.engine.read(v.Buffer, 0, v.Len) }

// archive lists them as a running does.
func (m *moments) archive(ar archive.Archive) {
	mean, variance, r := m.download(m.mean), m.download(m.variance), newRunning(m.mean.Len)
	r.count = m.count
	for i := range mean {
		r.mean[i], r.squares[i] = float64(mean[i]), float64(variance[i])*r.count
	}
	r.archive(ar)
	m.count = r.count
	for i := range mean {
		mean[i], variance[i] = float32(r.mean[i]), float32(r.squares[i]/r.count)
	}
	m.upload(mean, variance)
}
