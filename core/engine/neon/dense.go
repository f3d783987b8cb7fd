package neon

import "github.com/rollscope/rollscope/core/engine/ir"

// The registers of a dense product. The first three move down the rows a tile at a time; the next two move along a row.
const (
	outRow = firstFree + iota
	startRow
	weightRow
	inStart
	inNow
	weightNow
	tilesDone
	passesDone
)

const (
	// parts is how many vectors a block's word takes.
	parts = ir.Lanes / lanes
	// tileRows of sums leave eight of the 32 registers: for an input, and for two weights and two products, which take turns so that
	// no instruction waits for the one before.
	tileRows          = 6
	firstInput   vreg = tileRows * parts
	firstWeight       = firstInput + parts
	firstProduct      = firstWeight + 2

	// unroll is how many inputs one pass of the inner loop takes.
	unroll = 4
)

// dense keeps a tile of sums in registers while it runs through the inputs.
func (c *compiler) dense(d *ir.Dense) {
	tiles := (d.M + tileRows - 1) / tileRows
	height := (d.M + tiles - 1) / tiles

	c.point(outRow, d.Out.Ref)
	c.point(weightRow, d.Weights.Ref)
	c.point(inStart, d.In.Ref)
	if d.Start.Buffer != nil {
		c.point(startRow, d.Start.Ref)
	}
	c.count(tilesDone, 0, d.M/height, 1, func() {
		c.tile(d, height)
		c.offset(outRow, outRow, 4*height*d.Out.Stride)
		c.offset(startRow, startRow, 4*height*d.Start.Stride)
		c.offset(weightRow, weightRow, 4*height*d.Weights.Stride)
	})
	if rest := d.M % height; rest > 0 {
		c.tile(d, rest)
	}
}

// tile computes the next rows of d.
func (c *compiler) tile(d *ir.Dense, rows int) {
	for row := range rows {
		c.startSums(d, row)
	}
	c.offset(inNow, inStart, 0)
	c.offset(weightNow, weightRow, 0)
	if d.K >= unroll {
		c.count(passesDone, 0, d.K/unroll, 1, func() {
			c.accumulate(d, rows, unroll)
			c.offset(inNow, inNow, 4*unroll*d.In.Stride)
			c.offset(weightNow, weightNow, 4*unroll*d.Column)
		})
	}
	c.accumulate(d, rows, d.K%unroll)
	for row := range rows {
		c.moveRun(storeVector, vreg(row*parts), parts, outRow, 4*row*d.Out.Stride)
	}
}

func (c *compiler) startSums(d *ir.Dense, row int) {
	sums := vreg(row * parts)
	switch {
	case d.Start.Buffer == nil:
		for part := range vreg(parts) {
			c.vector(zeros, sums+part, 0, 0)
		}
	case d.Start.Lane == 0:
		c.moveRun(loadWord, firstWeight, 1, startRow, 4*row*d.Start.Stride)
		for part := range vreg(parts) {
			c.vector(dupWord, sums+part, firstWeight, 0)
		}
	default:
		c.moveRun(loadVector, sums, parts, startRow, 4*row*d.Start.Stride)
	}
}

// accumulate adds so many inputs to each sum. A product and a sum are separate instructions, since fmla would round only once.
func (c *compiler) accumulate(d *ir.Dense, rows, inputs int) {
	for k := range inputs {
		c.moveRun(loadVector, firstInput, parts, inNow, 4*k*d.In.Stride)
		for row := range rows {
			weight := firstWeight + vreg(row%2)
			c.moveRun(loadWord, weight, 1, weightNow, 4*(row*d.Weights.Stride+k*d.Column))
			for part := vreg(0); part < parts; part += 2 {
				sum := vreg(row*parts) + part
				c.vector(fmulWord, firstProduct, firstInput+part, weight)
				c.vector(fmulWord, firstProduct+1, firstInput+part+1, weight)
				c.vector(fadd, sum, sum, firstProduct)
				c.vector(fadd, sum+1, sum+1, firstProduct+1)
			}
		}
	}
}

// moveRun loads or stores count registers in a row, from offset bytes after base. Out of an instruction's reach it spoils addressTemp.
func (c *compiler) moveRun(op access, first vreg, count int, base gpr, offset int) {
	if op.window(offset+(count-1)*op.size) != 0 {
		within := offset & 0xfff &^ (op.size - 1)
		c.offset(addressTemp, base, offset-within)
		base, offset = addressTemp, within
	}
	for i := range count {
		c.memory(op, uint8(first)+uint8(i), base, offset+i*op.size)
	}
}
