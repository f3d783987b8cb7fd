package deep

import (
	"cmp"
	"errors"
	"io"
	"math"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/core/train/agent"
)

const (
	// testEpisodes fill one block, which costs no more than one episode.
	testEpisodes = ir.Lanes
	// freshEpisodes is how many tell a checkpoint's true worth.
	freshEpisodes = 4 * ir.Lanes
)

// classic is an agent in a classic-control environment. It measures:
//
//	return                        the mean of the same few test episodes at each point
//	score, fresh                  instead, if the parameter episodes is set: the mean of that many new episodes, and of many more
//	value                         the estimated value of a first state
//	goals                         how many training episodes have terminated
//	variance, baseline_variance   of REINFORCE's gradient
//	shift                         the percentage by which an update of PPO changes an action's probability, on average
type classic struct {
	presentation
	learner   *train.Learner
	evaluator *rollout.Evaluator
	inspector *inspector
	episodes  int64
	points    int64 // measured so far
	closers   []io.Closer
}

func (p presentation) build(backend ir.Backend, learner *train.Learner, r demo.Recipe) (_ demo.Experiment, err error) {
	c := &classic{presentation: p, learner: learner, episodes: int64(r.Number("episodes")), closers: []io.Closer{learner}}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.Close())
		}
	}()
	learner.Body.Probe = agent.Probe{Variance: math.NaN(), BaselineVariance: math.NaN(), Shift: math.NaN()}
	first, err := c.freeze()
	if err != nil {
		return nil, err
	}
	tests := learner.EvalSettings()
	tests.Episodes = testEpisodes
	tests.Stochastic = outputKind(first.policy) == demo.Probability
	if c.evaluator, err = rollout.NewEvaluator(backend, first.policy, tests); err != nil {
		return nil, err
	}
	c.closers = append(c.closers, c.evaluator)
	if c.inspector, err = newInspector(backend, learner.World.Env, first, tests); err != nil {
		return nil, err
	}
	c.closers = append(c.closers, c.inspector.machine)
	return c, nil
}

func outputKind(p *policy.Policy) demo.OutputKind {
	switch p.Head {
	case policy.Argmax:
		return demo.Value
	case policy.Categorical:
		return demo.Probability
	default:
		return demo.None
	}
}

func (c *classic) Close() error { return closeAll(c.closers) }

func (c *classic) Outline() demo.Outline {
	l := c.learner
	return demo.Outline{Scene: l.World.Env.ID, Total: l.Total, Stride: l.Stride, StepsPerSecond: c.stepsPerSecond, Actions: c.actions}
}

// Step shows the transition of the first environment. That may have been reset since, so the inspector takes the step again.
func (c *classic) Step(watch bool) (*demo.Transition, error) {
	if !watch {
		return nil, c.learner.Step()
	}
	state := c.learner.Body.State()
	if err := c.learner.Step(); err != nil {
		return nil, err
	}
	transition, _ := c.inspector.step(0, 0, state, c.inspector.bound(c.learner.Body.Action()))
	return &transition, c.inspector.err
}

func (c *classic) freeze() (*snapshot, error) {
	critic := c.learner.Body.Critic()
	p, err := c.learner.Policy()
	return &snapshot{c, p, critic}, err
}

func (c *classic) Freeze() (demo.Snapshot, error) { return c.freeze() }

func (c *classic) Measure(now demo.Snapshot) (_ map[string]float64, err error) {
	s, probe := now.(*snapshot), &c.learner.Body.Probe
	atStart := c.inspector.decide(s, 0, 0, c.inspector.reset(0))[0]
	measured := map[string]float64{
		"value": float64(atStart[valueRow]), "goals": float64(probe.Terminations),
		"variance": probe.Variance, "baseline_variance": probe.BaselineVariance, "shift": 100 * probe.Shift,
	}
	probe.Wanted = true
	if c.episodes == 0 {
		measured["return"], err = c.meanReturn(s.policy, 0, testEpisodes)
	} else { // each checkpoint is scored on episodes of its own, which lie after the fresh ones
		var again error
		measured["score"], err = c.meanReturn(s.policy, freshEpisodes+c.points*c.episodes, c.episodes)
		measured["fresh"], again = c.meanReturn(s.policy, 0, freshEpisodes)
		err = cmp.Or(err, again)
	}
	c.points++
	return measured, cmp.Or(err, c.inspector.err)
}

func (c *classic) meanReturn(p *policy.Policy, first, count int64) (float64, error) {
	result, err := test(c.evaluator, p, first, count)
	if err != nil {
		return 0, err
	}
	return result.Score(), nil
}
