package motion

import (
	"math"
	"slices"
)

const (
	// reach turns a difference of quaternions into metres: it is twice the distance at which a body's turn is felt.
	reach = 0.2
	// recurrence is the largest difference between frames a cycle apart, as a share of that between frames in general.
	recurrence = 0.25
	// The end of a clip meets its start if they differ by no more than maxJump metres, and no more than jumpShare of what
	// its frames do in general. DeepMimic's own loops are off by up to 0.13 m, and a share of 0.35.
	maxJump   = 0.16
	jumpShare = 0.45
	// slack is a distance, in metres, that is too small to matter.
	slack = 1e-3
	// samples is how many pairs of frames are compared for each length of cycle.
	samples = 24
	// tries is how many lengths are then checked on every frame.
	tries = 8
)

// distance is the root mean square over bodies of how far two poses differ, wherever on the floor each stands.
func distance(a, b state) float64 {
	shift := b.position(0).minus(a.position(0))
	shift[2] = 0
	sum := 0.0
	for body := range a.bodies() {
		d, p, q := b.position(body).minus(a.position(body)).minus(shift), a.rotation(body), b.rotation(body)
		sum += d.dot(d) + reach*reach*max(0, p.dot(p)+q.dot(q)-2*math.Abs(p.dot(q)))
	}
	return math.Sqrt(sum / float64(a.bodies()))
}

// findCycle is the length of a cycle if the clip repeats itself, or if its end leads into its start, and otherwise 0.
func (c *Clip) findCycle() int {
	n := len(c.Frames)
	if n < 4 {
		return 0
	}
	// A dip that rests on less than half a cycle is the last resort.
	dips, least := c.dips(), math.Inf(1)
	sure := len(dips)
	for i, d := range slices.Backward(dips) {
		if 2*(n-d.lag) < d.lag {
			sure = i
		} else {
			least = min(least, d.difference)
		}
	}
	// Two strides that differ are one cycle, but a period that falls between frames is not doubled.
	bar, tried := 2*least+0.25*c.difference(1, samples), 0
	for _, d := range dips[:sure] {
		if d.difference > bar {
			continue
		}
		if c.difference(d.lag, n) <= d.limit && c.closes(d.lag) {
			return d.lag
		}
		if tried++; tried == tries {
			break
		}
	}
	// The last frame is either the first one again, or the one before it. The law of cosines tells how far beyond it, in
	// steps, the first one lies. In doubt, no frame is dropped.
	gap, wider, step := distance(c.Frames[n-1], c.Frames[0]), distance(c.Frames[n-2], c.Frames[0]), distance(c.Frames[n-2], c.Frames[n-1])
	whole := n - 1
	if wider*wider-gap*gap-step*step > 2*0.4*step*step {
		whole = n
	}
	// A late dip beats the ends if the last frame is much nearer to its counterpart there.
	for _, d := range dips[sure:min(len(dips), sure+tries)] {
		if 2*distance(c.Frames[n-1], c.Frames[n-1-d.lag]) < gap-step*float64(whole-n+1) && c.closes(d.lag) {
			return d.lag
		}
	}
	if c.closes(whole) {
		return whole
	}
	return 0
}

type dip struct {
	lag               int
	difference, limit float64
}

// dips are the lags at which the difference has a minimum well below its mean over shorter lags, as in the YIN pitch estimator.
func (c *Clip) dips() (dips []dip) {
	before, here, sum := 0.0, c.difference(1, samples), 0.0
	for lag := 1; lag < len(c.Frames)-1; lag++ {
		after := c.difference(lag+1, samples)
		sum += here
		if limit := recurrence * sum / float64(lag); here < before && here <= after && here <= limit {
			// Squared differences make a parabola about the true period, which may lie between frames.
			b, h, a := before*before, here*here, after*after
			dips = append(dips, dip{lag, math.Sqrt(max(0, h-(a-b)*(a-b)/(8*(a+b-2*h)))), limit})
		}
		before, here = here, after
	}
	return dips
}

// difference is the mean distance between frames that lie lag apart, over at most so many pairs.
func (c *Clip) difference(lag, most int) float64 {
	pairs := len(c.Frames) - lag
	count, sum := min(pairs, most), 0.0
	for i := range count {
		t := (2*i + 1) * pairs / (2 * count)
		sum += distance(c.Frames[t], c.Frames[t+lag])
	}
	return sum / float64(count)
}

// closes reports whether the last frame has nearly the pose and the velocities of the one a cycle before it.
func (c *Clip) closes(cycle int) bool {
	n := len(c.Frames)
	twin := max(0, n-1-cycle)
	gap := distance(c.Frames[n-1], c.Frames[twin])
	if cycle == n {
		gap -= distance(c.Frames[n-2], c.Frames[n-1])
	}
	if gap > min(maxJump, jumpShare*c.difference(max(1, cycle/3), samples)+slack) {
		return false
	}
	sharpest := 0.0
	for t := max(0, twin-1); t+2 < n; t++ {
		sharpest = max(sharpest, c.swerve(t, t+1))
	}
	return c.swerve(n-2, twin) <= 1.5*sharpest+10*slack
}

// swerve is the root mean square over bodies of the difference between their moves after frame s and after frame t.
func (c *Clip) swerve(s, t int) float64 {
	move := func(t, body int) vec {
		return state(c.Frames[t+1]).position(body).minus(state(c.Frames[t]).position(body))
	}
	bodies, sum := state(c.Frames[0]).bodies(), 0.0
	for body := range bodies {
		d := move(s, body).minus(move(t, body))
		sum += d.dot(d)
	}
	return math.Sqrt(sum / float64(bodies))
}
