package demo

import (
	"math"
	"testing"
)

func TestShow(t *testing.T) {
	for want, x := range map[string]float64{
		"0": math.Copysign(0, -1), "3.14": 3.138, "−0.0564": -0.05641, "100": 99.96, "−100": -100, "1,000": 999.7, "−123,456": -123456,
		"1,234,567": 1234567, "1e+12": 1e12, "unknown": math.NaN(),
	} {
		if got := Show(x); got != want {
			t.Errorf("%v is shown as %q, not %q", x, got, want)
		}
	}
}
