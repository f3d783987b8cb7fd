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
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks"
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

// The keys are those of SLM Lab's benchmarks of PPO and SAC, with shorter runs. The replay memory would have room for 2.9 GB.
func TestSpecsLikeSLMLabsOnMuJoCoRun(t *testing.T) {
	const file = `
_net: &net
  {type: MLPNet, hid_layers: [16, 16], hid_layers_activation: relu, init_fn: orthogonal_, normalize: true, clip_grad_val: 0.5, gpu: auto,
   loss_spec: {name: MSELoss}, optim_spec: {name: AdamW, lr: 3.0e-4}, lr_scheduler_spec: {name: LinearToMin, frame: "${max_frame}", min_factor: 0.1}}
_env: &env {name: "${env}", num_envs: 16, max_t: null, max_frame: "${max_frame}", normalize_obs: true, normalize_reward: true}
_meta: &meta {distributed: false, log_frequency: 1000, eval_frequency: 1000, rigorous_eval: 0, max_session: 4, max_trial: 1}
ppo:
  agent:
    name: PPO
    algorithm: {name: PPO, action_pdtype: default, action_policy: default, explore_var_spec: null, gamma: 0.99, lam: 0.95, val_loss_coef: 0.5,
      clip_eps_spec: {name: no_decay, start_val: 0.2}, time_horizon: 32, minibatch_size: 256, training_epoch: 2, normalize_v_targets: true}
    memory: {name: OnPolicyBatchReplay}
    net: {<<: *net, shared: false, use_same_optim: true, log_std_init: 0.0, actor_init_std: 0.01, critic_init_std: 1.0}
  env: *env
  meta: *meta
sac:
  agent:
    name: SoftActorCritic
    algorithm: {name: SoftActorCritic, action_pdtype: default, action_policy: default, gamma: 0.99, training_frequency: 1, training_iter: 4}
    memory: {name: Replay, batch_size: 256, max_size: 1000000, use_cer: true}
    net: {<<: *net, update_type: polyak, update_frequency: 1, polyak_coef: 0.005}
  env: *env
  meta: *meta
`
	for name, id := range map[string]string{"ppo": "Hopper-v5", "sac": "Humanoid-v5"} {
		spec := edited(must(ParseSpec([]byte(file), name)), "env="+id, "max_frame=5e6")
		learner := must(NewLearner(fastest(), spec, 1, false))
		for learner.Body.Frames() < 1100 {
			must(0, learner.Step())
		}
		if s := learner.Status(); s.Updates == 0 || math.IsNaN(s.Loss) || math.IsNaN(s.Return) {
			t.Errorf("%s stands at %+v", name, s)
		}
		must(0, learner.Close())
	}
}
