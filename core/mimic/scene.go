package mimic

import (
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/sim/scene"
)

func (s simulator) Scene() *scene.Scene { return s.task.Character.Scene() }

func (s simulator) StepSeconds() float64 { return s.task.Character.World.Step }

// Pose is the start of a state.
func (s simulator) Pose(state []graph.Float) []graph.Float {
	return state[:7*len(s.task.Character.Bodies)]
}
