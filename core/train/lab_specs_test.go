package train

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/train/spec"
)

func TestARetiredIDMeansTodaysTask(t *testing.T) {
	for id, want := range map[string]string{
		"Hopper-v2": "Hopper-v4", "Walker2d-v3": "Walker2d-v4", "Pusher-v2": "Pusher-v5",
		"RoboschoolHopper-v1": "Hopper-v5", "RoboschoolHumanoid-v0": "Humanoid-v5", "RoboschoolInvertedDoublePendulum-v1": "InvertedDoublePendulum-v5",
	} {
		s := small("ppo-pendulum", "env.name="+id)
		run := must(NewRun(s, Options{}))
		notices := strings.Join(run.Notices(), "\n")
		if run.Environments()[0].ID != want || !strings.Contains(notices, id+" is retired, so "+want) ||
			strings.Contains(notices, "cannot be compared") != strings.HasPrefix(id, "Roboschool") {
			t.Errorf("%s gave %s, and %q", id, run.Environments()[0].ID, notices)
		}
		// Analysis takes the task, and so the random baseline, from the saved spec.
		store := create(s, Options{})
		for _, file := range []string{"ppo_pendulum_spec.json", "ppo_pendulum_t0_spec.json"} {
			if saved := must(ParseSpec(store.MapFS[file].Data, "")).tree["env"].(spec.Tree)["name"]; saved != want {
				t.Errorf("%s: %s names %v", id, file, saved)
			}
		}
		must(OpenRun(store))
	}
	for _, id := range []string{"RoboschoolHumanoidFlagrun-v1", "RoboschoolInvertedPendulumSwingup-v1"} {
		if _, err := preset("ppo-pendulum", "env.name="+id).Check(); err == nil {
			t.Errorf("%s, which MuJoCo lacks, was accepted", id)
		}
	}
}

func TestTheLengthOfARunFillsMaxFrame(t *testing.T) {
	s := preset("ppo-cartpole", "env.max_frame=${max_frame}", "agent.net.lr_scheduler_spec.frame=${max_frame}")
	must(0, s.SetFrames(50_000))
	if plan := must(s.plan()); plan.Bodies[0].MaxFrame != 50_000 || plan.Agents[0].Settings.Actor.Rate.FallsUntil != 50_000 {
		t.Errorf("got %+v", plan.Agents[0].Settings.Actor.Rate)
	}
}

func TestPPOLearnsFromWholeEpisodes(t *testing.T) {
	const file = `{"ppo": {"agent": [{
		"algorithm": {"name": "PPO", "gamma": 0.99, "lam": 0.95, "clip_eps_spec": {"name": "no_decay", "start_val": 0.2},
			"training_frequency": 4, "training_epoch": 8, "minibatch_size": %s},
		"memory": {"name": "OnPolicyReplay"},
		"net": {"hid_layers": [32], "hid_layers_activation": "tanh", "optim_spec": {"name": "Adam", "lr": 0.004}}}],
		"env": [{"name": "CartPole-v0", "num_envs": 2, "max_frame": 20000}], "meta": {"eval_frequency": 5000}}}`
	for _, minibatch := range []string{"null", "64"} {
		s := must(ParseSpec(fmt.Appendf(nil, file, minibatch), ""))
		session := finish(must(NewSession(fastest(), s, 1)))
		if got := session.bodies[0].Report().Return; got < 120 { // acting at random gives 22
			t.Errorf("with a minibatch of %s the return is %v", minibatch, got)
		}
		must(0, session.Close())
		if _, err := edited(s, "agent.algorithm.time_horizon=128").Check(); err == nil || !strings.Contains(err.Error(), "OnPolicyBatchReplay") {
			t.Errorf("a horizon of 128 episodes gave %v", err)
		}
	}
}

func TestATargetNetworkThatNeverChangesIsNoticed(t *testing.T) {
	s := preset("dqn-cartpole", "agent.net.update_type=polyak", "agent.net.update_frequency=0.9", "agent.net.polyak_coef=null")
	if notices := must(s.Check()); len(notices) != 1 || !strings.Contains(notices[0], "polyak_coef is 0") {
		t.Errorf("got %q", notices)
	}
}

func TestEvaluationsThatDwarfALongTrainingAreNoticed(t *testing.T) {
	for assignment, noticed := range map[string]bool{
		"meta.rigorous_eval=0": true, "meta.rigorous_eval=32": false, "meta.eval_frequency=10000": false, "env.max_frame=100000": false,
	} {
		notices := must(preset("ppo-hopper", "meta.rigorous_eval=0", "meta.eval_frequency=1000", assignment).Check())
		if strings.Contains(strings.Join(notices, ""), "evaluations may take 32 times") != noticed {
			t.Errorf("%s: got %q", assignment, notices)
		}
	}
}
