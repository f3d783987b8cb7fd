package emit

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// usage is what one kernel does with one buffer.
type usage struct {
	buffer  *ir.Buffer
	written bool
	looped  bool // it is touched inside a loop

	// While fixed holds, only leaders touch the buffer, and always at the same few words.
	fixed bool
	words []word

	// While uniform holds, the buffer is read by Dense steps alone, and all lanes of the grid read the same words, low to high.
	uniform   bool
	low, high int
}

type word struct {
	ref     ir.Ref
	written bool
}

// survey collects the usages of a kernel, in order of first use.
type survey struct {
	shape  shape
	usages []*usage
	counts [ir.Counters]int // of the loops around the present step
}

func (s *survey) of(ref ir.Ref, write bool) *usage {
	i := slices.IndexFunc(s.usages, func(u *usage) bool { return u.buffer == ref.Buffer })
	if i < 0 {
		i = len(s.usages)
		s.usages = append(s.usages, &usage{buffer: ref.Buffer, fixed: true, uniform: true, low: ref.Offset})
	}
	u := s.usages[i]
	u.written = u.written || write
	u.looped = u.looped || s.counts != [ir.Counters]int{}
	return u
}

func (s *survey) steps(steps []ir.Step, byLeader bool) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			for i := range step.Code {
				if in := &step.Code[i]; in.Ref.Buffer != nil {
					s.word(in.Ref, writes(in), byLeader && !indexed(in))
				}
			}
		case *ir.Dense:
			s.word(step.In.Ref, false, false)
			s.word(step.Out.Ref, true, false)
			s.parameters(step.Weights.Ref, (step.M-1)*step.Weights.Stride+(step.K-1)*step.Column)
			if step.Start.Buffer != nil {
				s.parameters(step.Start.Ref, (step.M-1)*step.Start.Stride)
			}
		case *ir.Loop:
			outer := s.counts
			if step.Counter != ir.Uncounted {
				s.counts[step.Counter] = step.Count
			}
			if step.While.Buffer != nil {
				s.word(step.While, false, true)
			}
			s.steps(step.Body, !s.shape.spreads(step))
			s.counts = outer
		}
	}
}

// word notes an access, which is direct if a leader makes it with no index.
func (s *survey) word(ref ir.Ref, write, direct bool) {
	u := s.of(ref, write)
	u.uniform = false
	moves := slices.Max(ref.Strides[ir.FirstLoop:]) > 0
	// Words with different strides could be one word under two names.
	alike := len(u.words) == 0 || ref.Lane == u.words[0].ref.Lane && ref.Strides == u.words[0].ref.Strides
	if u.fixed = u.fixed && direct && !moves && alike && len(u.words) <= maxHeld; !u.fixed {
		return
	}
	if i := slices.IndexFunc(u.words, func(w word) bool { return w.ref == ref }); i >= 0 {
		u.words[i].written = u.words[i].written || write
	} else {
		u.words = append(u.words, word{ref, write})
	}
}

// parameters notes that a Dense reads from ref to some words beyond it.
func (s *survey) parameters(ref ir.Ref, beyond int) {
	u := s.of(ref, false)
	u.fixed = false
	u.uniform = u.uniform && ref.Lane == 0 && ref.Strides[ir.BlockCounter] == 0 && ref.Strides[ir.CopyCounter] == 0
	for counter, count := range s.counts {
		beyond += max(count-1, 0) * ref.Strides[counter]
	}
	u.low, u.high = min(u.low, ref.Offset), max(u.high, ref.Offset+beyond)
}
