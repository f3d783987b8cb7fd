package envs

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/scene"
)

// Drawable is a Simulator that the 3D view can show.
type Drawable interface {
	Scene() *scene.Scene
	// StepSeconds is the simulated time that a step takes.
	StepSeconds() float64
	// Pose places the scene's bodies, given a state or either part of a Follower's.
	Pose(state []graph.Float) []graph.Float
}
