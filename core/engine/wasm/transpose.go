package wasm

import "github.com/rollscope/rollscope/core/engine/flat"

// transpose writes a stage that transposes.
func (w *stageWriter) transpose() {
	var rows, pairs [flat.Square]local
	for i := range rows {
		rows[i], pairs[i] = w.declare(typeV128), w.declare(typeV128)
	}
	for code := w.instructions; len(code) > 0; code = code[2*flat.Square:] {
		for i, row := range rows {
			w.load(&code[2*i])
			w.set(row)
		}
		for i, pair := range pairs {
			first := byte(i % 2 * 2)
			w.shuffle(rows[i&2], rows[i&2+1], first, first+4, first+1, first+5)
			w.set(pair)
		}
		for lane := range vectorLanes {
			offset, first := w.laneAddress(&code[1], lane), byte(lane%2*2)
			w.shuffle(pairs[lane/2], pairs[lane/2+2], first, first+1, first+4, first+5)
			w.access(v128Store, offset)
		}
	}
}

// shuffle pushes a choice among the eight words of two vectors.
func (f *function) shuffle(a, b local, words ...byte) {
	f.get(a)
	f.get(b)
	f.simd(i8x16Shuffle)
	for _, word := range words {
		f.op(4*word, 4*word+1, 4*word+2, 4*word+3)
	}
}
