package scene

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestACapsuleEndsWhereItShould(t *testing.T) {
	coordinates := rapid.SliceOfN(rapid.Float64Range(-2, 2), 3, 3)
	rapid.Check(t, func(t *rapid.T) {
		a, b := [3]float64(coordinates.Draw(t, "a")), [3]float64(coordinates.Draw(t, "b"))
		g := Capsule(a, b, 0.1)
		w, x, y, z := g.Quat[0], g.Quat[1], g.Quat[2], g.Quat[3]
		var fromA, fromB [3]float64
		for i, axis := range [3]float64{2 * (x*z + w*y), 2 * (y*z - w*x), 1 - 2*(x*x+y*y)} {
			end := g.Pos[i] + g.Size[1]*axis
			fromA[i], fromB[i] = end-a[i], end-b[i]
		}
		if miss := math.Min(Length(fromA), Length(fromB)); !(miss < 1e-12) {
			t.Fatalf("%+v misses by %g", g, miss)
		}
	})
}
