package rollout

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// Progress counts the episodes that are finished, and their steps.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	Steps int64 `json:"steps"`
}

// Evaluate plays all the episodes of settings on one back end, calling progress (which may be nil) every few tens of
// milliseconds at most. If ctx is cancelled it returns ctx's error, with a partial result if any episode had finished.
func Evaluate(ctx context.Context, backend ir.Backend, policy *policy.Policy, settings Settings, progress func(Progress)) (*Result, error) {
	began := time.Now()
	e, err := NewEvaluator(backend, policy, settings)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	playing := time.Now()
	tally, err := e.Play(ctx, 0, e.settings.Episodes, progress)
	return tally.Result(backend.Info(), time.Since(playing), time.Since(began)), err
}

// Evaluator is a compiled evaluation. It serves one goroutine at a time.
type Evaluator struct {
	settings Settings
	env      *env.Env
	policy   *policy.Policy
	shape    unrollShape
	unroll   *unroll
	machine  ir.Machine
	words    []uint32  // for reading a buffer
	lengths  []float32 // of a batch's episodes
	values   []float32 // one of their sums
	tracks   []track   // of a batch that is being recorded
}

// NewEvaluator compiles an evaluation, for batches no larger than the back end and the number of episodes call for.
func NewEvaluator(backend ir.Backend, policy *policy.Policy, settings Settings) (*Evaluator, error) {
	settings, e, err := settings.resolve(policy)
	if err != nil {
		return nil, err
	}
	shape := fit(backend.Info(), newUnroll(policy, e, settings, unrollShape{blocks: 1, passes: 1}), settings.Episodes)
	if settings.Record {
		shape.passes, shape.recording = 1, true
	}
	return load(backend, policy, e, settings, shape)
}

// fit sizes the batch and the passes by the cost and the memory of the smallest unroll.
func fit(info ir.Info, smallest *unroll, episodes int64) unrollShape {
	cost := ir.Cost(smallest.advance.Body)
	lanes := min(int64(info.Lanes), int64(info.Lanes)*int64(info.Burst)/int64(cost), episodes)
	free, perLane := info.Memory, 4*int64(smallest.state.Len+smallest.sums.Len+2)
	for _, b := range smallest.Program().Buffers {
		free -= 4 * int64(b.Words)
	}
	lanes = max(1, min(lanes, free/2/perLane))
	return unrollShape{blocks: ir.Blocks(int(lanes)), passes: max(1, info.Burst/cost)}
}

func load(backend ir.Backend, policy *policy.Policy, e *env.Env, settings Settings, shape unrollShape) (*Evaluator, error) {
	u := newUnroll(policy, e, settings, shape)
	machine, err := backend.Load(u.Program())
	if err != nil {
		return nil, err
	}
	if err := u.world.upload(machine, policy); err != nil {
		return nil, errors.Join(err, machine.Close())
	}
	return &Evaluator{settings: settings, env: e, policy: policy, shape: shape, unroll: u, machine: machine}, nil
}

// Use switches to another policy with the same network, without compiling again.
func (e *Evaluator) Use(policy *policy.Policy) error {
	if err := policy.Check(); err != nil {
		return err
	}
	if nn.Signature(policy) != nn.Signature(e.policy) || policy.Task != e.policy.Task {
		return fmt.Errorf("the evaluator was compiled for another task, or another network (%s) than this policy's (%s)", e.policy.Network(), policy.Network())
	}
	e.policy = policy
	return e.unroll.world.upload(e.machine, policy)
}

// Batch is how many episodes are in flight at a time.
func (e *Evaluator) Batch() int { return e.shape.blocks * ir.Lanes }

// Close frees the back end's memory.
func (e *Evaluator) Close() error { return e.machine.Close() }

// Play plays count episodes, from the number first on. Even with an error, the tally holds those from first on that were finished.
func (e *Evaluator) Play(ctx context.Context, first, count int64, progress func(Progress)) (*Tally, error) {
	t := newTally(e.settings, e.env, e.policy, first)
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
	for err == nil && t.episodes < count {
		batch := int(min(count-t.episodes, int64(e.Batch())))
		if err = e.finish(first+t.episodes, batch, tick); err == nil {
			err = e.collect(t, batch)
		}
		if err == nil {
			err = tick()
		}
	}
	return t, err
}

// finish plays a batch to its end, calling tick between runs.
func (e *Evaluator) finish(first int64, batch int, tick func() error) error {
	if err := e.unroll.start(e.machine, e.settings, first, batch); err != nil {
		return err
	}
	if e.settings.Record {
		return e.record(batch, tick)
	}
	for taken := e.shape.passes; ; taken += e.shape.passes {
		if err := e.machine.Run(e.unroll.advance, ir.Blocks(batch)); err != nil || taken >= e.settings.decisions() {
			return err
		}
		live, err := e.read(e.unroll.live, batch)
		if err != nil || slices.Max(live) == 0 {
			return err
		}
		if err := tick(); err != nil {
			return err
		}
	}
}

// read downloads the blocks of v that hold a batch. The words last until the next call.
func (e *Evaluator) read(v program.View, batch int) ([]uint32, error) {
	n := ir.Blocks(batch) * v.Len * ir.Lanes
	e.words = slices.Grow(e.words[:0], n)[:n]
	return e.words, e.machine.Read(v.Buffer, 0, e.words)
}

// collect adds a finished batch to t, or nothing if it fails.
func (e *Evaluator) collect(t *Tally, batch int) error {
	steps, err := e.read(e.unroll.steps, batch)
	if err != nil {
		return err
	}
	e.lengths = e.lengths[:0]
	for _, n := range steps[:batch] {
		e.lengths = append(e.lengths, float32(int(n)*e.settings.ActionRepeat))
	}
	sums, err := e.read(e.unroll.sums, batch)
	if err != nil {
		return err
	}
	t.add(e.lengths, func(row int) []float32 {
		e.values = e.values[:0]
		for lane := range batch {
			e.values = append(e.values, math.Float32frombits(sums[e.unroll.sums.Word(lane, row)]))
		}
		return e.values
	})
	t.tracks = append(t.tracks, e.tracks...)
	return nil
}
