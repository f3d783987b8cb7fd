package table

import (
	"bytes"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var powersOfTen, powersOfFive = func() (ten [23]float64, five [28]uint64) {
	for i := range ten {
		ten[i] = math.Pow10(i)
	}
	five[0] = 1
	for i := 1; i < len(five); i++ {
		five[i] = 5 * five[i-1]
	}
	return ten, five
}()

// ScanNumber reads a plain number with a decimal point that starts at text[i]. It returns where that ends, or i if there is none.
func ScanNumber(text []byte, i int) (v float64, end int) { return scanNumber(text, i, '.') }

// scanNumber reads a plain decimal number that starts at text[i], and returns where it ends, or i
// if there is none. Nearly every cell of a log is one, and finding its end and its value in one
// pass is three times as fast as splitting the line for strconv.ParseFloat. The value is the same.
func scanNumber(text []byte, i int, mark byte) (v float64, end int) {
	start := i
	negative := i < len(text) && text[i] == '-'
	if negative {
		i++
	}
	var mantissa uint64
	first, exponent := i, 0
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	digits := i - first
	if i < len(text) && text[i] == mark {
		i++
		fraction := i
		// Up to eight digits at a time, joined in pairs and then fours. Loops are dear in WebAssembly.
		n := 8
		for ; n == 8 && i+8 <= len(text); i += n {
			word := wordAt(text, i) ^ 0x3030303030303030
			n = bits.TrailingZeros64((word|(word+0x7676767676767676))&0x8080808080808080) / 8 // bytes before one over 9
			word <<= uint(64 - 8*n)
			word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
			word = (word*100 + word>>16) & 0x0000ffff0000ffff
			mantissa = mantissa*(powersOfFive[n]<<uint(n)) + (word*10000+word>>32)&0xffffffff
		}
		for ; n == 8 && i < len(text) && text[i]-'0' < 10; i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		exponent = fraction - i
		digits -= exponent
	}
	if digits == 0 {
		return 0, start
	}
	for j := first; digits > 19 && j < i && (text[j] == '0' || text[j] == mark); j++ {
		if text[j] == '0' {
			digits-- // leading zeros cannot overflow the mantissa
		}
	}
	if i < len(text) && text[i]|0x20 == 'e' {
		power, after := scanExponent(text, i+1)
		if after == i+1 {
			return 0, start
		}
		exponent, i = exponent+power, after
	}

	switch {
	case digits <= 19 && exponent == 0:
		v = float64(mantissa)
	case digits <= 19 && mantissa < 1<<53 && exponent < 0 && -exponent < len(powersOfTen):
		v = float64(int64(mantissa)) / powersOfTen[-exponent] // both are exact, so one rounding is made
	case digits <= 19 && mantissa > 0 && exponent < 0 && -exponent < len(powersOfFive):
		v = divideExactly(mantissa, -exponent)
	default:
		// The only possible error is one of range, for which the infinite result is right.
		v, _ = strconv.ParseFloat(strings.Replace(string(text[first:i]), ",", ".", 1), 64)
	}
	if negative {
		v = -v
	}
	return v, i
}

func scanExponent(text []byte, start int) (power, end int) {
	i, sign := start, 1
	if i < len(text) && (text[i] == '-' || text[i] == '+') {
		if text[i] == '-' {
			sign = -1
		}
		i++
	}
	first := i
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		power = min(power*10+int(text[i]-'0'), 1e6)
	}
	if i == first {
		return 0, start
	}
	return sign * power, i
}

// divideExactly returns m / 10ᵏ correctly rounded, as m / 5ᵏ in 128-bit integers times 2⁻ᵏ.
func divideExactly(m uint64, k int) float64 {
	mShift, dShift := bits.LeadingZeros64(m), bits.LeadingZeros64(powersOfFive[k])
	m <<= mShift
	quotient, remainder := bits.Div64(m>>2, m<<62, powersOfFive[k]<<dShift)
	if remainder != 0 {
		quotient |= 1 // far below the last bit kept; it only breaks a false tie
	}
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+dShift-mShift-62-k)<<52)
}

// cell is one field of a line. It is a number, or text, or with neither it is missing.
type cell struct {
	value float64 // NaN unless it is a number
	text  []byte
	nan   bool // it says NaN, and is not just missing
}

func (c cell) isNumber() bool { return !math.IsNaN(c.value) }

