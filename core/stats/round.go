package stats

import (
	"math"
	"strconv"
)

// Round keeps so many significant digits. Going through text gives the same result on every
// processor, which logarithms do not.
func Round(v float64, digits int) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64)
	return v
}

// RoundSteps returns multiples of 1, 2 or 5 times a power of ten, from below low to high or just above
// it. There are about n to 2n of them, or one if the range is empty.
func RoundSteps(low, high float64, n int) []float64 {
	if !Finite(low) || !Finite(high) {
		return []float64{0}
	}
	rough := high/float64(n) - low/float64(n)
	if rough <= 1e-11*math.Abs(high) || rough < 1e-300 {
		return []float64{high}
	}
	text := strconv.FormatFloat(rough, 'e', 0, 64)
	step, _ := strconv.ParseFloat(string("1122255555"[text[0]-'0'])+text[1:], 64)
	var steps []float64
	for k := math.Ceil(low/step) - 1; k <= math.Ceil(high/step); k++ {
		steps = append(steps, Round(k*step, 13)+0) // adding 0 turns −0 into 0
	}
	return steps
}
