package render

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-fonts/liberation/liberationserifregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/rollscope/rollscope/core/chart/mathtext"
	"github.com/rollscope/rollscope/core/format/plain"
)

// unitsPerEm is that of both fonts. Asking for glyphs of so many 64ths of a pixel gives their own integers.
const unitsPerEm = 2048

// A typeface measures and fits the texts of one figure. Its fonts have the widths of Arial and of Times.
type typeface struct {
	name, families string
	file           []byte
	glyphs         *sfnt.Font
	buffer         sfnt.Buffer
	// borrows is set where the viewer supplies the glyphs that the font lacks.
	borrows bool
	lacked  []rune
	cut     []string
}

func newTypeface(serif, borrows bool) *typeface {
	f := &typeface{name: "LiberationSans", families: "Arial, 'Liberation Sans', Helvetica, sans-serif", file: liberationsansregular.TTF, borrows: borrows}
	if serif {
		f.name = "LiberationSerif"
		f.families = "'Times New Roman', 'Liberation Serif', Times, serif"
		f.file = liberationserifregular.TTF
	}
	f.glyphs, _ = sfnt.Parse(f.file) // it is embedded
	return f
}

// glyph returns 0 for a character that cannot be set. The font has Hebrew letters, but they would run the wrong way.
func (f *typeface) glyph(r rune) sfnt.GlyphIndex {
	if r > 0xFFFF || unicode.Is(unicode.Hebrew, r) {
		return 0
	}
	index, _ := f.glyphs.GlyphIndex(&f.buffer, r)
	return index
}

// advance is a character's width in ems. A borrowed glyph is taken to be square, as those of East Asia are.
func (f *typeface) advance(r rune) float64 {
	r, style := unstyled(r)
	index := f.glyph(r)
	if index == 0 {
		return style.size()
	}
	width, _ := f.glyphs.GlyphAdvance(&f.buffer, index, fixed.Int26_6(unitsPerEm), font.HintingNone)
	return float64(style.size() * float64(width) / unitsPerEm)
}

func (f *typeface) width(content string, size float64) (width float64) {
	for _, r := range content {
		width += f.advance(r)
	}
	return width * size
}

func (f *typeface) widest(lines []string, size float64) (width float64) {
	for _, line := range lines {
		width = max(width, f.width(line, size))
	}
	return width
}

// spell returns a user's text as one line that can be drawn, with its mathematics in styled characters.
func (f *typeface) spell(given string) string {
	var spelt strings.Builder
	for _, span := range mathtext.Parse(plain.Line(given)) {
		for _, r := range span.Text {
			switch _, clashes := unstyled(r); {
			case r <= 0xFFFF && (f.borrows || f.glyph(r) != 0):
				spelt.WriteRune(style{span.Italic, span.Script}.on(r))
			case f.borrows && clashes == style{}:
				spelt.WriteRune(r)
			default:
				spelt.WriteString(plain.Code(r))
				if !slices.Contains(f.lacked, r) {
					f.lacked = append(f.lacked, r)
				}
			}
		}
	}
	return spelt.String()
}

// wrap spells a text and breaks it into at most so many lines. If they cannot hold it, the last keeps its end, after an ellipsis.
func (f *typeface) wrap(given string, size, width float64, most int) (lines []string) {
	rest := []rune(f.spell(given))
	for len(rest) > 0 {
		n := f.fitting(rest, size, width)
		if n < len(rest) && len(lines) == most-1 {
			if !slices.Contains(f.cut, given) {
				f.cut = append(f.cut, given)
			}
			return append(lines, f.elide(rest, size, width))
		}
		if n < len(rest) {
			n = breakBefore(rest, n)
		}
		lines = append(lines, strings.TrimSpace(string(rest[:n])))
		rest = []rune(strings.TrimSpace(string(rest[n:])))
	}
	return lines
}

// breakBefore returns the best place for a line to end, at n or not long before: between the two sides of a comparison, or after a word.
func breakBefore(content []rune, n int) int {
	if at := slices.Index(content[:n], '>'); at > n/3 && content[at-1] == ' ' {
		return at
	}
	for at := n; at > n/2; at-- {
		if content[at] == ' ' || strings.ContainsRune("/_,-", content[at-1]) {
			return at
		}
	}
	return n
}

// fitting returns how many characters fit the width, and at least 1.
func (f *typeface) fitting(content []rune, size, width float64) int {
	used := 0.0
	for i, r := range content {
		used += f.advance(r)
		if snap(used*size) > snap(width) {
			return max(i, 1)
		}
	}
	return len(content)
}

// elide leaves out the middle, since names tend to differ at their ends.
func (f *typeface) elide(content []rune, size, width float64) string {
	half := (width - f.width("…", size)) / 2
	head, backward := f.fitting(content, size, half), slices.Clone(content)
	slices.Reverse(backward)
	return string(content[:head]) + "…" + string(content[max(head, len(content)-f.fitting(backward, size, half)):])
}

func (f *typeface) warnings() (all []string) {
	if len(f.lacked) > 0 {
		all = append(all, plain.Lacking("The font of PDF and PNG", f.lacked)+" SVG keeps the text as it is.")
	}
	if len(f.cut) > 0 {
		more := ""
		if len(f.cut) > 1 {
			more = fmt.Sprintf(", like %d more", len(f.cut)-1)
		}
		all = append(all, fmt.Sprintf("“%.60s” is shortened to fit%s. Choose a shorter text, a smaller font or fewer columns.", plain.Line(f.cut[0]), more))
	}
	return all
}
