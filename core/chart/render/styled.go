package render

import (
	"github.com/rollscope/rollscope/core/chart/mathtext"
)

// A character of mathematics carries its style in the number of its plane, among those that Unicode leaves unassigned.
// Text then stays a string, which is measured, wrapped and shortened character by character.
const (
	firstStyledPlane = 4
	styledPlanes     = 6 // upright and italic, in three scripts
)

const (
	scriptSize = 0.72 // of the text's
	slant      = 0.21 // how far italics lean for their height: 12°
)

// A style is how a character is set.
type style struct {
	italic bool
	script mathtext.Script
}

// size is the share of the text's size that the style has.
func (s style) size() float64 {
	if s.script == mathtext.Base {
		return 1
	}
	return scriptSize
}

// drop is how far below the baseline the style lies, as a share of the text's size.
func (s style) drop() float64 {
	return [...]float64{mathtext.Sub: 0.2, mathtext.Super: -0.36}[s.script]
}

// on returns a character in the style. It must be below 2¹⁶, unless the style is plain.
func (s style) on(r rune) rune {
	if s == (style{}) {
		return r
	}
	plane := firstStyledPlane + 2*rune(s.script)
	if s.italic {
		plane++
	}
	return plane<<16 | r
}

func unstyled(r rune) (rune, style) {
	plane := r>>16 - firstStyledPlane
	if plane < 0 || plane >= styledPlanes {
		return r, style{}
	}
	return r & 0xFFFF, style{plane%2 == 1, mathtext.Script(plane / 2)}
}

// A piece is a stretch of a text in one style.
type piece struct {
	style
	content string // with no styles left in it
}

func piecesOf(content string) (pieces []piece) {
	for _, r := range content {
		r, s := unstyled(r)
		if len(pieces) == 0 || pieces[len(pieces)-1].style != s {
			pieces = append(pieces, piece{style: s})
		}
		pieces[len(pieces)-1].content += string(r)
	}
	return pieces
}
