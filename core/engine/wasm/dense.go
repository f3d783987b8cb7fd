package wasm

import "github.com/rollscope/rollscope/core/engine/ir"

const (
	// tileRows of four vectors each, with an input row and a weight, fit the 14 registers that V8 has to spare on x86.
	tileRows = 2
	unroll   = 4
)

// dense keeps a tile of sums in variables while it runs through the inputs.
func (c *compiler) dense(f *function, d *ir.Dense) {
	outRow, weightRow, inStart := c.point(f, d.Out.Ref), c.point(f, d.Weights.Ref), c.point(f, d.In.Ref)
	var startRow local
	if d.Start.Buffer != nil {
		startRow = c.point(f, d.Start.Ref)
	}
	inNow, weightNow, tile, pass := f.declare(typeI32), f.declare(typeI32), f.declare(typeI32), f.declare(typeI32)
	var sums [tileRows][quarters]local
	var weights [tileRows]local
	for row := range tileRows {
		weights[row] = f.declare(typeV128)
		for quarter := range quarters {
			sums[row][quarter] = f.declare(typeV128)
		}
	}
	input := f.declare(typeV128)
	load := func(to local, op simd, address local, offset int) {
		f.get(address)
		f.access(op, offset)
		f.set(to)
	}

	accumulate := func(rows, inputs int) {
		for k := range inputs {
			for row := range rows {
				load(weights[row], v128LoadSplat, weightNow, 4*(row*d.Weights.Stride+k*d.Column))
			}
			for quarter := range quarters {
				load(input, v128Load, inNow, 4*k*d.In.Stride+quarter*vectorBytes)
				for row := range rows {
					f.get(sums[row][quarter])
					f.get(input)
					f.get(weights[row])
					f.simd(f32x4Mul)
					f.simd(f32x4Add)
					f.set(sums[row][quarter])
				}
			}
		}
	}
	compute := func(rows int) {
		for row := range rows {
			for quarter, sum := range sums[row] {
				switch {
				case d.Start.Buffer == nil:
					c.constant(f, 0)
					f.set(sum)
				case d.Start.Lane == 0:
					load(sum, v128LoadSplat, startRow, 4*row*d.Start.Stride)
				default:
					load(sum, v128Load, startRow, 4*row*d.Start.Stride+quarter*vectorBytes)
				}
			}
		}
		f.get(inStart)
		f.set(inNow)
		f.get(weightRow)
		f.set(weightNow)
		if d.K >= unroll {
			f.count(pass, 0, d.K/unroll, 1, func() {
				accumulate(rows, unroll)
				f.advance(inNow, 4*unroll*d.In.Stride)
				f.advance(weightNow, 4*unroll*d.Column)
			})
		}
		accumulate(rows, d.K%unroll)
		for row := range rows {
			for quarter, sum := range sums[row] {
				f.get(outRow)
				f.get(sum)
				f.access(v128Store, 4*row*d.Out.Stride+quarter*vectorBytes)
			}
		}
	}

	if d.M >= tileRows {
		f.count(tile, 0, d.M/tileRows, 1, func() {
			compute(tileRows)
			f.advance(outRow, 4*tileRows*d.Out.Stride)
			f.advance(weightRow, 4*tileRows*d.Weights.Stride)
			if d.Start.Buffer != nil {
				f.advance(startRow, 4*tileRows*d.Start.Stride)
			}
		})
	}
	if rest := d.M % tileRows; rest > 0 {
		compute(rest)
	}
}
