package deep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
)

const (
	// testSeedBit sets the seed of a run's test episodes apart from that of its training, as the lab does.
	testSeedBit = 1 << 31
	// testEpisodes fill one block, which costs no more than one episode.
	testEpisodes = ir.Lanes
	// freshEpisodes is how many tell a checkpoint's true worth.
	freshEpisodes = 4 * ir.Lanes
)

// trainer is one of the lab's agents in a classic environment. It measures:
//
//	return                        the mean of the same few test episodes at each point
//	score, fresh                  instead, if the parameter episodes is set: the mean of that many new episodes, and of many more
//	value                         the estimated value of a first state
//	goals                         how many training episodes have terminated
//	variance, baseline_variance   of REINFORCE's gradient
//	shift                         the percentage by which an update of PPO changes an action's probability, on average
type trainer struct {
	body      *agent.Body
	settings  agent.Settings
	world     agent.World
	look      look
	total     int64
	episodes  int64
	points    int64 // measured so far
	stage     *stage
	evaluator *rollout.Evaluator
	held      []io.Closer
}

func newTrainer(backend ir.Backend, plan *spec.Plan, r demo.Recipe) (_ demo.Experiment, err error) {
	a := plan.Agents[0]
	t := &trainer{settings: a.Settings, world: a.Worlds[0], total: plan.Bodies[0].MaxFrame, episodes: int64(r.Number("episodes"))}
	name, _, _ := strings.Cut(t.world.Env.ID, "-")
	if t.look = looks[name]; t.look.actions == nil {
		return nil, fmt.Errorf("no lesson can show %s", t.world.Env.ID)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, t.Close())
		}
	}()
	t.settings.Probed = slices.Contains(r.Measures, "variance") || slices.Contains(r.Measures, "shift")
	learner, err := agent.New(backend, t.settings, a.Worlds, a.Places, r.Seed)
	if err != nil {
		return nil, err
	}
	t.body, t.held = learner.Bodies[0], append(t.held, learner)
	t.body.Probe = agent.Probe{Variance: math.NaN(), BaselineVariance: math.NaN(), Shift: math.NaN()}
	first, err := t.freeze()
	if err != nil {
		return nil, err
	}
	if t.stage, err = newStage(backend, t.world.Env.ID, first, t.outputKind(), r.Seed^testSeedBit); err != nil {
		return nil, err
	}
	t.held = append(t.held, t.stage.machine)
	tests := rollout.Settings{
		Episodes: testEpisodes, EpisodeLength: t.world.MaxSteps, Seed: r.Seed ^ testSeedBit, Stochastic: t.stage.kind == demo.Probability,
	}
	if t.evaluator, err = rollout.NewEvaluator(backend, first.policy, tests); err != nil {
		return nil, err
	}
	t.held = append(t.held, t.evaluator)
	return t, nil
}

func (t *trainer) outputKind() string {
	switch {
	case t.world.Env.Actions.Discrete == 0:
		return demo.None
	case t.settings.Greedy:
		return demo.Value
	}
	return demo.Probability
}

func (t *trainer) Close() (err error) {
	for _, c := range t.held {
		err = errors.Join(err, c.Close())
	}
	return err
}

func (t *trainer) Outline() demo.Outline {
	return demo.Outline{
		Scene: t.world.Env.ID, Total: t.total, Stride: int64(t.world.NumEnvs), StepsPerSecond: t.look.stepsPerSecond, Actions: t.look.actions,
	}
}

// Step shows the first copy's move. The copy itself may have been reset since, so the stage makes the move again.
func (t *trainer) Step(watch bool) (*demo.Move, error) {
	if !watch {
		return nil, t.body.Step()
	}
	state := t.body.State()
	if err := t.body.Step(); err != nil {
		return nil, err
	}
	action := nn.Bound([]graph.Float{graph.Const(float64(t.body.Action()))}, t.world.Env.Actions, t.settings.Rescale)
	move, _ := t.stage.apply(0, 0, state, float32(nn.Constant(action[0])))
	return &move, t.stage.err
}

func (t *trainer) freeze() (*brain, error) {
	critic := t.body.Critic()
	policy, err := t.body.Policy()
	return &brain{t, policy, critic}, err
}

func (t *trainer) Freeze() (demo.Snapshot, error) { return t.freeze() }

func (t *trainer) Measure(now demo.Snapshot) (_ map[string]float64, err error) {
	b, probe := now.(*brain), &t.body.Probe
	measured := map[string]float64{
		"value": float64(t.stage.consider(b, 0, 0, t.stage.start(0))[0][valueRow]), "goals": float64(probe.Terminations),
		"variance": probe.Variance, "baseline_variance": probe.BaselineVariance, "shift": 100 * probe.Shift,
	}
	if probe.Wanted = true; t.episodes == 0 {
		measured["return"], err = t.test(b.policy, 0, testEpisodes)
	} else { // each checkpoint is scored on episodes of its own, which lie after the fresh ones
		var again error
		measured["score"], err = t.test(b.policy, freshEpisodes+t.points*t.episodes, t.episodes)
		measured["fresh"], again = t.test(b.policy, 0, freshEpisodes)
		err = cmp.Or(err, again)
	}
	t.points++
	return measured, cmp.Or(err, t.stage.err)
}

// test is a policy's mean return on a range of episodes.
func (t *trainer) test(policy *policy.Policy, first, count int64) (float64, error) {
	if err := t.evaluator.Use(policy); err != nil {
		return 0, err
	}
	tally, err := t.evaluator.Play(context.Background(), first, count, nil)
	if err != nil {
		return 0, err
	}
	return tally.Result(ir.Info{}, 0, 0).Score(), nil
}
