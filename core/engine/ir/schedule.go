package ir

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
	var reads []*Expr
	for i, e := range order {
		position[e] = i
		if e.Op == Load || e.Op == Gather {
			reads = append(reads, e)
		}
	}
	spoiled := map[*Expr]bool{}
	after := make([][]*Expr, len(order))
	for _, store := range stores {
		at := 0
		for _, arg := range store.Operands() {
			at = max(at, position[arg])
		}
		for _, read := range reads {
			if mayOverlap(read, store) {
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

func mayOverlap(read, store *Expr) bool {
	a, b := read.Ref, store.Ref
	if a.Buffer != b.Buffer {
		return false
	}
	inStep := read.Op == Load && store.Op == Store && a.Lane == b.Lane && a.Strides == b.Strides
	return !inStep || a.Offset == b.Offset
}
