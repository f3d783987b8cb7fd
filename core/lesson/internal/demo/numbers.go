package demo

import (
	"encoding/binary"
	"encoding/json"
	"hash"
	"math"
	"strconv"
	"strings"
)

// Numbers is a list in which JSON's null stands for what is not known or not finite.
type Numbers []float32

// Narrow rounds values to Numbers.
func Narrow(values []float64) Numbers {
	numbers := make(Numbers, len(values))
	for i, x := range values {
		numbers[i] = float32(x)
	}
	return numbers
}

// Finite reports whether x is neither infinite nor NaN.
func Finite[T float32 | float64](x T) bool { return x*0 == 0 }

// MarshalJSON implements json.Marshaler.
func (n Numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if Finite(x) {
			text = strconv.AppendFloat(text, float64(x), 'g', -1, 32)
		} else {
			text = append(text, "null"...)
		}
	}
	return append(text, ']'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	var given []*float32
	err := json.Unmarshal(text, &given)
	*n = make(Numbers, len(given))
	for i, x := range given {
		(*n)[i] = float32(math.NaN())
		if x != nil {
			(*n)[i] = *x
		}
	}
	return err
}

// Span is the lowest and the highest finite number, or zeros if there is none.
func (n Numbers) Span() (low, high float32) {
	first := true
	for _, x := range n {
		switch {
		case !Finite(x):
		case first:
			low, high, first = x, x, false
		default:
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// Hash adds the bits of values to h. All NaNs count as one, since processors differ in theirs.
func Hash[T float32 | float64](h hash.Hash, values []T) {
	bytes := make([]byte, 0, 8*len(values))
	for _, value := range values {
		x := float64(value)
		if math.IsNaN(x) {
			x = math.NaN()
		}
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(x))
	}
	h.Write(bytes)
}

// Show writes a number for a sentence: to three significant digits, but with all those before the point.
func Show(x float64) string {
	if !Finite(x) {
		return "unknown"
	}
	text := strconv.FormatFloat(x+0, 'g', 3, 64) // never −0
	if size := math.Abs(x); size >= 100 && size < 1e9 {
		text = strconv.FormatFloat(x, 'f', 0, 64)
		for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
			text = text[:i] + "," + text[i:]
		}
	}
	if magnitude, negative := strings.CutPrefix(text, "-"); negative {
		return "−" + magnitude
	}
	return text
}

// Percent writes a share of 1 in whole percents.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" }
