package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/rollscope/rollscope/core/engine/hosted"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Progress counts the episodes that are finished, and their steps.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	Steps int64 `json:"steps"`
}

// Evaluator is a compiled evaluation. It serves one goroutine at a time.
type Evaluator struct {
	env     *envs.Environment
	policy  *policy.Policy
	asked   Settings // as they were given
	batch   batch
	pace    pace
	results results
}

// NewEvaluator compiles an evaluation, for batches no larger than the back end and the number of episodes call for.
func NewEvaluator(backend ir.Backend, p *policy.Policy, settings Settings) (*Evaluator, error) {
	return NewEvaluatorAmong(1, backend, p, settings)
}

// NewEvaluatorAmong is NewEvaluator for one of n that divide an External environment's batch and its processes among them.
func NewEvaluatorAmong(n int, backend ir.Backend, p *policy.Policy, settings Settings) (*Evaluator, error) {
	resolved, e, err := settings.ResolveEnv(p)
	if err != nil {
		return nil, err
	}
	evaluator, err := load(backend, p, e, resolved, n, nil)
	if err == nil {
		evaluator.asked = settings
	}
	return evaluator, err
}

func load(backend ir.Backend, p *policy.Policy, e *envs.Environment, settings Settings, among int, film func(envs.Frame) error) (*Evaluator, error) {
	u := newUnroll(p, e, envs.Use{MaxSteps: settings.EpisodeLength, OneProcess: among > 1, Film: film})
	info, cost := backend.Info(), DecisionCost(p, e, settings.ActionRepeat)
	rows := e.Simulator.StateSize() + len(MetricsOf(p, e)) + statusRows
	u.trace(p, e, settings, ir.Blocks(fitLanes(info, u, rows, cost, min(settings.Episodes, cmp.Or(int64(e.Batch/among), settings.Episodes)))))
	machine, err := hosted.Load(backend, u.Program())
	if err != nil {
		return nil, err
	}
	if err := u.upload(machine, p); err != nil {
		return nil, errors.Join(err, machine.Close())
	}
	traced := max(1, ir.Cost(u.advance.Body)/settings.decisions())
	return &Evaluator{
		env: e, policy: p, batch: batch{unroll: u, machine: machine, settings: settings},
		pace: pace{cost: cost, most: info.Burst / traced, device: info.Lanes},
	}, nil
}

// Takes reports whether the evaluator is as good for a policy and settings as a new one: whether it has the same network and
// environment, and the settings differ only in their seed, their listing of episodes and a number of them that its batch suits.
func (e *Evaluator) Takes(p *policy.Policy, s Settings) bool {
	batch, asked := int64(e.Batch()), e.asked
	wideEnough := cmp.Or(s.Episodes, defaultEpisodes) <= batch || cmp.Or(asked.Episodes, defaultEpisodes) > batch
	asked.Episodes, asked.Seed, asked.PerEpisode = s.Episodes, s.Seed, s.PerEpisode
	return wideEnough && reflect.DeepEqual(s, asked) && e.fits(p)
}

func (e *Evaluator) fits(p *policy.Policy) bool {
	return nn.Signature(p) == nn.Signature(e.policy) && p.Definition().Equal(e.policy.Definition())
}

// UseWith switches to a policy and settings that the evaluator Takes.
func (e *Evaluator) UseWith(p *policy.Policy, s Settings) error {
	resolved, err := s.resolveIn(e.env, p)
	if err != nil {
		return err
	}
	e.batch.settings = resolved
	return e.Use(p)
}

// Use switches to another policy with the same network and environment, without compiling again.
func (e *Evaluator) Use(p *policy.Policy) error {
	if !e.fits(p) {
		return fmt.Errorf("the evaluator was compiled for another task, or another network (%s) than this policy's (%s)", e.policy.Network(), p.Network())
	}
	if err := nn.CheckFit(p, e.env); err != nil {
		return err
	}
	e.policy = p
	return e.batch.actor.Upload(e.batch.machine, p)
}

// Batch is how many episodes are in flight at a time.
func (e *Evaluator) Batch() int { return e.batch.advance.Blocks * ir.Lanes }

// Close frees the back end's memory.
func (e *Evaluator) Close() error { return e.batch.machine.Close() }

// Play plays count episodes, from the number first on. Even with an error, the tally holds those from first on that were finished.
func (e *Evaluator) Play(ctx context.Context, first, count int64, progress func(Progress)) (*Tally, error) {
	return e.PlayWhile(ctx, first, count, progress, func() bool { return true })
}

// PlayWhile is Play, but after the first batch it starts episodes only while more holds.
func (e *Evaluator) PlayWhile(ctx context.Context, first, count int64, progress func(Progress), more func() bool) (*Tally, error) {
	b, t := &e.batch, newTally(e.batch.settings, e.env, e.policy, first)
	b.open(int(min(count, int64(e.Batch()))))
	e.results.open(first, int(min(count, int64(e.window()))), len(t.metrics))
	tick := func() error {
		if progress != nil {
			progress(Progress{Done: t.episodes, Total: count, Steps: t.steps})
		}
		if t.episodes == count {
			return nil
		}
		return ctx.Err()
	}
	err := ctx.Err()
	for next := first; err == nil && t.episodes < count; err = cmp.Or(err, tick()) {
		next = e.fill(next, first+count)
		if b.settings.Record {
			err = e.record(t, tick)
		} else {
			err = e.advance(t, next == first+count)
		}
		if !more() {
			count = next - first
		}
	}
	return t, err
}

// window is how far the latest episode may be ahead of the earliest that has not ended. It bounds the memory for results.
func (e *Evaluator) window() int {
	const turns, most = 128, 1 << 20
	return max(2*e.Batch(), min(turns*e.Batch(), most))
}

// fill gives the idle lanes the episodes from next on, and returns the first that is left.
func (e *Evaluator) fill(next, end int64) int64 {
	b, end := &e.batch, min(end, e.results.limit())
	for lane := 0; lane < b.lanes && next < end && b.inFlight < b.lanes; lane++ {
		if !b.busy[lane] {
			b.assign(lane, uint32(next))
			next++
		}
	}
	return next
}

// advance runs the batch once, and tallies what has ended. If no episode is left to start, it then closes the gaps.
func (e *Evaluator) advance(t *Tally, draining bool) error {
	b := &e.batch
	if err := b.run(e.pace.fit(ir.Blocks(b.lanes))); err != nil {
		return err
	}
	waste, err := b.harvest(&e.results)
	if err != nil {
		return err
	}
	e.pace.learn(waste)
	e.results.flush(t)
	if draining {
		return b.compact()
	}
	return nil
}
