package envs

// successors maps the IDs that Gym had and Gymnasium has retired to the same tasks today.
var successors = map[string]string{
	"BipedalWalker-v2": "BipedalWalker-v3", "BipedalWalkerHardcore-v2": "BipedalWalkerHardcore-v3",
	"LunarLander-v2": "LunarLander-v3", "LunarLanderContinuous-v2": "LunarLanderContinuous-v3",
	"FrozenLake-v0": "FrozenLake-v1", "FrozenLake8x8-v0": "FrozenLake8x8-v1", "CliffWalking-v0": "CliffWalking-v1",
	"Blackjack-v0": "Blackjack-v1", "Taxi-v2": "Taxi-v3",
}

// Current gives today's ID for one that a file names. Only a retired one changes, unless the program has it built in.
func Current(id string) string {
	if _, builtIn := BuiltIn(id); builtIn || successors[id] == "" {
		return id
	}
	return successors[id]
}
