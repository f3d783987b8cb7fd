package mujoco

import (
	"context"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/sim/mjcf"
)

const (
	fallSeconds     = 4
	framesPerSecond = 60
	maxFallFrames   = 2 * fallSeconds * framesPerSecond // which cuts the fall short where the time step is tiny
)

// Fall shows what the model does by itself for some seconds, with a keyframe's controls held. It returns a pose for each frame, the
// first being the keyframe's, and the seconds between them. The poses end early if the simulation blows up.
// The simulator must keep nothing besides qpos and qvel.
func (s *Simulator) Fall(ctx context.Context, backend ir.Backend, from mjcf.Key) (poses []float32, frameSeconds float64, err error) {
	timestep := s.Model.Option.Timestep
	timeSteps := int(min(max(1, math.Round(1/timestep/framesPerSecond)), MaxTimeSteps))
	frameSeconds = float64(timeSteps) * timestep
	frames := int(min(math.Ceil(fallSeconds/frameSeconds), maxFallFrames))

	start, ctrl := narrowed(slices.Concat(from.Qpos, from.Qvel)), narrowed(from.Ctrl)
	states, err := s.Rollout(ctx, backend, Rollout{States: start, Controls: slices.Repeat(ctrl, frames), Steps: frames, TimeSteps: timeSteps})
	if err != nil {
		return nil, 0, err
	}
	if lost := slices.IndexFunc(states, func(x float32) bool { return math.IsNaN(float64(x)) }); lost >= 0 {
		states = states[:lost]
	}
	poser, err := s.Scene().NewPoser(backend, len(start), s.Pose)
	if err != nil {
		return nil, 0, err
	}
	defer poser.Close()
	poses, err = poser.Poses(append(start, states...))
	return poses, frameSeconds, err
}

func narrowed(values []float64) []float32 {
	narrow := make([]float32, len(values))
	for i, x := range values {
		narrow[i] = float32(x)
	}
	return narrow
}
