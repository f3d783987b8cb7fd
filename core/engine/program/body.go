package program

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
)

// step is a *Stage, a *loop, a *layerUse, an *ir.Dense or an *ir.Call. Unlike an ir.Step it can still be differentiated.
type step any

type loop struct {
	counter Counter
	count   int
	reverse bool
	while   ir.Ref
	usual   float64
	carry   []View // not nil if the loop is checkpointed
	body    []step
}

type layerUse struct {
	layer   Layer
	out, in View
}

// Body is the part of a kernel that is being traced.
type Body struct {
	next   Counter // of a loop that starts here
	blocks int
	steps  []step
}

func trace(next Counter, blocks int, body func(*Body)) []step {
	k := Body{next: next, blocks: blocks}
	body(&k)
	return k.steps
}

// Blocks is the most that the kernel runs on. It is 0 in an objective.
func (k *Body) Blocks() int { return k.blocks }

// Call has the host act. The program must then be loaded by package hosted, and no view may move with a loop around the call.
// It has no gradient.
func (k *Body) Call(call *ir.Call) { k.steps = append(k.steps, call) }

// Stage adds one small graph. All of its reads happen before any of its writes.
func (k *Body) Stage(assign func(*Stage)) {
	s := &Stage{}
	assign(s)
	k.steps = append(k.steps, s)
}

// Dense sets out to the layer's bias plus its weights times in.
func (k *Body) Dense(out, in View, layer Layer) {
	if in.Len != layer.In || out.Len != layer.Out || in.Buffer == out.Buffer {
		panic(fmt.Sprintf("program: a %d to %d layer cannot map %s to %s", layer.In, layer.Out, in.Buffer.Name, out.Buffer.Name))
	}
	k.steps = append(k.steps, &layerUse{layer, out, in})
}

func (k *Body) loop(l loop, body func(*Body, Counter)) {
	if k.next == ir.Counters {
		panic("program: loops nest too deep")
	}
	l.counter = k.next
	l.body = trace(k.next+1, k.blocks, func(inner *Body) { body(inner, l.counter) })
	if l.count > 0 {
		k.steps = append(k.steps, &l)
	}
}

// Loop repeats body count times. Its gradient keeps whatever each pass overwrites.
func (k *Body) Loop(count int, body func(*Body, Counter)) { k.loop(loop{count: count}, body) }

// LoopBack is Loop with the counter running from count − 1 down to 0.
func (k *Body) LoopBack(count int, body func(*Body, Counter)) {
	k.loop(loop{count: count, reverse: true}, body)
}

// LoopWhile is Loop, except that it may stop for lanes whose row live (a Bool) is false. So body must leave their results
// alone. It has no gradient.
func (k *Body) LoopWhile(count int, live View, body func(*Body, Counter)) {
	k.loop(loop{count: count, while: live.Ref}, body)
}

// Converge is LoopWhile for a loop that usually stops after far fewer passes than its limit.
func (k *Body) Converge(usual float64, limit int, live View, body func(*Body, Counter)) {
	k.loop(loop{count: limit, usual: usual, while: live.Ref}, body)
}

// If runs body for the lanes whose row needed (a Bool) is true, and perhaps for others, whose results it must leave alone.
// chance is how often a block is expected to need it. It takes no counter and has no gradient.
func (k *Body) If(needed View, chance float64, body func(*Body)) {
	k.steps = append(k.steps, &loop{counter: ir.Uncounted, count: 1, usual: chance, while: needed.Ref, body: trace(k.next, k.blocks, body)})
}

// LoopCarrying is Loop with a cheaper memory for its gradient, which keeps only carry for each pass and computes the rest
// again. So carry must hold everything that the loop reads before writing it, unless nothing from there on overwrites it, and
// every result of the loop that a pass other than the last could overwrite.
func (k *Body) LoopCarrying(count int, carry []View, body func(*Body, Counter)) {
	k.loop(loop{count: count, carry: carry}, body)
}

// mapWidth is how many rows Map treats at a time: enough to hide the latency of a polynomial, few enough for 16 registers.
const mapWidth = 4

