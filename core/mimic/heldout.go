package mimic

import (
	"slices"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/motion"
)

// minWindow is the number of frames in the shortest window that is worth holding out.
const minWindow = 15

// holdOut sets aside about a share of the frames, as clips of their own after the others. No frame is in two clips.
//
// A long clip gives a window at its end. Of the clips that are too short for that, one in every 1/share is held out whole. A clip
// with a cycle gives nothing, since each of its windows comes round again.
func holdOut(clips []*motion.Clip, share float64) []*motion.Clip {
	const suffix = " (held out)"
	var trained, held []*motion.Clip
	short := 0
	for _, c := range clips {
		cut := len(c.Frames) - int(share*float64(len(c.Frames)))
		switch {
		case c.HeldOut:
			held = append(held, c)
		case c.Cycle > 0:
			trained = append(trained, c)
		case len(c.Frames)-cut >= minWindow:
			trained = append(trained, &motion.Clip{Name: c.Name, Frames: c.Frames[:cut]})
			held = append(held, &motion.Clip{Name: c.Name + suffix, Frames: c.Frames[cut:], HeldOut: true})
		default:
			if short++; int(share*float64(short)) > int(share*float64(short-1)) {
				held = append(held, &motion.Clip{Name: c.Name + suffix, Frames: c.Frames, HeldOut: true})
			} else {
				trained = append(trained, c)
			}
		}
	}
	return append(trained, held...)
}

// Trained is how many of a task's clips are for training. The held-out ones follow them.
func Trained(t *policy.Task) int {
	if i := slices.IndexFunc(t.Clips, func(c *motion.Clip) bool { return c.HeldOut }); i > 0 {
		return i
	}
	return len(t.Clips)
}
