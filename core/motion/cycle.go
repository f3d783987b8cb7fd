package motion

import (
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/character"
)

const (
	// reach turns a difference of quaternions into metres: it is twice the distance at which a body's turn is felt.
	reach = 0.2
	// likeness is the largest difference between frames a cycle apart, as a share of that between frames in general.
	likeness = 0.15
	// The end of a clip meets its start if they differ by no more than maxJump metres, and no more than jumpShare of what
	// its frames do in general. DeepMimic's own loops are off by up to 0.13 m, and a share of 0.35.
	maxJump   = 0.16
	jumpShare = 0.45
	// slack is a distance, in metres, that is too small to matter.
	slack = 1e-3
	// easeTime is the seconds over which a repeat makes up for the jump at its start.
	easeTime = 0.4
	// samples is how many pairs of frames are compared for each length of cycle.
	samples = 24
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
	// As in the YIN pitch estimator, a period is the first dip of the difference at a lag well below its mean over shorter
	// lags. A dip that rests on less than half a cycle is the last resort.
	var late []int
	before, here, sum := 0.0, c.difference(1), 0.0
	for lag := 1; lag < n-1; lag++ {
		after := c.difference(lag + 1)
		sum += here
		if here < before && here <= after && here <= likeness*sum/float64(lag) {
			if 2*(n-lag) < lag {
				late = append(late, lag)
			} else if c.closes(lag) {
				return lag
			}
		}
		before, here = here, after
	}
	// The last frame is either the first one again, or the one before it. The law of cosines tells how far beyond it, in
	// steps, the first one lies. In doubt, no frame is dropped.
	gap, wider, step := distance(c.Frames[n-1], c.Frames[0]), distance(c.Frames[n-2], c.Frames[0]), distance(c.Frames[n-2], c.Frames[n-1])
	whole := n - 1
	if wider*wider-gap*gap-step*step > 2*0.4*step*step {
		whole = n
	}
	// A late dip beats the ends if the last frame is much nearer to its counterpart there.
	for _, lag := range late {
		if 2*distance(c.Frames[n-1], c.Frames[n-1-lag]) < gap-step*float64(whole-n+1) && c.closes(lag) {
			return lag
		}
	}
	if c.closes(whole) {
		return whole
	}
	return 0
}

// difference is the mean distance between frames that lie lag apart.
func (c *Clip) difference(lag int) float64 {
	pairs := len(c.Frames) - lag
	count, sum := min(pairs, samples), 0.0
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
	if gap > min(maxJump, jumpShare*c.difference(max(1, cycle/3))+slack) {
		return false
	}
	sharpest := 0.0
	for t := twin; t+2 < n; t++ {
		sharpest = max(sharpest, c.swerve(t, t+1))
	}
	return c.swerve(n-2, twin) <= 1.5*sharpest+slack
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

// loop gives the clip a cycle. A recorded motion never quite returns to its first pose, so each repeat starts from the pose
// that the clip ends in, and eases into the recorded frames joint by joint.
func (c *Clip) loop(cycle int, ch *character.Character) {
	n, start := len(c.Frames), len(c.Frames)-cycle
	at := func(t int) pose { return state(c.Frames[t]).pose(ch) }
	last, twin := at(n-1), at(max(0, start-1))
	if start == 0 {
		twin = at(0).towards(at(1), -1)
	}
	travel := last[0].at.minus(twin[0].at)
	c.Cycle, c.Travel = cycle, [2]float32{float32(travel[0]), float32(travel[1])}
	last[0].at[0], last[0].at[1] = twin[0].at[0], twin[0].at[1]
	if distance(last.state(ch), twin.state(ch)) < slack/10 {
		return
	}
	count := min(cycle-1, int(easeTime/ch.World.Step))
	eased := [][]float32{last.state(ch)}
	for k := range count {
		p, x := at(start+k), 1-float64(k+1)/float64(count+1)
		shifted := make(pose, len(p))
		for i := range p {
			shifted[i] = placement{p[i].at.plus(last[i].at.minus(twin[i].at)), last[i].turned.mul(twin[i].turned.inverse()).mul(p[i].turned)}
		}
		s := p.towards(shifted, x*x*(3-2*x)).state(ch)
		s.tidy(ch)
		eased = append(eased, s)
	}
	differentiate(append(eased, slices.Clone(c.Frames[start+count])), ch.World.Step)
	c.Eased = eased[1:]
}