var words = map[string]float64{
	"nan": math.NaN(), "-nan": math.NaN(), "nan(ind)": math.NaN(), "-nan(ind)": math.NaN(), "na": math.NaN(), "n/a": math.NaN(), "#n/a": math.NaN(), "<na>": math.NaN(),
	"null": math.NaN(), "none": math.NaN(), "-": math.NaN(), "--": math.NaN(),
	"inf": math.Inf(1), "+inf": math.Inf(1), "infinity": math.Inf(1), "-inf": math.Inf(-1), "-infinity": math.Inf(-1),
	"true": 1, "false": 0,
}

var (
	// wrapped matches how PyTorch and NumPy print a single number.
	wrapped = regexp.MustCompile(`^(?:(?:tensor|array|Array|np\.[a-z]+\d+)\(\[?([^,\])]+)\]?(?:, \w+=.*)?\)|\[([^,]+)\])$`)
	// twoReadings matches a number whose one mark could end the thousands or start the fraction.
	twoReadings = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`)
	grouped     = regexp.MustCompile(`^-?[1-9]\d{0,2}(?:((?:,\d{3})+|(?:[ ']\d{3})+)(\.\d+)?|((?:\.\d{3})+|(?:[ ']\d{3})+)(,\d+)?)$`)
	typography  = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
	ungroup     = strings.NewReplacer(",", "", ".", "", " ", "", "'", "")
)

// numerals reads numbers as they are written in one table.
type numerals struct {
	mark    byte   // the decimal mark
	points  int    // how many cells could only be read with a decimal point
	commas  int    // and with a decimal comma
	doubt   string // the first cell with two readings whose mark is not the decimal mark
	doubtAt int    // its line
}

// parse reads any cell.
func (n *numerals) parse(text []byte, line int) cell {
	text = bytes.TrimSpace(text)
	if len(text) == 0 {
		return cell{value: math.NaN()}
	}
	if v, end := scanNumber(text, 0, n.mark); end == len(text) {
		return cell{value: v}
	}
	if len(text) <= len("-infinity") {
		var lower [len("-infinity")]byte
		for i, b := range text {
			lower[i] = b | 0x20
		}
		if v, ok := words[string(lower[:len(text)])]; ok {
			return cell{value: v, nan: bytes.Contains(lower[:len(text)], []byte("nan"))}
		}
	}
	if last := text[len(text)-1]; len(text) < 100 && (last == ')' || last == ']') {
		if m := wrapped.FindSubmatch(text); m != nil {
			if inner := n.parse(slices.Concat(m[1], m[2]), line); inner.text == nil {
				return inner
			}
		}
	}
	if len(text) < 40 && text[0]|0x20-'a' >= 26 {
		if v, ok := n.formatted(string(text), line); ok {
			return cell{value: v}
		}
	}
	return cell{value: math.NaN(), text: text}
}

// formatted reads a number as a spreadsheet may show it, and counts what it proves about the decimal mark.
func (n *numerals) formatted(text string, line int) (float64, bool) {
	text, percent := strings.CutSuffix(strings.TrimPrefix(typography.Replace(text), "+"), "%")
	text = strings.TrimSpace(text)
	if twoReadings.MatchString(text) {
		if text[len(text)-4] != n.mark {
			if n.doubt == "" {
				n.doubt, n.doubtAt = text, line
			}
			text = ungroup.Replace(text)
		}
	} else if m := grouped.FindStringSubmatch(text); m != nil {
		fraction := m[2] + m[4]
		n.count(fraction)
		if fraction == "" && strings.ContainsAny(text, ".,") {
			n.count(map[bool]string{true: ".", false: ","}[m[1] != ""]) // a repeated mark is not the decimal one
		}
		text = ungroup.Replace(strings.TrimSuffix(text, fraction)) + fraction
	} else {
		v, ok := parseBare(text, percent)
		if ok {
			n.count(text)
		}
		return v, ok
	}
	return parseBare(text, percent)
}

func (n *numerals) count(text string) {
	n.points += strings.Count(text, ".")
	n.commas += strings.Count(text, ",")
}

func parseBare(text string, percent bool) (float64, bool) {
	text = strings.Replace(text, ",", ".", 1)
	if percent {
		text += "e-2"
	}
	v, end := scanNumber([]byte(text), 0, '.')
	return v, end > 0 && end == len(text)
}
