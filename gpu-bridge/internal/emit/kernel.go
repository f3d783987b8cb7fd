package emit

import (
	"fmt"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// kernel returns the text of a part of k, from its parameters on.
func (w *writer) kernel(k *ir.Kernel, p part) string {
	w.block("("+w.parameters()+")", func() {
		w.line("DECLARE_SHARED(%d);", w.sharedWords)
		w.line("const int thread = THREAD, group = first + GROUP;")
		w.line("const int base = group / %d * %d, c1 = group %% %[1]d;", k.Copies, w.lanes/ir.Lanes)
		w.placeLanes(1)
		w.line("const bool leader = thread < %d && c0 < blocks;", w.lanes)
		w.line("scratch += (size_t)GROUP * %d;", w.scratchWords)
		w.fetch()
		w.carry("shared[i + %d] = scratch[i + %d];")
		w.part(p)
		w.carry("scratch[i + %[2]d] = shared[i + %[1]d];")
		w.putBack()
	})
	return w.text.String()
}

func (w *writer) parameters() string {
	var list []string
	for _, u := range w.usages {
		if !u.buffer.Local {
			list = append(list, w.parameter(u))
		}
	}
	return strings.Join(append(list, "GLOBAL float *scratch", "int blocks", "int first", "int launch"), ", ")
}

// parameter marks only what is never written as restrict, which would let a compiler move other accesses past a barrier.
func (w *writer) parameter(u *usage) string {
	if u.written {
		return "GLOBAL float *" + w.homes[u.buffer].name
	}
	return "const GLOBAL float *restrict " + w.homes[u.buffer].name
}

// placeLanes gives each thread a run of lanes, of which the variables name the first.
func (w *writer) placeLanes(run int) {
	w.line("const int slot = (uint)thread %% %d * %d, lane = slot & %d, c0 = base + (uint)slot / %d;",
		w.lanes/run, run, ir.Lanes-1, ir.Lanes)
}

// fetch brings what the kernel keeps close from device memory.
func (w *writer) fetch() {
	for _, u := range w.usages {
		switch h := w.homes[u.buffer]; {
		case h.held && u.buffer.Local:
			for _, word := range u.words {
				w.line("float %s = 0;", w.word(word.ref))
			}
		case h.held:
			for _, word := range u.words {
				w.line("float %s = leader ? %s : 0;", w.word(word.ref), w.locate(word.ref))
			}
		case h.array == sharedArray && !u.buffer.Local:
			w.line("for (int i = %d + thread; i <= %d; i += %d) shared[i + %d] = %s[i];", u.low, u.high, w.threads(), h.offset, h.name)
			w.since = byAll
		}
	}
}

func (w *writer) putBack() {
	for _, u := range w.usages {
		for _, word := range u.words {
			if w.homes[u.buffer].held && !u.buffer.Local && word.written {
				w.line("if (leader) %s = %s;", w.locate(word.ref), w.word(word.ref))
			}
		}
	}
}

// activity is who has worked since the last barrier.
type activity int

const (
	byNone activity = iota
	byLeaders
	byAll
)

// begin writes a barrier wherever a lane's words may pass from one thread to another.
func (w *writer) begin(next activity) {
	if w.since == byAll || w.since == byLeaders && next != byLeaders {
		w.line("BARRIER;")
	}
	w.since = next
}

// steps writes steps where all threads of the group arrive together.
func (w *writer) steps(steps []ir.Step) {
	for len(steps) > 0 {
		alone := 0
		for alone < len(steps) && w.leaderAlone(steps[alone]) {
			alone++
		}
		if alone > 0 {
			w.begin(byLeaders)
			w.block("if (leader)", func() { w.serial(steps[:alone]) })
			steps = steps[alone:]
			continue
		}
		switch step := steps[0].(type) {
		case *ir.Dense:
			w.begin(byAll)
			w.dense(step)
		case *ir.Loop:
			if w.spreads(step) {
				w.spread(step)
			} else {
				w.together(step)
			}
		}
		steps = steps[1:]
	}
}

func (w *writer) spread(l *ir.Loop) {
	w.begin(byAll)
	w.block("if (c0 < blocks)", func() {
		w.line("#pragma unroll 1")
		head := fmt.Sprintf("for (int %s = thread / %d; %[1]s < %[3]d; %[1]s += %[4]d)", counter(l.Counter), w.lanes, l.Count, w.team)
		w.block(head, func() { w.serial(l.Body) })
	})
}

// together writes a loop that holds barriers, so it goes on until no lane of the group needs it.
func (w *writer) together(l *ir.Loop) {
	w.begin(byNone)
	w.loop(l, func() {
		if l.While.Buffer != nil {
			w.line("bool any;")
			w.line("VOTE(any, leader && as_uint(%s) != 0);", w.word(l.While))
			w.line("if (!any) break;")
		}
		w.steps(l.Body)
		w.begin(byNone)
	})
}

// serial writes steps for one thread and one lane.
func (w *writer) serial(steps []ir.Step) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			if w.heavy && len(step.Code) >= longStage {
				w.call(step)
			} else {
				w.block("", func() { w.stage(step) })
			}
		case *ir.Loop:
			w.loop(step, func() {
				if step.While.Buffer != nil {
					w.line("if (as_uint(%s) == 0) break;", w.word(step.While))
				}
				w.serial(step.Body)
			})
		}
	}
}

// loop forbids unrolling unless the body is so short that its loads would wait on each other: the program has already chosen
// how much code to repeat.
func (w *writer) loop(l *ir.Loop, body func()) {
	if l.Counter == ir.Uncounted {
		w.block("for (int once = 0; once < 1; once++)", body)
		return
	}
	const short = 32
	if ir.Cost(l.Body) > short || !w.leaderAlone(l) {
		w.line("#pragma unroll 1")
	}
	head := "for (int %s = 0; %[1]s < %d; %[1]s++)"
	if l.Reverse {
		head = "for (int %s = %d - 1; %[1]s >= 0; %[1]s--)"
	}
	w.block(fmt.Sprintf(head, counter(l.Counter), l.Count), body)
}
