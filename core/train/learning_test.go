package train

import (
	"math"
	"testing"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/rollout"
)

// Each run stops as soon as an evaluation reaches the goal. `make bench` runs every preset in full, on five seeds.
func TestEachAlgorithmLearns(t *testing.T) {
	for name, c := range map[string]struct {
		spec       *Spec
		stop, goal float64
	}{
		"reinforce":              {preset("reinforce-cartpole"), 500, 475},
		"reinforce, no baseline": {preset("reinforce-cartpole", "agent.algorithm.center_return=false"), 250, 195},
		"sarsa":                  {preset("sarsa-cartpole"), 250, 195},
		"double dqn":             {preset("dqn-cartpole"), 500, 475},
		"vanilla dqn":            {preset("dqn-cartpole", "agent.algorithm.name=VanillaDQN"), 220, 195},
		"dqn, prioritised": {preset("dqn-cartpole", "agent.algorithm.name=DQN",
			"agent.memory.name=PrioritizedReplay", "agent.memory.alpha=0.6", "agent.memory.epsilon=1e-4"), 220, 195},
		"dqn, held exploration": {preset("dqn-mountaincar"), -120, -130},
		"a2c, gae":              {preset("a2c-cartpole"), 500, 475},
		"a2c, n-step":           {preset("a2c-cartpole", "agent.algorithm.lam=null", "agent.algorithm.num_step_returns=16"), 500, 475},
		"ppo":                   {preset("ppo-cartpole"), 500, 475},
		"ppo, normal":           {preset("ppo-pendulum"), -175, -200},
		"sac":                   {preset("sac-pendulum"), -175, -200},
		"sac, discrete":         {preset("sac-pendulum", "env.name=CartPole-v1", "agent.algorithm.action_pdtype=Categorical"), 220, 195},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := must(NewSession(fastest(), c.spec, 1))
			defer s.Close()
			for !s.Done() && (s.Best(0) == nil || s.Best(0).Score < c.stop) {
				must(s.Advance())
			}
			if fresh := must(rollout.Evaluate(t.Context(), fastest(), s.Best(0), rollout.Settings{}, nil)); fresh.Score() < c.goal {
				t.Errorf("the best policy, of frame %d, returns %v on fresh episodes; want %v", s.Best(0).Frames, fresh.Score(), c.goal)
			}
		})
	}
}

// In so few frames, three of the seeds 1 to 5 balance the pole.
func TestOneAgentLearnsTwoEnvironmentsThroughOneTrunk(t *testing.T) {
	s := finish(must(NewSession(fastest(), preset("ppo-cartpole", "agent.algorithm.training_epoch=5", "meta.eval_frequency=10000",
		`env=[{"name":"CartPole-v1","num_envs":8,"max_frame":70000},{"name":"Acrobot-v1","num_envs":8,"max_frame":70000}]`), 2)))
	defer s.Close()
	if cartPole, acrobot := s.Best(0).Score, s.Best(1).Score; cartPole < 475 || acrobot < -120 {
		t.Errorf("the best scores are %v and %v", cartPole, acrobot)
	}
	first, second := must(s.Policy(0)), must(s.Policy(1))
	if first.Network() != "4-64-64-2 tanh" || second.Network() != "6-64-64-3 tanh" || first.Layers[1].Weights[7] != second.Layers[1].Weights[7] {
		t.Errorf("%s and %s do not share their trunk", first.Network(), second.Network())
	}
}

// In this environment action 0 pays 1 and goes on, and action 1 pays 1.5 and terminates. It is always truncated after two steps.
var fork = func() string {
	must(0, env.Register(env.Env{
		ID: "Fork-v0", MaxSteps: 2, Actions: env.Actions{Discrete: 2},
		Reset: func(*graph.Random) []graph.Float { return []graph.Float{{}} },
		Step: func(state, action []graph.Float, _ *graph.Random) env.Transition {
			return env.Transition{State: state, Reward: action[0].Times(0.5).Plus(1), Terminated: action[0].Equal(graph.Const(1))}
		},
	}))
	return "Fork-v0"
}()

// With γ = ½, Q-learning's fixed point is Q₀ = 1 + Q₀/2 = 2. That of SARSA under a uniform policy is Q₀ = 1 + (Q₀ + 1.5)/4 = 11/6.
// Treating the time limit as terminal would give less, and bootstrapping past a termination would raise Q₁.
func TestActionValuesReachTheirFixedPoints(t *testing.T) {
	for algorithm, want := range map[string]float64{"SARSA": 11.0 / 6, "VanillaDQN": 2, "DQN": 2, "DoubleDQN": 2} {
		name := "dqn-cartpole"
		if algorithm == "SARSA" {
			name = "sarsa-cartpole"
		}
		s := finish(must(NewSession(fastest(), preset(name, "agent.algorithm.name="+algorithm, "env.name="+fork, "env.max_frame=30000",
			"agent.algorithm.gamma=0.5", "agent.algorithm.action_policy=random", "agent.net.hid_layers=[1]", "agent.net.hid_layers_activation=tanh",
			"agent.net.clip_grad_val=null", "agent.net.optim_spec.lr=0.02", "agent.net.lr_scheduler_spec.frame=30000"), 1)))
		layers := must(s.Policy(0)).Layers
		unit := math.Tanh(float64(layers[0].Bias[0]))
		for action, want := range []float64{want, 1.5} {
			if got := float64(layers[1].Bias[action]) + unit*float64(layers[1].Weights[action]); math.Abs(got-want) > 0.01 {
				t.Errorf("%s: action %d is worth %v, want %v", algorithm, action, got, want)
			}
		}
		must(0, s.Close())
	}
}
