package ir

import "hash/maphash"

// Rewriter copies graphs, merging equal nodes. It is most of the cost of tracing a gradient, so it knows nodes by their
// places in Nodes: a map with a whole Expr for its key takes twice as long.
type Rewriter struct {
	// Replace, if not nil, may give a node to stand for e. It sees e before e's arguments.
	Replace func(e *Expr) *Expr
	// Nodes holds each distinct node of the copies, after its arguments.
	Nodes []*Expr

	copies   map[*Expr]int32
	distinct map[uint64]int32 // by hash; a node whose hash is taken has the next free one
	spare    []Expr
}

var refSeed = maphash.MakeSeed()

// Copy returns the copy of e.
func (r *Rewriter) Copy(e *Expr) *Expr {
	if r.copies == nil {
		r.copies, r.distinct = map[*Expr]int32{}, map[uint64]int32{}
	}
	at := r.place(e)
	return r.Nodes[at]
}

func (r *Rewriter) place(e *Expr) int32 {
	at, ok := r.copies[e]
	if ok {
		return at
	}
	var other *Expr
	if r.Replace != nil {
		other = r.Replace(e)
	}
	if other != nil {
		at = r.place(other)
	} else {
		at = r.merge(e)
	}
	r.copies[e] = at
	return at
}

// merge copies e's arguments, and finds or adds the node that applies e's operation to them.
func (r *Rewriter) merge(e *Expr) int32 {
	node, hash := *e, uint64(e.Op)<<32|uint64(e.Imm)
	for i, arg := range e.Operands() {
		at := r.place(arg)
		node.Args[i], hash = r.Nodes[at], hash*0x9e3779b97f4a7c15+uint64(at)
	}
	if e.Ref.Buffer != nil {
		hash += maphash.Comparable(refSeed, e.Ref)
	}
	for ; ; hash++ {
		at, taken := r.distinct[hash]
		if !taken {
			break
		}
		if *r.Nodes[at] == node {
			return at
		}
	}
	if len(r.spare) == 0 {
		r.spare = make([]Expr, min(4+len(r.Nodes), 256))
	}
	r.spare[0], r.distinct[hash] = node, int32(len(r.Nodes))
	r.Nodes, r.spare = append(r.Nodes, &r.spare[0]), r.spare[1:]
	return int32(len(r.Nodes) - 1)
}
