package emit

import (
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// A thread keeps a tile of the product in registers. At the largest, three loads feed 64 operations.
const (
	maxTileRows  = 8
	maxTileLanes = 4
)

// product writes one Dense. Each thread takes tiles of rows × lanes sums and adds the K terms to each, from the left.
type product struct {
	*writer
	*ir.Dense
	tileRows, tileLanes int
	chunk               int // terms in one pass of the inner loop
	vectors             int // declared so far
}

func (w *writer) dense(d *ir.Dense) {
	p := product{writer: w, Dense: d}
	p.chooseTile()
	across := w.lanes / p.tileLanes
	w.block("", func() {
		w.placeLanes(p.tileLanes)
		w.line("#pragma unroll 1")
		w.block(fmt.Sprintf("for (int row = thread / %d * %d; row < %d && c0 < blocks; row += %d)",
			across, p.tileRows, d.M, w.threads()/across*p.tileRows), p.tile)
	})
}

// chooseTile takes the tile with which a unit issues the fewest instructions. Large tiles need fewer loads, but may leave
// threads with nothing to do.
func (p *product) chooseTile() {
	best := math.MaxInt
	for rows := min(maxTileRows, p.M); rows >= 1; rows-- {
		for lanes := maxTileLanes; lanes >= 1; lanes /= 2 {
			weightLoads := rows // for four terms
			if p.Column != 1 && (p.Weights.Stride != 1 || rows%4 != 0 || p.M%rows != 0) {
				weightLoads *= 4
			}
			rounds := ceilDiv(ceilDiv(p.M, rows)*p.lanes/lanes, min(p.threads(), unitWidth))
			if cost := rounds * (4*(2*rows*lanes+1) + weightLoads); cost < best {
				best, p.tileRows, p.tileLanes = cost, rows, lanes
			}
		}
	}
	// A pass must be long enough to pay for the loop, and to have many loads under way at once.
	p.chunk = 8
	if p.tileRows*p.tileLanes <= 4 {
		p.chunk = 16
	}
}

func sum(row, lane int) string { return fmt.Sprintf("s%d_%d", row, lane) }

// overhangs reports whether row r of the last tile lies past the product's end. It then repeats the last row, unstored.
func (p *product) overhangs(r int) bool { return p.M%p.tileRows != 0 && r >= p.M%p.tileRows }

// row finds row r of the tile.
func (p *product) row(rows ir.Rows, r int) address {
	if p.overhangs(r) {
		return p.locate(rows.Ref).along(fmt.Sprintf("min(row + %d, %d)", r, p.M-1), rows.Stride)
	}
	return p.locate(rows.Row(r)).along("row", rows.Stride)
}

// eachLane spreads a over the tile's lanes.
func (p *product) eachLane(a address) []address {
	all := make([]address, p.tileLanes)
	for lane := range all {
		all[lane] = a.plusLanes(lane)
	}
	return all
}

func (p *product) tile() {
	p.start()
	whole := p.K / p.chunk * p.chunk
	if whole > 0 {
		p.line("#pragma unroll 1")
		p.block(fmt.Sprintf("for (int k = 0; k < %d; k += %d)", whole, p.chunk), func() { p.terms(p.chunk) })
	}
	if whole < p.K {
		p.line("const int k = %d;", whole)
		p.terms(p.K - whole)
	}
	for r := range p.tileRows {
		head := ""
		if p.overhangs(r) {
			head = fmt.Sprintf("if (row + %d < %d)", r, p.M)
		}
		p.block(head, func() { p.store(p.eachLane(p.row(p.Out, r)), r) })
	}
}

func (p *product) start() {
	var starts []string
	if p.Start.Buffer != nil {
		var all []address
		for r := range p.tileRows {
			all = append(all, p.eachLane(p.row(p.Start, r))...)
		}
		starts = p.load(all)
	}
	for i := range p.tileRows * p.tileLanes {
		start := "0"
		if starts != nil {
			start = starts[i]
		}
		p.line("float %s = %s;", sum(i/p.tileLanes, i%p.tileLanes), start)
	}
}

// terms adds n terms, from the k'th on, to every sum of the tile.
func (p *product) terms(n int) {
	var all []address
	for i := range n {
		all = append(all, p.eachLane(p.locate(p.In.Row(i)).along("k", p.In.Stride))...)
		for r := range p.tileRows {
			all = append(all, p.row(p.Weights, r).along("k", p.Column).plus(i*p.Column))
		}
	}
	values := p.load(all)
	for i := range n {
		inputs := values[i*(p.tileLanes+p.tileRows):]
		for r, weight := range inputs[p.tileLanes:][:p.tileRows] {
			for lane, x := range inputs[:p.tileLanes] {
				p.line("%s += %s * %s;", sum(r, lane), weight, x)
			}
		}
	}
}
