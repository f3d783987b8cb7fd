package program

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// Objective is a function to differentiate.
type Objective struct {
	Name    string
	Blocks  int
	Forward func(*Body)
	// The function is the sum of Loss, over its rows and all lanes, as Forward leaves it.
	Loss View
	// Parameters are shared buffers of layers to differentiate by. Other layers pass gradients on but get none.
	Parameters []View
	// Inputs are per-lane buffers to differentiate by, as they are when Forward starts.
	Inputs []View
	// Chunks, if over 1, cuts the blocks into so many equal parts, each of which gets a gradient of the parameters of its own.
	Chunks int
}

// Gradient is the result of reverse mode.
type Gradient struct {
	// Routine runs Forward, with all of its effects, and then fills the views below.
	Routine Routine
	// Parameters and Inputs hold the derivatives, laid out like the Objective's views of the same names. A buffer of Parameters has
	// that layout once for each chunk.
	Parameters, Inputs []View
}

// Gradient differentiates o in reverse mode, stage by stage and through loops.
func (b *Builder) Gradient(o Objective) Gradient {
	var g Gradient
	chunks := max(1, o.Chunks)
	r := &reverser{builder: b, chunks: chunks, adjoints: map[*ir.Buffer]*ir.Buffer{}, gradients: map[*ir.Buffer]*ir.Buffer{}}
	for _, p := range o.Parameters {
		r.gradients[p.Buffer] = b.buffer(p.Buffer.Name+" gradient", ir.Float, chunks*p.Buffer.Words, false)
		p.Buffer = r.gradients[p.Buffer]
		g.Parameters = append(g.Parameters, p)
	}
	for _, in := range o.Inputs {
		r.activate(in)
		g.Inputs = append(g.Inputs, r.adjointOf(in))
	}
	steps := trace(ir.FirstLoop, 0, o.Forward)
	for known := -1; known < len(r.cleared); {
		known = len(r.cleared)
		r.spread(steps)
	}
	r.activate(o.Loss)

	var within bounds
	within[ir.BlockCounter] = o.Blocks
	forward, backward := r.reverse(steps, place{within: within, next: ir.FirstLoop, taped: ir.FirstLoop}, nil)
	seed := trace(ir.FirstLoop, 0, func(k *Body) {
		first := firstWriters(backward)
		for _, v := range r.cleared {
			// A product that is the first to add to all of an adjoint can start from zero instead, since no step reads it before.
			if d, ok := first[v.Buffer].(*ir.Dense); ok && d.Out == v.Rows && d.M == v.Len && v.Buffer != r.adjoints[o.Loss.Buffer] {
				d.Start = ir.Rows{}
			} else {
				k.Fill(v, 0)
			}
		}
		k.Fill(r.adjointOf(o.Loss), 1)
	})
	g.Routine = Routine{b.kernel(o.Name, o.Blocks, 1, slices.Concat(forward, seed, backward))}

	written := map[Layer]bool{}
	for _, s := range r.samples {
		g.Routine = append(g.Routine, b.weightGradient(s, r.gradients[s.layer.matrix.Buffer], chunks, written[s.layer]))
		written[s.layer] = true
	}
	return g
}

type reverser struct {
	builder   *Builder
	chunks    int
	adjoints  map[*ir.Buffer]*ir.Buffer // of the buffers that depend on a parameter or an input
	cleared   []View                    // the whole of each adjoint
	gradients map[*ir.Buffer]*ir.Buffer // of the parameters
	samples   []samples
}

// activate gives v's buffer an adjoint.
func (r *reverser) activate(v View) {
	if r.adjoints[v.Buffer] != nil {
		return
	}
	name, perBlock := v.Buffer.Name+" adjoint", v.Strides[ir.BlockCounter]
	var whole View
	if v.Buffer.Local {
		whole = r.builder.Scratch(name, ir.Float, v.Buffer.Words/ir.Lanes)
	} else {
		whole = r.builder.PerLane(name, ir.Float, v.Buffer.Words/perBlock, perBlock/ir.Lanes)
	}
	r.adjoints[v.Buffer] = whole.Buffer
	r.cleared = append(r.cleared, whole)
}

