package emit

import (
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// A part is a stretch of a kernel that has an entry point of its own. One entry point that chose among them would hold barriers
// in branches, which PoCL takes many minutes to compile.
type part struct {
	steps  []ir.Step
	loop   *ir.Loop // whose body the steps are, if any
	passes int      // of the loop, in a launch
}

func (p part) launches() int {
	if p.loop == nil {
		return 1
	}
	return ceilDiv(p.loop.Count, p.passes)
}

// divide cuts a kernel at its outermost loops of over burst operations, so that no launch outlasts a display's watchdog.
// A loop that can stop early is paced by its host instead.
func divide(k *ir.Kernel, s shape, burst int) (parts []part) {
	done := 0
	for i, step := range k.Body {
		l, ok := step.(*ir.Loop)
		if !ok || l.While.Buffer != nil || l.Count*ir.Cost(l.Body) <= burst || s.spreads(l) {
			continue
		}
		if done < i {
			parts = append(parts, part{steps: k.Body[done:i]})
		}
		parts, done = append(parts, part{l.Body, l, max(1, burst/ir.Cost(l.Body))}), i+1
	}
	if done < len(k.Body) || parts == nil {
		parts = append(parts, part{steps: k.Body[done:]})
	}
	return parts
}

// part writes what one launch does of p.
func (w *writer) part(p part) {
	if p.loop == nil {
		w.steps(p.steps)
		return
	}
	w.begin(byNone)
	w.line("int pass = launch * %d;", p.passes)
	w.line("#pragma unroll 1")
	w.block("do", func() {
		if p.loop.Reverse {
			w.line("const int %s = %d - pass;", counter(p.loop.Counter), p.loop.Count-1)
		} else {
			w.line("const int %s = pass;", counter(p.loop.Counter))
		}
		w.steps(p.steps)
		w.begin(byNone)
	})
	w.line("while (++pass < min((launch + 1) * %d, %d));", p.passes, p.loop.Count)
}

// carry copies a divided kernel's Local buffers between shared memory and the scratch space, where they last between launches.
// The assignment takes the offsets in the two.
func (w *writer) carry(assignment string) {
	if !w.divided {
		return
	}
	w.begin(byAll)
	for _, u := range w.usages {
		if h := w.homes[u.buffer]; h.array == sharedArray && u.buffer.Local {
			w.line("for (int i = thread; i < %d; i += %d) %s", w.extent(u).words, w.threads(), fmt.Sprintf(assignment, h.offset, h.parked))
		}
	}
}
