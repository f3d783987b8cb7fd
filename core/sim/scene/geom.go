package scene

import "math"

// Unturned is the quaternion of no rotation.
var Unturned = [4]float64{1, 0, 0, 0}

// Length is that of a vector.
func Length(v [3]float64) float64 { return math.Hypot(math.Hypot(v[0], v[1]), v[2]) }

// Capsule is the segment from a to b, swept by a radius.
func Capsule(a, b [3]float64, radius float64) Geom {
	g := Geom{Shape: "capsule", Quat: Unturned}
	var half [3]float64
	for i := range half {
		g.Pos[i], half[i] = (a[i]+b[i])/2, (b[i]-a[i])/2
	}
	g.Size = [3]float64{radius, Length(half)}
	if across := math.Hypot(half[0], half[1]); across > 0 {
		sin, cos := math.Sincos(math.Atan2(across, half[2]) / 2)
		g.Quat = [4]float64{cos, -sin * half[1] / across, sin * half[0] / across}
	}
	return g
}
