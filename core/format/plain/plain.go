// Package plain keeps users' text as mere text in the files that Rollscope writes.
package plain

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Line returns the text as one line of valid UTF-8, with its accents composed. Control characters become spaces.
// What is invisible, such as an order to write from right to left, is left out.
func Line(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Noncharacter_Code_Point):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// Visible returns the text with nothing that could steer a terminal or reorder what is shown. Line breaks and tabs become
// spaces, and other control characters their [Code].
func Visible(text string) string { return visible(text, steers) }

func visible(text string, replaced func(rune) bool) string {
	if !strings.ContainsFunc(text, replaced) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !replaced(r):
			out.WriteRune(r)
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		default:
			out.WriteString(Code(r))
		}
	}
	return out.String()
}

func steers(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Code stands in for a character that cannot be set, so that names which differ stay different.
func Code(r rune) string { return fmt.Sprintf("[%04X]", r) }

// Lacking warns that Code stands in for some characters.
func Lacking(subject string, characters []rune) string {
	listed := string(characters[:min(len(characters), 12)])
	if len(characters) > 12 {
		listed += "…"
	}
	return fmt.Sprintf("%s lacks “%s”, so code points such as %s stand in. Choose another name to avoid that.", subject, listed, Code(characters[0]))
}

// Cell returns the text as [Visible] does, but for tabs and line breaks, and keeps a spreadsheet from taking it for a formula.
func Cell(text string) string {
	text = visible(text, func(r rune) bool { return steers(r) && r != '\t' && r != '\n' })
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\n") == 0 {
		return "'" + text
	}
	return text
}
