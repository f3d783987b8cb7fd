package check

import (
	"context"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train"
)

// humanoid plays the shipped walk, from a frame of its own in each episode.
func humanoid() Check {
	return Check{"humanoid", func(ctx context.Context, backend ir.Backend) error {
		policy, err := train.Shipped("walk")
		if err != nil {
			return err
		}
		policy.Task.WindowGap = 3
		settings := rollout.Settings{Episodes: 32, EpisodeLength: 6, Stochastic: true, PerEpisode: true}
		got, err := rollout.Evaluate(ctx, backend, policy, settings, nil)
		if err != nil {
			return err
		}
		return compare(ctx, got, policy, settings, 0)
	}}
}

// withOneLeg has a spec follow the shipped walk with only the pelvis, a thigh and a shin, whose gradient compiles in seconds.
func withOneLeg(spec *train.Spec) error {
	policy, err := train.Shipped("walk")
	if err != nil {
		return err
	}
	const pelvis, thigh, shin = 0, 7, 8
	c, clip := policy.Task.Character, &motion.Clip{Name: "one leg"}
	n, hip, knee := len(c.Bodies), c.Joints[thigh-1], c.Joints[shin-1]
	hip.Child, hip.Actions, knee.Parent, knee.Child, knee.Actions = 1, []int{0, 1, 2}, 1, 2, []int{3}
	c.Bodies, c.Joints = append(c.Bodies[:1], c.Bodies[thigh], c.Bodies[shin]), append(c.Joints[:0], hip, knee)
	c.Collisions.BodyPairs = nil
	for _, frame := range policy.Task.Clips[0].Frames {
		var kept []float32
		for _, size := range []int{3, 4, 3, 3} {
			kept, frame = slices.Concat(kept, frame[size*pelvis:][:size], frame[size*thigh:][:2*size]), frame[size*n:]
		}
		clip.Frames = append(clip.Frames, kept)
	}
	spec.SetMotions(c, []*motion.Clip{clip})
	return nil
}
