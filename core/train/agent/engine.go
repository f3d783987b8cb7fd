package agent

import (
	"cmp"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/policy"
)

// engine is a program, first as it is built and then as it runs. Algorithms need not check for errors: it keeps the first, runs
// nothing after it, and Trainee.Step reports it.
type engine struct {
	builder program.Builder
	starts  []func() // fill buffers once the program is loaded
	machine ir.Machine
	work    int64
	err     error
}

// Close frees the back end's memory.
func (e *engine) Close() error { return e.machine.Close() }

// Work counts the operations run so far on whole blocks. It is a clock that does not depend on the machine.
func (e *engine) Work() int64 { return e.work }

// fail notes an error, if err is one.
func (e *engine) fail(err error) { e.err = cmp.Or(e.err, err) }

// check fails on a policy that cannot be saved. Once it has passed at the start, only its numbers can have gone wrong.
func (e *engine) check(p *policy.Policy) {
	if err := p.Check(); err != nil && p.Frames > 0 {
		e.fail(&Diverged{p.Frames, "a weight"})
	} else {
		e.fail(err)
	}
}

func (e *engine) run(kernels ...*ir.Kernel) {
	for _, k := range kernels {
		e.runBlocks(k, k.Blocks)
	}
}

func (e *engine) runBlocks(k *ir.Kernel, blocks int) {
	if e.err == nil {
		e.fail(e.machine.Run(k, blocks))
		e.work += int64(blocks * k.Copies * ir.Cost(k.Body))
	}
}

func (e *engine) read(b *ir.Buffer, offset, n int) []float32 {
	values := make([]float32, n)
	e.fail(e.machine.Read(b, offset, ir.Words(values)))
	return values
}

func (e *engine) write(v program.View, words ...uint32) { e.fail(e.machine.Write(v.Buffer, 0, words)) }

// sheet is a per-lane buffer and the host's copy of it.
type sheet struct {
	program.View
	engine *engine
	words  []uint32
}

func (e *engine) sheet(name string, lanes, rows int) sheet {
	v := e.builder.PerLane(name, ir.Float, ir.Blocks(lanes), rows)
	return sheet{v, e, make([]uint32, v.Buffer.Words)}
}

func (s *sheet) upload()   { s.engine.write(s.View, s.words...) }
func (s *sheet) download() { s.engine.fail(s.engine.machine.Read(s.Buffer, 0, s.words)) }

// from is the words from a lane's first row on.
func (s *sheet) from(lane int) []uint32 { return s.words[lane&-ir.Lanes*s.Len+lane&(ir.Lanes-1):] }

func (s *sheet) set(lane, first int, values ...float32) {
	words := s.from(lane)[first*ir.Lanes:]
	for i, x := range values {
		words[i*ir.Lanes] = math.Float32bits(x)
	}
}

// get appends a lane's rows to values.
func (s *sheet) get(values []float32, lane int) []float32 {
	words := s.from(lane)
	for i := range s.Len {
		values = append(values, math.Float32frombits(words[i*ir.Lanes]))
	}
	return values
}

// totals downloads the sheet, and adds up each row over the first lanes.
func (s *sheet) totals(lanes int) []float64 {
	s.download()
	sums := make([]float64, s.Len)
	for lane := range lanes {
		words := s.from(lane)
		for row := range sums {
			sums[row] += float64(math.Float32frombits(words[row*ir.Lanes]))
		}
	}
	return sums
}

// archive lists the rows of the first lanes.
func (s *sheet) archive(ar archive.Archive, name string, lanes int) {
	s.download()
	var values []float32
	for lane := range lanes {
		values = s.get(values, lane)
	}
	ar.Floats(name, &values, archive.Exactly(len(values)))
	for lane := range lanes {
		s.set(lane, 0, values[lane*s.Len:][:s.Len]...)
	}
	s.upload()
}