func (r *reverser) adjointOf(v View) View {
	v.Buffer = r.adjoints[v.Buffer]
	return v
}

// spread activates the buffers that steps compute from active ones.
func (r *reverser) spread(steps []step) {
	for _, s := range steps {
		switch s := s.(type) {
		case *Stage:
			active := map[*ir.Expr]bool{}
			var graphs ir.Rewriter
			for _, a := range s.assignments {
				known := len(graphs.Nodes)
				value := graphs.Copy(a.Value)
				for _, e := range graphs.Nodes[known:] {
					fromActive := slices.ContainsFunc(e.Operands(), func(arg *ir.Expr) bool { return active[arg] })
					active[e] = e.Type == ir.Float && e.Op != ir.Stop && (fromActive || r.adjoints[e.Ref.Buffer] != nil)
				}
				if active[value] && a.Index == nil {
					r.activate(View{Rows: ir.Rows{Ref: a.Ref}})
				}
			}
		case *layerUse:
			if r.adjoints[s.in.Buffer] != nil || r.gradients[s.layer.matrix.Buffer] != nil {
				r.activate(s.out)
			}
		case *loop:
			r.spread(s.body)
		}
	}
}

// place is where in the kernel a step stands.
type place struct {
	within bounds
	next   Counter // of a loop that starts here
	taped  Counter // the outermost loop whose passes each need a tape of their own
}

// tape makes rows of scratch space that survive until the backward sweep comes back to this pass of the loops around at.
func (r *reverser) tape(t ir.Type, rows int, at place) View {
	var strides [ir.Counters]int
	total := rows
	for c := at.next - 1; c >= at.taped; c-- {
		strides[c] = total * ir.Lanes
		total *= at.within[c]
	}
	tape := r.builder.Scratch("tape", t, total).Slice(0, rows)
	tape.Strides = strides
	return tape
}

// reverse returns steps as they run when they also record what their adjoints need, and those adjoints, last first.
// spoiled holds the buffers that change between the end of steps and the start of their adjoints.
func (r *reverser) reverse(steps []step, at place, spoiled map[*ir.Buffer]bool) (forward, backward []step) {
	first := firstWriters(steps)
	for _, s := range slices.Backward(steps) {
		spoiled = withWrites(spoiled, s)
		var f, b []step
		switch s := s.(type) {
		case *Stage:
			f, b = r.reverseStage(s, at, spoiled)
		case *layerUse:
			lastUse := at.next == ir.FirstLoop && s.out.Buffer.Local && first[s.out.Buffer] == s
			f, b = r.reverseLayer(s, at, lastUse)
		case *loop:
			f, b = r.reverseLoop(s, at, spoiled)
		}
		forward, backward = append(f, forward...), append(backward, b...)
	}
	return forward, backward
}

// eachWrite visits the buffers that s writes, some of them many times.
func eachWrite(s step, visit func(*ir.Buffer)) {
	switch s := s.(type) {
	case *Stage:
		for _, a := range s.assignments {
			visit(a.Ref.Buffer)
		}
	case *layerUse:
		visit(s.out.Buffer)
	case *ir.Dense:
		visit(s.Out.Buffer)
	case *loop:
		for _, inner := range s.body {
			eachWrite(inner, visit)
		}
	}
}

func withWrites(buffers map[*ir.Buffer]bool, s step) map[*ir.Buffer]bool {
	all := map[*ir.Buffer]bool{}
	maps.Copy(all, buffers)
	eachWrite(s, func(b *ir.Buffer) { all[b] = true })
	return all
}

// firstWriters has, for each buffer that steps write, the first of them that does.
func firstWriters(steps []step) map[*ir.Buffer]step {
	first := map[*ir.Buffer]step{}
	for _, s := range slices.Backward(steps) {
		eachWrite(s, func(b *ir.Buffer) { first[b] = s })
	}
	return first
}

