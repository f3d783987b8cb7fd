package envs

// successors maps the IDs that Gym had and Gymnasium has retired to the same tasks today.
var successors = map[string]string{
	"BipedalWalker-v2": "BipedalWalker-v3", "BipedalWalkerHardcore-v2": "BipedalWalkerHardcore-v3",
	"LunarLander-v2": "LunarLander-v3", "LunarLanderContinuous-v2": "LunarLanderContinuous-v3",
	"FrozenLake-v0": "FrozenLake-v1", "FrozenLake8x8-v0": "FrozenLake8x8-v1", "CliffWalking-v0": "CliffWalking-v1",
	"Blackjack-v0": "Blackjack-v1", "Taxi-v2": "Taxi-v3",

	// These needed mujoco-py. Version 4 is the same task on MuJoCo's own bindings, but its Pusher does not run on MuJoCo 3.
	"Ant-v2": "Ant-v4", "Ant-v3": "Ant-v4", "HalfCheetah-v2": "HalfCheetah-v4", "HalfCheetah-v3": "HalfCheetah-v4",
	"Hopper-v2": "Hopper-v4", "Hopper-v3": "Hopper-v4", "Humanoid-v2": "Humanoid-v4", "Humanoid-v3": "Humanoid-v4",
	"Swimmer-v2": "Swimmer-v4", "Swimmer-v3": "Swimmer-v4", "Walker2d-v2": "Walker2d-v4", "Walker2d-v3": "Walker2d-v4",
	"InvertedPendulum-v2": "InvertedPendulum-v4", "InvertedDoublePendulum-v2": "InvertedDoublePendulum-v4",
	"HumanoidStandup-v2": "HumanoidStandup-v4", "Reacher-v2": "Reacher-v4", "Pusher-v2": "Pusher-v5",
}

// Current gives today's ID for one that a file names. Only a retired one changes, unless the program has it built in.
func Current(id string) string {
	if _, builtIn := BuiltIn(id); builtIn || successors[id] == "" {
		return id
	}
	return successors[id]
}
