package graph

import "math"

// Random is a stream of random numbers. Each draw is a function of the stream's four coordinates and of how many draws came
// before it in the trace, so it does not depend on the lane, the batch or the back end.
type Random struct {
	seed, episode, step Uint
	next                uint32
	spare               []Uint
}

// NewRandom starts the stream for one use (a reset, an action) at one step of one episode.
// Streams that differ in any coordinate are independent.
func NewRandom(seed, episode, step Uint, use uint8) *Random {
	return &Random{seed: seed, episode: episode, step: step, next: uint32(use) << 24}
}

// Uint draws 32 random bits.
func (r *Random) Uint() Uint {
	if len(r.spare) == 0 {
		a, b := threefry(r.seed, r.episode, r.step, ConstUint(r.next))
		r.spare = []Uint{a, b}
		r.next++
	}
	bits := r.spare[0]
	r.spare = r.spare[1:]
	return bits
}

// Uniform draws a number between low and high, from 2²⁴ equally spaced values. Uniform(0, 1) is never 1.
func (r *Random) Uniform(low, high float64) Float {
	return r.Uint().shr(8).Float().Times((high - low) / (1 << 24)).Plus(low)
}

// Normal draws from the standard normal distribution, by the Box–Muller transform.
func (r *Random) Normal() Float {
	radius := Const(1).Sub(r.Uniform(0, 1)).Log().Times(-2).Sqrt()
	_, cos := r.Uniform(-math.Pi, math.Pi).SinCos()
	return radius.Mul(cos)
}

// threefry is Threefry-2×32 with 20 rounds (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
// Unlike Philox it needs no wide multiplication, which SIMD128 lacks.
func threefry(key0, key1, a, b Uint) (Uint, Uint) {
	key := [3]Uint{key0, key1, key0.xor(key1).xor(ConstUint(0x1bd11bda))}
	rotations := [2][4]uint{{13, 15, 26, 6}, {17, 29, 16, 24}}
	a, b = a.Add(key[0]), b.Add(key[1])
	for group := range uint32(5) {
		for _, bits := range rotations[group%2] {
			a = a.Add(b)
			b = b.shl(bits).or(b.shr(32 - bits)).xor(a)
		}
		a = a.Add(key[(group+1)%3])
		b = b.Add(key[(group+2)%3].Add(ConstUint(group + 1)))
	}
	return a, b
}