func (r *reverser) reverseStage(s *Stage, at place, spoiled map[*ir.Buffer]bool) (forward, backward []step) {
	recording := &Stage{assignments: slices.Clone(s.assignments), interleave: s.interleave}
	back := r.tapeSlopes(s, recording, at).adjoint(r.adjoints)

	// Find the reads that the adjoint repeats and that will by then give something else.
	var graphs ir.Rewriter
	for i, a := range back.assignments {
		back.assignments[i].Value = graphs.Copy(a.Value)
	}
	var reads [2][]*ir.Expr
	for _, e := range graphs.Nodes {
		if spoiled[e.Ref.Buffer] {
			reads[e.Type] = append(reads[e.Type], e)
		}
	}
	taped := map[*ir.Expr]*ir.Expr{}
	for t, reads := range reads {
		if len(reads) == 0 {
			continue
		}
		tape := r.tape(ir.Type(t), len(reads), at)
		for i, e := range reads {
			recording.assign(tape.Row(i), e)
			taped[e] = ir.Read(tape.Row(i))
		}
	}
	fromTape := ir.Rewriter{Replace: func(e *ir.Expr) *ir.Expr { return taped[e] }}
	for i, a := range back.assignments {
		back.assignments[i].Value = fromTape.Copy(a.Value)
	}
	return []step{recording}, []step{back}
}

// tapeSlopes has recording keep the slope of an activation that states it, such as tanh, so that the adjoint need not evaluate the
// activation again. It returns s with those slopes read from the tape.
func (r *reverser) tapeSlopes(s, recording *Stage, at place) *Stage {
	taped := &Stage{assignments: slices.Clone(s.assignments), interleave: s.interleave}
	for i, a := range s.assignments {
		if y := *a.Value; s.interleave && y.Op == ir.Derive && y.Args[0].Op == ir.Stop && r.adjoints[a.Ref.Buffer] != nil {
			slope := r.tape(ir.Float, 1, at).Ref
			recording.assign(slope, y.Args[2])
			y.Args[2] = ir.Read(slope)
			taped.assignments[i].Value = &y
		}
	}
	return taped
}

// reverseLayer clears the adjoint of the output, unless this is its last use.
func (r *reverser) reverseLayer(use *layerUse, at place, lastUse bool) (forward, backward []step) {
	if r.adjoints[use.out.Buffer] == nil {
		return []step{use}, nil
	}
	f, b := Body{next: at.next, steps: []step{use}}, Body{next: at.next}
	dOut := r.adjointOf(use.out)
	if r.gradients[use.layer.matrix.Buffer] != nil {
		s := r.builder.samples(use.layer, at.within, r.chunks)
		r.samples = append(r.samples, s)
		f.Copy(s.in.Slice(0, use.in.Len), use.in)
		f.Fill(s.in.At(use.in.Len), 1)
		b.Copy(s.dOut, dOut)
	}
	if r.adjoints[use.in.Buffer] != nil {
		b.steps = append(b.steps, use.layer.backward(r.adjointOf(use.in), dOut))
	}
	if !lastUse {
		b.Fill(dOut, 0)
	}
	return f.steps, b.steps
}

func (r *reverser) reverseLoop(l *loop, at place, spoiled map[*ir.Buffer]bool) (forward, backward []step) {
	if l.while.Buffer != nil {
		panic("program: cannot differentiate a loop that stops early")
	}
	inner := at
	inner.within[l.counter], inner.next = l.count, l.counter+1
	f, b := *l, *l
	b.reverse = !l.reverse
	if l.carry == nil {
		f.body, b.body = r.reverse(l.body, inner, spoiled)
		return []step{&f}, []step{&b}
	}

	// Going forward, save what each pass starts from. Going back, restore it and repeat the pass with a tape that serves for
	// that pass alone. Afterwards put back the results that this has overwritten.
	save, restore := r.checkpoint(l.carry, inner)
	keep, putBack := r.checkpoint(l.carry, place{next: at.next, taped: at.next})
	inner.taped = inner.next
	again, back := r.reverse(l.body, inner, nil)
	f.body, b.body = slices.Concat(save, l.body), slices.Concat(restore, again, back)
	return []step{&f}, slices.Concat(keep, []step{&b}, putBack)
}

func (r *reverser) checkpoint(views []View, at place) (save, restore []step) {
	s, b := Body{next: at.next}, Body{next: at.next}
	for _, v := range views {
		tape := r.tape(v.Buffer.Type, v.Len, at)
		s.Copy(tape, v)
		b.Copy(v, tape)
	}
	return s.steps, b.steps
}
