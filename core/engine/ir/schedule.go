package ir

import "slices"

// Assignment writes Value to Ref, or Index words after it if Index is not nil. Index never exceeds Limit.
type Assignment struct {
	Ref   Ref
	Value *Expr
	Index *Expr
	Limit uint32
}

// Schedule turns assignments that happen at once (all reads see the words as they were before) into a stage. It merges common
// subexpressions and leaves out what no assignment needs.
//
// Ordinarily each value is finished before the next is begun, which needs few registers. With interleave the values advance
// in turn, so that a processor can overlap several short chains of dependent operations.
func Schedule(assignments []Assignment, interleave bool) *Stage {
	r := Rewriter{Replace: func(e *Expr) *Expr {
		if e.Op == Stop || e.Op == Derive {
			return e.Args[0]
		}
		return nil
	}}
	stores := make([]*Expr, len(assignments))
	chains := make([][]*Expr, len(assignments))
	for i, a := range assignments {
		start := len(r.Nodes)
		stores[i] = &Expr{Op: Store, Type: a.Value.Type, Ref: a.Ref, Args: [3]*Expr{r.Copy(a.Value)}}
		if a.Index != nil {
			stores[i].Op, stores[i].Imm, stores[i].Args[1] = Scatter, a.Limit, r.Copy(a.Index)
		}
		chains[i] = r.Nodes[start:]
	}
	order := r.Nodes
	if interleave {
		order = inTurn(chains)
	}
	return place(order, stores)
}

// inTurn takes one operation from each chain in turn. A chain may need nodes of an earlier one sooner than their turn.
func inTurn(chains [][]*Expr) []*Expr {
	var order []*Expr
	taken := map[*Expr]bool{}
	var take func(e *Expr)
	take = func(e *Expr) {
		if !taken[e] {
			taken[e] = true
			for _, arg := range e.Operands() {
				take(arg)
			}
			order = append(order, e)
		}
	}
	for more := true; more; {
		more = false
		for i := range chains {
			for len(chains[i]) > 0 {
				e := chains[i][0]
				chains[i], more = chains[i][1:], true
				if take(e); e.Op != Const {
					break
				}
			}
		}
	}
	return order
}

// place writes out order, with each store as early as its arguments and the reads that it might spoil allow.
func place(order, stores []*Expr) *Stage {
	position := make(map[*Expr]int, len(order))
	reads := map[*Buffer][]*stream{}
	for i, e := range order {
		position[e] = i
		if e.Op == Load || e.Op == Gather {
			reads[e.Ref.Buffer] = addRead(reads[e.Ref.Buffer], e)
		}
	}
	spoiled := map[*Expr]bool{}
	after := make([][]*Expr, len(order))
	for _, store := range stores {
		at := 0
		for _, arg := range store.Operands() {
			at = max(at, position[arg])
		}
		for _, s := range reads[store.Ref.Buffer] {
			for _, read := range s.overlapping(store) {
				at, spoiled[read] = max(at, position[read]), true
			}
		}
		after[at] = append(after[at], store)
	}

	stage := &Stage{}
	index := make(map[*Expr]int, len(order))
	for i, node := range order {
		for _, e := range append([]*Expr{node}, after[i]...) {
			in := Instr{Op: e.Op, Type: e.Type, Imm: e.Imm, Ref: e.Ref, Stable: e.Op == Load && !spoiled[e]}
			for j, arg := range e.Operands() {
				in.Args[j] = index[arg]
			}
			index[e] = len(stage.Code)
			stage.Code = append(stage.Code, in)
		}
	}
	return stage
}

// A stream is the reads of one buffer that differ only in their offsets. Finding them by offset keeps a wide stage from taking
// quadratic time.
type stream struct {
	all      []*Expr
	byOffset map[int][]*Expr
}

func moveAlike(a, b Ref) bool { return a.Lane == b.Lane && a.Strides == b.Strides }

func addRead(streams []*stream, read *Expr) []*stream {
	at := slices.IndexFunc(streams, func(s *stream) bool { return s.all[0].Op == read.Op && moveAlike(s.all[0].Ref, read.Ref) })
	if at < 0 {
		at, streams = len(streams), append(streams, &stream{byOffset: map[int][]*Expr{}})
	}
	s := streams[at]
	s.all, s.byOffset[read.Ref.Offset] = append(s.all, read), append(s.byOffset[read.Ref.Offset], read)
	return streams
}

// overlapping gives the reads whose words a store to the same buffer may write.
func (s *stream) overlapping(store *Expr) []*Expr {
	if first := s.all[0]; first.Op == Load && store.Op == Store && moveAlike(first.Ref, store.Ref) {
		return s.byOffset[store.Ref.Offset]
	}
	return s.all
}
