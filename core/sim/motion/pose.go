package motion

import (
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/sim/character"
)

// placement is where a body or joint is, and how it is turned, in some frame.
type placement struct {
	at     vec
	turned quat
}

// carry takes a placement in p's own frame to the frame that p is in.
func (p placement) carry(child placement) placement {
	return placement{p.at.plus(p.turned.rotate(child.at)), p.turned.mul(child.turned)}
}

// pose places each body in its parent's frame, and the root in the world.
type pose []placement

func restPose(c *character.Character) pose {
	p := make(pose, len(c.Bodies))
	p[0].turned = identity
	for _, j := range c.Joints {
		p[j.Child] = placement{j.ParentOffset, identity}
	}
	return p
}

func (p pose) towards(q pose, share float64) pose {
	between := make(pose, len(p))
	for i := range p {
		between[i] = placement{p[i].at.plus(q[i].at.minus(p[i].at).times(share)), p[i].turned.towards(q[i].turned, share)}
	}
	return between
}

// world places every body in the world.
func (p pose) world(c *character.Character) []placement {
	world := make([]placement, len(p))
	world[0] = p[0]
	for _, j := range c.Joints {
		world[j.Child] = world[j.Parent].carry(p[j.Child])
	}
	return world
}

func (p pose) state(c *character.Character) state {
	s := make(state, c.Width())
	for body, placed := range p.world(c) {
		s.setPosition(body, placed.at)
		s.setRotation(body, placed.turned)
	}
	return s
}

func (s state) pose(c *character.Character) pose {
	p := make(pose, len(c.Bodies))
	p[0] = placement{s.position(0), s.rotation(0).unit()}
	for _, j := range c.Joints {
		back := s.rotation(j.Parent).unit().inverse()
		p[j.Child] = placement{back.rotate(s.position(j.Child).minus(s.position(j.Parent))), back.mul(s.rotation(j.Child).unit())}
	}
	return p
}

// The times between a file's frames that are taken for seconds. Longer ones are usually frame rates or milliseconds.
const (
	minFrameTime = 1e-4
	maxFrameTime = 1.0
)

// steps is how many frames a motion of the given duration makes.
func steps(seconds float64, c *character.Character) (int, error) {
	count := int(math.Floor(seconds/c.World.Step+1e-6)) + 1
	if count < 2 {
		return 0, fmt.Errorf("it lasts %.4g s, and a clip needs at least one control step, %g s: check its frame time", seconds, c.World.Step)
	}
	if count > MaxFrames {
		return 0, tooLong(count)
	}
	return count, nil
}

// resample returns a state for each control step, from key poses at rising times that start at 0.
func resample(times []float64, key func(int) pose, c *character.Character) ([][]float32, error) {
	count, err := steps(times[len(times)-1], c)
	if err != nil {
		return nil, err
	}
	frames, k := make([][]float32, count), 0
	from, to := key(0), key(1)
	for i := range frames {
		now := float64(i) * c.World.Step
		last := k
		for k+2 < len(times) && times[k+1] <= now {
			k++
		}
		if k != last { // a key can take far longer than a step
			from, to = key(k), key(k+1)
		}
		frames[i] = from.towards(to, min(1, (now-times[k])/(times[k+1]-times[k]))).state(c)
	}
	return frames, nil
}

func tooLong(frames int) error {
	return fmt.Errorf("it makes a clip of %d frames, and the limit is %d", frames, MaxFrames)
}
