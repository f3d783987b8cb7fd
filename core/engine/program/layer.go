package program

import "github.com/rollscope/rollscope/core/engine/ir"

// Layer is a dense layer's place in a shared buffer of parameters.
//
// It is stored as one matrix with a row for each input, then a row of biases. Rows are padded to whole blocks, and the matrix
// to whole tiles of rows, so that the gradient is a product of the same kind as the layer. Padding stays zero.
type Layer struct {
	In, Out int
	matrix  ir.Ref
}

// LayerWords is how many words a layer takes.
func LayerWords(in, out int) int {
	l := Layer{In: in, Out: out}
	tiles, height := l.tiles()
	return tiles * height * l.pitch()
}

// NewLayer is the layer stored at the start of a shared view.
func NewLayer(parameters View, in, out int) Layer {
	return Layer{In: in, Out: out, matrix: parameters.Slice(0, LayerWords(in, out)).Ref}
}

// Weight is the word of the buffer that joins an input to an output.
func (l Layer) Weight(out, in int) int { return l.matrix.Offset + in*l.pitch() + out }

// Bias is the word of the buffer that holds an output's bias.
func (l Layer) Bias(out int) int { return l.Weight(out, l.In) }

// pitch is the distance between rows.
func (l Layer) pitch() int { return padded(l.Out) }

// padded is the room for a row of a matrix. An odd number of blocks keeps a long column from crowding into a few sets of the cache.
func padded(words int) int {
	blocks := ir.Blocks(words)
	if blocks >= 8 {
		blocks |= 1
	}
	return blocks * ir.Lanes
}

// tiles divides the rows among the cells that compute their gradient.
func (l Layer) tiles() (tiles, height int) {
	const most = 12
	tiles = (l.In + most) / most
	return tiles, (l.In + tiles) / tiles
}

func (l Layer) forward(out, in View) *ir.Dense {
	return &ir.Dense{
		M: l.Out, K: l.In, Out: out.Rows, In: in.Rows,
		Start:   ir.Rows{Ref: l.matrix.Plus(l.In * l.pitch()), Stride: 1},
		Weights: ir.Rows{Ref: l.matrix, Stride: 1}, Column: l.pitch(),
	}
}

// backward adds to the adjoint of the input.
func (l Layer) backward(dIn, dOut View) *ir.Dense {
	return &ir.Dense{
		M: l.In, K: l.Out, Out: dIn.Rows, In: dOut.Rows, Start: dIn.Rows,
		Weights: ir.Rows{Ref: l.matrix, Stride: l.pitch()}, Column: 1,
	}
}

// samples records, for one use of a layer, its input and its output's adjoint in every lane and every pass of the loops around
// it. The weights' gradient is then one product, summed over the samples in order.
type samples struct {
	layer Layer
	count int
	in    View // with a row of ones for the bias
	dOut  View // [sample][output]
}

// samples lays the inputs out as [row][sample], which needs no transposing, unless there are several chunks. Threads would then
// fetch the ends of each other's rows.
func (b *Builder) samples(l Layer, within bounds, chunks int) samples {
	s := samples{layer: l, count: ir.Lanes}
	in, dOut := ir.Rows{Ref: ir.Ref{Lane: 1}}, ir.Rows{Ref: ir.Ref{Lane: l.pitch()}, Stride: 1}
	if chunks > 1 {
		in.Lane, in.Stride = padded(l.In+1), 1
	}
	for counter := ir.Counters - 1; counter >= 0; counter-- {
		if within[counter] > 1 {
			in.Strides[counter], dOut.Strides[counter] = s.count*in.Lane, s.count*dOut.Lane
			s.count *= within[counter]
		}
	}
	words := s.count * in.Lane
	if tiles, height := l.tiles(); chunks == 1 {
		in.Stride, words = padded(s.count), tiles*height*padded(s.count)
	}
	in.Buffer, dOut.Buffer = b.buffer("layer inputs", ir.Float, words, false), b.buffer("layer adjoints", ir.Float, s.count*dOut.Lane, false)
	s.in, s.dOut = View{in, l.In + 1}, View{dOut, l.Out}
	return s
}

// weightGradient writes, or adds, the layer's part of each chunk's gradient. Its lanes are the layer's outputs.
func (b *Builder) weightGradient(s samples, gradient *ir.Buffer, chunks int, add bool) *ir.Kernel {
	pitch := s.layer.pitch()
	d := &ir.Dense{
		M: s.layer.In + 1, K: s.count / chunks,
		Out:     ir.Rows{Ref: ir.Ref{Buffer: gradient, Offset: s.layer.matrix.Offset, Lane: 1}, Stride: pitch},
		In:      ir.Rows{Ref: ir.Ref{Buffer: s.dOut.Buffer, Lane: 1}, Stride: pitch},
		Weights: ir.Rows{Ref: ir.Ref{Buffer: s.in.Buffer}, Stride: s.in.Stride}, Column: s.in.Lane,
	}
	var grid bounds
	outputs := ir.BlockCounter
	if chunks > 1 { // the chunks are the blocks, so that a thread is given the samples that it has just recorded
		grid[ir.BlockCounter], outputs = chunks, ir.CopyCounter
		d.Out.Strides[ir.BlockCounter] = s.layer.matrix.Buffer.Words
		d.In.Strides[ir.BlockCounter], d.Weights.Strides[ir.BlockCounter] = d.K*pitch, d.K*d.Column
	} else {
		grid[ir.CopyCounter], d.M = s.layer.tiles()
		d.Out.Strides[ir.CopyCounter], d.Weights.Strides[ir.CopyCounter] = d.M*pitch, d.M*s.in.Stride
	}
	grid[outputs], d.Out.Strides[outputs], d.In.Strides[outputs] = ir.Blocks(s.layer.Out), ir.Lanes, ir.Lanes
	if add {
		d.Start = d.Out
	}
	return b.kernel("weight gradient", grid[ir.BlockCounter], grid[ir.CopyCounter], []step{d})
}
