//go:build linux

package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train"
)

var smallSpec = string(must(train.Preset("reinforce-cartpole")).JSON())

// setting starts a preset with assignments, in which # stands for the number tried.
func setting(preset string, assignments ...string) func(*trial, int) {
	return func(t *trial, n int) {
		args := []string{"train", preset, "--search=" + fmt.Sprint(strings.HasPrefix(assignments[0], "search"))}
		for _, a := range assignments {
			args = append(args, "--set", strings.ReplaceAll(a, "#", fmt.Sprint(n)))
		}
		t.begin(args...)
	}
}

var specLimits = []limit{
	{"spec, bytes", 1 << 20, "1 MiB", func(t *trial, n int) { t.finish("spec", t.write("spec.json", padded(smallSpec, n))) }},
	{"spec frames", 1e11, "100000000000", setting("ppo-cartpole", "env.max_frame=#", "meta.log_frequency=1e7", "meta.eval_frequency=1e7")},
	{"spec sessions", 1000, "to 1000", setting("ppo-cartpole", "meta.max_session=#")},
	{"spec trials", 10_000, "to 10000", setting("ppo-cartpole", `search={"agent.algorithm.gamma__uniform":[0.9,1]}`, "meta.max_trial=#")},
	{"spec bodies", 64, "to 64", setting("dqn-cartpole", `body={"product":"outer","num":#}`)},
	{"spec copies", 1 << 16, "to 65536", setting("dqn-cartpole", "env.num_envs=#", "env.max_frame=1e9", "meta.log_frequency=1e7", "meta.eval_frequency=1e7")},
	{"spec memory, transitions", 1e7, "to 10000000", setting("dqn-cartpole", "agent.memory.max_size=#")},
	{"spec rows in a log", 100_000, "limit of 100000", setting("reinforce-cartpole", "env.max_frame=#000", "meta.log_frequency=1000")},
	{"spec units in a layer", 1 << 16, "to 65536", setting("reinforce-cartpole", "agent.net.hid_layers=[#]")},
	{"spec layers", 100, "to 100 layers", func(t *trial, n int) {
		setting("reinforce-cartpole", "agent.net.hid_layers=["+series(n, "8", ",")+"]")(t, n)
	}},
	{"spec parameters, as two layers of", widest, "limit of 50000000", setting("reinforce-cartpole", "agent.net.hid_layers=[#,#]")},
}

// widest is the most units in each of two layers that keep a CartPole policy within 50 million parameters.
const widest = 7067

// policyFile is a file for CartPole, whose weights are all 0.
func policyFile(hidden ...int) []byte {
	p, in := policy.Policy{Env: "CartPole-v1", Activation: "relu", Head: policy.Categorical}, 4
	for _, out := range append(hidden, 2) {
		p.Layers, in = append(p.Layers, policy.Layer{In: in, Out: out, Weights: make([]float32, in*out), Bias: make([]float32, out)}), out
	}
	return p.Encode()
}

// flag starts an evaluation with flags, in which # stands for the number tried.
func flag(flags string) func(*trial, int) {
	return func(t *trial, n int) {
		args := []string{"eval", t.write("p.safetensors", string(policyFile(8))), "--backend=cpu"}
		t.begin(append(args, strings.Fields(strings.ReplaceAll(flags, "#", fmt.Sprint(n)))...)...)
	}
}

var policyLimits = []limit{
	{"policy parameters, as two layers of", widest, "limit of 50 million", func(t *trial, n int) {
		t.finish("eval", t.write("p.safetensors", string(policyFile(n, n))), "--episodes=1")
	}},
	{"evaluation steps, in 1,000s", 1e8, "limit", flag("--episodes=# --episode-length=1000")},
	{"evaluation episodes", 1<<32 - 1, "4294967295", flag("--episodes=# --episode-length=20")},
	{"evaluation episodes, listed", 1e8, "at most 100000000", flag("--episodes=# --per-episode")},
	{"evaluation episode length", 1 << 24, "16777216", flag("--episode-length=#")},
	{"evaluation action repeat", 10_000, "10000", flag("--episode-length=# --action-repeat=#")},
	{"evaluation recording, in 2,000s of numbers", 50_000, "limit of 100000000", flag("--episodes=# --episode-length=500 --states=s.npy")},
}

// standing is a DeepMimic motion whose frames last as given.
func standing(frames int, seconds float64) string {
	const ball, hinge = ",1,0,0,0", ",0"
	frame := fmt.Sprint("[", seconds, ",0,0.9,0") + strings.Repeat(ball, 3) + strings.Repeat(ball+hinge+ball+ball+hinge, 2) + "]"
	return `{"Loop":"none","Frames":[` + series(frames, frame, ",\n") + "]}\n"
}

func (t *trial) mimic(motion string) {
	t.finish("eval", "walk", "--episodes=1", "--episode-length=2", "--motion", t.write("motion.txt", motion))
}

// chain is a character of so many bodies, each with as many shapes.
func chain(bodies, shapes int) string {
	body := `{"name":"b#","mass":1,"inertia":[1,1,1],"shapes":[` + series(shapes, `{"kind":"capsule","a":[0,0,0],"b":[0,0,0.1],"radius":0.05}`, ",") + "]}"
	var joints []string
	for i := range bodies - 1 {
		joints = append(joints, fmt.Sprintf(`{"name":"j%d","parent":%[1]d,"child":%d,"parent_offset":[0,0,0.1],"axes":[[1,0,0],[0,1,0],[0,0,1]],`+
			`"limits_deg":[[-9,9],[0,0],[0,0]],"action_index":[%[1]d],"kp":9,"kd":1,"damping":1}`, i, i+1))
	}
	return `{"name":"chain","bodies":[` + series(bodies, body, ",") + `],"joints":[` + strings.Join(joints, ",") + "]}\n"
}

// still is a trajectory in which a chain stands upright.
func still(bodies int) string {
	frame := make([]float32, 13*(bodies+1))
	for i := range bodies + 1 {
		frame[3*i+2], frame[3*(bodies+1)+4*i] = 0.1*float32(i+1), 1
	}
	return string(npy.Encode([]int{30, len(frame)}, slices.Repeat(frame, 30)))
}

// character trains a character to stand still, for one update.
func (t *trial) character(text string, bodies int) {
	t.finish("train", "apg-mimic", "--frames=1", "--set=env.num_envs=16", "--set=agent.algorithm.time_horizon=2",
		"--character", t.write("chain.json", text), "--motion", t.write("still.npy", still(bodies)))
}

var motionLimits = []limit{
	{"motion file, bytes", 256 << 20, "limit of 268435456", func(t *trial, n int) { t.mimic(padded(standing(30, 1.0/30), n)) }},
	{"motion frames", 100_000, "limit is 100000", func(t *trial, n int) { t.mimic(standing(n, 0.0333)) }},
	{"motion frame time, in ms", 1000, "to 1 seconds", func(t *trial, n int) { t.mimic(standing(3, float64(n)/1000)) }},
	{"character, bytes", 1 << 20, "at most 1 MiB", func(t *trial, n int) { t.character(padded(chain(2, 1), n), 2) }},
	{"character bodies", 64, "to 64 bodies", func(t *trial, n int) { t.character(chain(n, 1), n) }},
	{"character shapes of a body", 16, "16 shapes", func(t *trial, n int) { t.character(chain(2, n), 2) }},
}