// Map sets each row of out to f of the same row of in.
func (k *Body) Map(out, in View, f func(graph.Float) graph.Float) {
	apply := func(k *Body, out, in View) {
		k.Stage(func(s *Stage) {
			s.interleave = true
			for i, x := range in.Floats() {
				s.Set(out.At(i), f(x))
			}
		})
	}
	whole := in.Len / mapWidth * mapWidth
	if whole > 0 {
		k.Loop(whole/mapWidth, func(k *Body, i Counter) { apply(k, out.Window(i, mapWidth), in.Window(i, mapWidth)) })
	}
	if rest := in.Len - whole; rest > 0 {
		apply(k, out.Slice(whole, rest), in.Slice(whole, rest))
	}
}

// Copy sets out to in, of either type.
func (k *Body) Copy(out, in View) {
	k.rows(out.Len, func(s *Stage, row func(View) ir.Ref) { s.assign(row(out), ir.Read(row(in))) })
}

// Fill sets every row of out to value.
func (k *Body) Fill(out View, value float64) {
	k.rows(out.Len, func(s *Stage, row func(View) ir.Ref) { s.assign(row(out), ir.Constant(out.Buffer.Type, value)) })
}

// rows calls assign for each of n rows: within one stage if they are few, which lets a GPU keep them in registers.
func (k *Body) rows(n int, assign func(s *Stage, row func(View) ir.Ref)) {
	const unrolled = 16
	some := func(k *Body, count int, window func(View) View) {
		k.Stage(func(s *Stage) {
			for i := range count {
				assign(s, func(v View) ir.Ref { return window(v).At(i).Ref })
			}
		})
	}
	done := 0
	if n > unrolled {
		done = n / unrolled * unrolled
		k.Loop(n/unrolled, func(k *Body, i Counter) { some(k, unrolled, func(v View) View { return v.Window(i, unrolled) }) })
	}
	for _, count := range []int{(n - done) &^ 3, (n - done) & 3} { // a processor transposes four rows at a time
		if count > 0 {
			some(k, count, func(v View) View { return v.Slice(done, count) })
			done += count
		}
	}
}

// Stage is a set of assignments that happen at once.
type Stage struct {
	assignments []ir.Assignment
	interleave  bool
	assigned    map[ir.Ref]bool // has the Refs of the first so many assignments
	indexed     int
}

func (s *Stage) assign(ref ir.Ref, value *ir.Expr) {
	if s.mayHave(ref) {
		s.assignments = slices.DeleteFunc(s.assignments, func(a ir.Assignment) bool { return a.Ref == ref && a.Index == nil })
		s.indexed = min(s.indexed, len(s.assignments))
	}
	s.assignments = append(s.assignments, ir.Assignment{Ref: ref, Value: value})
}

// mayHave spares a wide stage, such as an image's, from a search for each of its assignments.
func (s *Stage) mayHave(ref ir.Ref) bool {
	const narrow = 64
	if len(s.assignments) < narrow {
		return true
	}
	if s.assigned == nil {
		s.assigned = map[ir.Ref]bool{}
	}
	for ; s.indexed < len(s.assignments); s.indexed++ {
		s.assigned[s.assignments[s.indexed].Ref] = true
	}
	return s.assigned[ref]
}

// Set writes values to the rows of v, one each.
func (s *Stage) Set(v View, values ...graph.Float) {
	if len(values) != v.Len {
		panic(fmt.Sprintf("program: %d values for %d rows of %s", len(values), v.Len, v.Buffer.Name))
	}
	for i, x := range values {
		s.assign(v.Row(i), floatExpr(x))
	}
}

// SetUint writes u to the first row of v.
func (s *Stage) SetUint(v View, u graph.Uint) { s.assign(v.Ref, uintExpr(u)) }

// SetBool writes p to the first row of v, a Uint.
func (s *Stage) SetBool(v View, p graph.Bool) { s.SetUint(v, graph.Uint(p)) }

// Share writes values, which are the same in every lane, to the words of a shared buffer of at most a block. Its kernel has one block.
func (s *Stage) Share(v View, values ...graph.Float) {
	var word graph.Float
	for i, x := range values {
		word = graph.Where(LaneNumber().Equal(graph.ConstUint(uint32(i))), x, word)
	}
	s.Set(v.Spread(), word)
}
