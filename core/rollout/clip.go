package rollout

import (
	"cmp"
	"context"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/motion"
)

// Follow plays the greedy episode in which a policy that mimics follows a clip of its character, and gives the state before each
// step, just as it was simulated. With 0 steps it goes to the clip's end.
func Follow(ctx context.Context, backend ir.Backend, p *policy.Policy, clip *motion.Clip, steps int) (*motion.Clip, error) {
	follower := *p
	follower.Task = &policy.Task{Character: p.Task.Character, Clips: []*motion.Clip{clip}}
	settings := Settings{Episodes: 1, EpisodeLength: max(2, cmp.Or(steps, len(clip.Frames)-1)), Record: true}
	result, err := Evaluate(ctx, backend, &follower, settings, nil)
	if err != nil {
		return nil, err
	}
	episode := &motion.Clip{Name: clip.Name}
	for row := range slices.Chunk(result.States.Values, result.States.Shape[2]) {
		episode.Frames = append(episode.Frames, motion.WithoutFloor(row))
	}
	return episode, nil
}
