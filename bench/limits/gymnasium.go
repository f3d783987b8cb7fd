//go:build linux

package main

import "fmt"

const sizedEnv = `
import gymnasium, numpy
class Sized(gymnasium.Env):
    def __init__(self, observations=1, actions=1):
        self.observation_space = gymnasium.spaces.Box(-1, 1, (observations,))
        self.action_space = gymnasium.spaces.Box(-1, 1, (actions,))
    def reset(self, *, seed=None, options=None):
        return numpy.zeros(self.observation_space.shape, "float32"), {}
    def step(self, action):
        return self.reset()[0], 1.0, False, False, {}
gymnasium.register("Sized-v0", Sized, max_episode_steps=8)
`

// sized takes one update of PPO in an environment of Python's with so many observations or actions.
func sized(keyword string) func(*trial, int) {
	return func(t *trial, n int) {
		t.write("sized.py", sizedEnv)
		t.finish("train", "ppo-pendulum", "--frames=1", "--env=sized:Sized-v0", "--env-arg", fmt.Sprint(keyword, "=", n))
	}
}

var gymnasiumLimits = []limit{
	{"Gymnasium observations", 32_768, "limits are 32768", sized("observations")},
	{"Gymnasium actions", 4096, "and 4096", sized("actions")},
	{"stacked frames", 64, "1 to 64", setting("ppo-cartpole", "env.frame_op=concat", "env.frame_op_len=#")},
}
