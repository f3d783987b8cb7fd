package x86

import "github.com/rollscope/rollscope/core/engine/ir"

// The registers of a dense product. The first three move down the rows a tile at a time; the next two move along a row.
const (
	outRow     = rdx
	startRow   = rbx
	weightRow  = r8
	inStart    = r9
	inNow      = r10
	weightNow  = r11
	tilesDone  = r12
	passesDone = rcx
)

// unroll is how many inputs one pass of the inner loop takes.
const unroll = 4

// dense keeps a tile of sums in registers while it runs through the inputs. With no fused multiply-add a product and a sum
// are separate instructions, which processors with separate adders run side by side.
func (c *compiler) dense(d *ir.Dense) {
	most := 16
	if c.width == AVX2 {
		most = 6 // two registers each, and four more for the operands
	}
	tiles := (d.M + most - 1) / most
	height := (d.M + tiles - 1) / tiles

	c.point(outRow, d.Out.Ref)
	c.point(weightRow, d.Weights.Ref)
	c.point(inStart, d.In.Ref)
	if d.Start.Buffer != nil {
		c.point(startRow, d.Start.Ref)
	}
	c.count(direct(tilesDone), 0, d.M/height, 1, func() {
		c.tile(d, height)
		c.add(direct(outRow), 4*height*d.Out.Stride)
		c.add(direct(startRow), 4*height*d.Start.Stride)
		c.add(direct(weightRow), 4*height*d.Weights.Stride)
	})
	if rest := d.M % height; rest > 0 {
		c.tile(d, rest)
	}
}

// tile computes the next rows of d.
func (c *compiler) tile(d *ir.Dense, rows int) {
	parts, partBytes := ir.Lanes/c.width.lanes(), 4*c.width.lanes()
	eachSum := func(f func(sum vreg, row, part int)) {
		for i := range rows * parts {
			f(vreg(i), i/parts, i%parts)
		}
	}
	input, weight, product := vreg(rows*parts), vreg(rows*parts+parts), vreg(rows*parts+parts+1)
	accumulate := func(inputs int) {
		for k := range inputs {
			for part := range parts {
				c.fetch(input+vreg(part), at(inNow, 4*k*d.In.Stride+part*partBytes))
			}
			eachSum(func(sum vreg, row, part int) {
				w := at(weightNow, 4*(row*d.Weights.Stride+k*d.Column))
				w.broadcast = true
				if c.width == AVX2 {
					if part == 0 {
						c.fetch(weight, w)
					}
					w = direct(weight)
				}
				c.vector(vmulps, product, input+vreg(part), w)
				c.vector(vaddps, sum, sum, direct(product))
			})
		}
	}

	eachSum(func(sum vreg, row, part int) {
		if d.Start.Buffer == nil {
			c.vector(vxorps, sum, sum, direct(sum))
			return
		}
		start := at(startRow, 4*row*d.Start.Stride+part*partBytes*d.Start.Lane)
		start.broadcast = d.Start.Lane == 0
		c.fetch(sum, start)
	})
	if !d.Out.Buffer.Local { // another core may have read the last results, and the stores would each wait for it in turn
		for row := range rows {
			c.prefetchToWrite(at(outRow, 4*row*d.Out.Stride))
		}
	}
	c.scalar(load64, inNow, direct(inStart))
	c.scalar(load64, weightNow, direct(weightRow))
	if d.K >= unroll {
		c.count(direct(passesDone), 0, d.K/unroll, 1, func() {
			accumulate(unroll)
			c.add(direct(inNow), 4*unroll*d.In.Stride)
			c.add(direct(weightNow), 4*unroll*d.Column)
		})
	}
	accumulate(d.K % unroll)
	eachSum(func(sum vreg, row, part int) { c.vector(vstore, sum, 0, at(outRow, 4*row*d.Out.Stride+part*partBytes)) })
}
