package models

import (
	"math"

	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/mujoco"
)

// controlSeconds is how long a legged robot's controller usually holds an action.
const controlSeconds = 0.02

// A task is an environment that takes any model, with the preset that trains one there.
type task struct {
	Env    string `json:"env"`
	Preset string `json:"preset"`
}

// tasksFor goes by the first joint, whose first coordinate the tasks of locomotion reward.
func tasksFor(model *mjcf.Model) []task {
	switch root := model.Joints[0]; {
	case len(model.Actuators) == 0:
	case root.Type == mjcf.Free:
		return []task{{"Ant-v5", "ppo-quadruped"}, {"Humanoid-v5", "ppo-humanoid"}}
	case root.Type == mjcf.Slide && root.Limit == nil:
		return []task{{"HalfCheetah-v5", "ppo-halfcheetah"}}
	}
	return []task{}
}

// envArgs counts a robot as healthy between half and twice its first height, since the tasks' own ranges suit only their own models.
func envArgs(model *mjcf.Model, start mjcf.Key) map[string]any {
	frameSkip := min(max(1, math.Round(controlSeconds/model.Option.Timestep)), mujoco.MaxTimeSteps)
	args := map[string]any{"xml_file": model.Files[0].Name, "frame_skip": int(frameSkip)}
	if start.Name != "" {
		args["keyframe"] = start.Name
	}
	if model.Joints[0].Type == mjcf.Free && start.Qpos[2] > 0 {
		millimetres := math.Ceil(1000 * start.Qpos[2])
		args["healthy_z_range"] = []float64{millimetres / 2000, millimetres / 500}
	}
	return args
}
