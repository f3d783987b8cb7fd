package train

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// An episode of this environment counts from 1, and pays the square of each action.
var squares = func() string {
	must(0, env.Register(env.Env{
		ID: "Squares-v0", MaxSteps: 4, Actions: env.Actions{Low: []float64{0}, High: []float64{30}},
		Reset: func(*graph.Random) []graph.Float { return []graph.Float{graph.Const(1)} },
		Step: func(state, action []graph.Float, _ *graph.Random) env.Transition {
			return env.Transition{State: []graph.Float{state[0].Plus(1)}, Reward: action[0].Square()}
		},
	}))
	return "Squares-v0"
}()

func TestTheRandomAgentTakesAnyActionAlike(t *testing.T) {
	// SLM Lab's tables of baselines give 21.9 to 23.0 for CartPole. The mean square of a draw from 0 to 30 is 300.
	for id, want := range map[string]float64{"CartPole-v1": 22.4, squares: 4 * 300} {
		text := `{"random": {"agent": [{"name": "Random", "algorithm": {"name": "Random"}, "memory": {"name": "OnPolicyReplay"}, "net": {}}],
			"env": [{"name": %q, "num_envs": 16, "max_frame": 8000}], "meta": {"rigorous_eval": 2000}}}`
		s := finish(must(NewSession(fastest(), must(ParseSpec(fmt.Appendf(nil, text, id), "")), 1)))
		stored := must(rollout.Evaluate(t.Context(), fastest(), must(policy.Decode(s.Best(0).Encode())), rollout.Settings{Episodes: 2000}, nil))
		if trained := s.bodies[0].Report().Return; math.Abs(stored.Score()/want-1) > 0.04 || math.Abs(trained/want-1) > 0.15 {
			t.Errorf("%s: returns of %v in training and %v from the file, want %v", id, trained, stored.Score(), want)
		}
		must(0, s.Close())
	}
}

func TestAPolicyKeepsItsStackOfFrames(t *testing.T) {
	s := must(NewSession(fastest(), small("ppo-pendulum", "env.name="+squares, "env.max_t=4", "env.frame_op=concat", "env.frame_op_len=3"), 1))
	defer s.Close()
	p := must(s.Policy(0))
	p.Rescale, p.Layers = false, []policy.Layer{{In: 3, Out: 2, Weights: []float32{4, 2, 1, 0, 0, 0}, Bias: []float32{0, 0}}}
	// It sees 1 1 1, 1 1 2, 1 2 3 and 2 3 4.
	got := must(rollout.Evaluate(t.Context(), fastest(), must(policy.Decode(p.Encode())), rollout.Settings{Episodes: 1}, nil)).Score()
	if want := float64(7*7 + 8*8 + 11*11 + 18*18); got != want {
		t.Errorf("the return is %v, want %v", got, want)
	}
}

func TestATrialsLogTellsOfEachSession(t *testing.T) {
	log := string(trained(t, small("ppo-cartpole", "meta.max_session=2"), Options{Seed: 4}).MapFS["log/ppo_cartpole_t0.log"].Data)
	if !strings.Contains(log, "Session 1, with seed 1004") || strings.Count(log, "total_reward:") != 8 || strings.Count(log, "frame: 240") != 2 {
		t.Errorf("the log is\n%s", log)
	}
}

func TestARefusalNamesOnlyRealObstacles(t *testing.T) {
	for _, assignments := range [][]string{
		{"env.name=Nowhere-v0", "env.max_t=100", "env.healthy_reward=2", "env.frame_op=concat", "env.frame_op_len=4"},
		{"agent.algorithm.name=Unheard", "agent.algorithm.gamma=null", "agent.net={}"},
	} {
		_, err := NewRun(preset("ppo-cartpole", assignments...), Options{})
		key, _, _ := strings.Cut(assignments[0], "=")
		if lines := slices.Collect(strings.Lines(fmt.Sprint(err))); len(lines) != 1 || !strings.Contains(lines[0], key) {
			t.Errorf("%v gave %v", assignments, err)
		}
	}
}
