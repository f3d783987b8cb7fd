package motion

import (
	"slices"

	"github.com/rollscope/rollscope/core/sim/character"
)

// easeTime is the seconds over which a repeat makes up for the jump at its start.
const easeTime = 0.4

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
