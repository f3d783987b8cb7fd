package rollout

import (
	"context"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
)

// Evaluate plays all the episodes of settings on one back end, calling progress (which may be nil) every few tens of
// milliseconds at most. If ctx is cancelled it returns ctx's error, with a partial result if any episode had finished.
func Evaluate(ctx context.Context, backend ir.Backend, p *policy.Policy, settings Settings, progress func(Progress)) (*Result, error) {
	c := Cache{Backend: backend}
	defer c.Close()
	return c.Evaluate(ctx, p, settings, progress)
}

// Cache evaluates one policy after another, and compiles only for one that the last program cannot play.
type Cache struct {
	Backend   ir.Backend
	evaluator *Evaluator
}

// Evaluate is as the function of that name.
func (c *Cache) Evaluate(ctx context.Context, p *policy.Policy, settings Settings, progress func(Progress)) (*Result, error) {
	began := time.Now()
	if err := c.prepare(p, settings); err != nil {
		return nil, err
	}
	playing := time.Now()
	tally, err := c.evaluator.Play(ctx, 0, c.evaluator.batch.settings.Episodes, progress)
	return tally.Result(c.Backend.Info(), time.Since(playing), time.Since(began)), err
}

func (c *Cache) prepare(p *policy.Policy, settings Settings) (err error) {
	if c.evaluator != nil && c.evaluator.Takes(p, settings) {
		return c.evaluator.UseWith(p, settings)
	}
	if err := c.Close(); err != nil {
		return err
	}
	c.evaluator, err = NewEvaluator(c.Backend, p, settings)
	return err
}

// Close frees the back end's memory.
func (c *Cache) Close() error {
	e := c.evaluator
	if c.evaluator = nil; e == nil {
		return nil
	}
	return e.Close()
}
