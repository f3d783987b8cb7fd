package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

const (
	// A column shows how it is written once it has fewestAbove cells, and its size by its last recentRows.
	fewestAbove = 3
	recentRows  = 20
)

// isCut reports whether a last line with no newline, which has all of its fields, stops inside the last of them.
func (r *Reader) isCut(line Line) bool {
	fields, err := r.split(line.Text)
	last := len(r.header) - 1
	column := r.header[last]
	if err != nil || len(fields) != len(r.header) || line.Text[len(line.Text)-1] == '"' || column.IsText() {
		return false
	}
	endsLines := r.options.EndsLines != nil && r.options.EndsLines(r.Table)
	if column.Len() == 0 {
		return endsLines && r.cells[last].isNumber()
	}
	text, cell := fields[last], r.cells[last]
	if !cell.isNumber() {
		return cell.text != nil || text == "-" // such as 1.5e-
	}
	var above []string
	for _, row := range r.first[:min(len(r.first), r.Rows)] {
		if len(row) == len(r.header) && r.parse([]byte(row[last]), 0).isNumber() {
			above = append(above, row[last])
		}
	}
	recent := column.Values()[max(0, column.Len()-recentRows):]
	isWhole := strings.IndexByte(text, r.mark) < 0
	if endsLines && !isFull(text, above, r.mark, recent[len(recent)-1]) {
		return true
	}
	return lacksDecimals(text, above, r.mark) || isWhole && (lacksDigits(cell.value, recent) || breaksRise(cell.value, recent))
}

// isFull reports whether a number shows that it is all there, as it is where an editor took a program's last newline away.
// It must have as many decimals as most above it or, among whole numbers, be no less than the one before.
func isFull(number string, above []string, mark byte, before float64) bool {
	has, longer, fractions := len(decimals(number, mark)), 0, false
	for _, other := range above {
		n := len(decimals(other, mark))
		if n > has {
			longer++
		}
		fractions = fractions || n > 0
	}
	if !fractions && has == 0 {
		v, _ := scanNumber([]byte(number), 0, mark)
		return math.Abs(v) >= math.Abs(before)
	}
	const ofADouble = 12 // decimals that only the shortest form of a float64 has
	return has >= ofADouble || has > 0 && 2*longer < len(above)
}

// decimals returns the digits after the mark.
func decimals(number string, mark byte) string {
	_, fraction, _ := strings.Cut(number, string(mark))
	return fraction
}

// lacksDecimals reports whether a number has fewer decimals than the program that wrote those above would have given it.
func lacksDecimals(number string, above []string, mark byte) bool {
	if len(above) < fewestAbove || strings.ContainsAny(number, "eEnN") {
		return false
	}
	fewest, most, padded := math.MaxInt, 0, false
	for _, other := range above {
		fraction := decimals(other, mark)
		fewest, most = min(fewest, len(fraction)), max(most, len(fraction))
		padded = padded || strings.HasSuffix(fraction, "0")
	}
	has := len(decimals(number, mark))
	if padded { // as by Python's 483.0, or a format of fixed width
		return has < fewest && (has == 0 || fewest == most)
	}
	const byChance = 3 // so many more zeros at the end of a number are one in a thousand
	return has+byChance < fewest
}

// lacksDigits reports whether a whole number is far below the recent ones, and would be among them with more digits.
func lacksDigits(v float64, recent []float64) bool {
	if len(recent) < fewestAbove {
		return false
	}
	low, high := math.Inf(1), 0.0
	for _, other := range recent {
		low, high = min(low, math.Abs(other)), max(high, math.Abs(other))
	}
	if v = math.Abs(v); v == 0 || 3*v > low {
		return false
	}
	for scale := 10.0; v*scale <= 1.5*high && scale < 1e20; scale *= 10 {
		if 1.5*(v+1)*scale >= low {
			return true
		}
	}
	return false
}

// breaksRise reports whether a whole number falls far below ones that only grew, and with more digits would go on from the last.
func breaksRise(v float64, recent []float64) bool {
	if len(recent) < fewestAbove || !slices.IsSortedFunc(recent, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) }) {
		return false
	}
	before, last := recent[len(recent)-2], recent[len(recent)-1]
	return lacksDigits(v, []float64{last, last, 2*last - before})
}

// fused matches a name that runs into a number.
var fused = regexp.MustCompile(`^(.*?[^\d.-])(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)$`)

// partHeader makes two lines of a header whose newline is missing, such as "r,l,t12.0,12,0.3". It returns the line's number, or 0.
func (l *Lines) partHeader() int {
	head := l.Peek(sampleLines)
	i := slices.IndexFunc(head, func(line Line) bool { return !isComment(line.Text) })
	if i < 0 {
		return 0
	}
	for _, separator := range []string{",", "\t", ";"} {
		fields := strings.Split(string(head[i].Text), separator)
		width := (len(fields) + 1) / 2
		if width < 2 || len(fields)%2 == 0 || i+1 < len(head) && strings.Count(string(head[i+1].Text), separator) != width-1 {
			continue
		}
		n := numerals{mark: '.'}
		isText := func(field string) bool { return n.parse([]byte(field), 0).text != nil }
		m := fused.FindStringSubmatch(fields[width-1])
		if m == nil || !isText(fields[0]) || !isText(m[0]) || slices.ContainsFunc(fields[width:], isText) {
			continue
		}
		at := len(strings.Join(fields[:width-1], separator)) + len(separator) + len(m[1])
		header, row := head[i], head[i]
		header.Text, header.Ended, row.Text = header.Text[:at], true, row.Text[at:]
		place := len(l.unread) - 1 - i
		l.unread = slices.Replace(l.unread, place, place+1, row, header)
		return header.Number
	}
	return 0
}
