package device

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// Evaluate is rollout.Evaluate on the named back end, with all of its cores or GPUs. The result names what played it.
//
// A GPU back end that is named and cannot be used is an error. If a GPU fails later, the others or else the processor play its
// episodes, and the result's notices say so.
func Evaluate(
	ctx context.Context, name string, policy *policy.Policy, settings rollout.Settings, progress func(rollout.Progress),
) (*rollout.Result, error) {
	c := Cache{Backend: name}
	defer c.Close()
	return c.Evaluate(ctx, policy, settings, progress)
}

// Cache evaluates one policy after another, and compiles only for one that the last programs cannot play.
type Cache struct {
	Backend    string
	Job        Job
	evaluation *Evaluation
}

// Evaluate is as the function of that name.
func (c *Cache) Evaluate(ctx context.Context, p *policy.Policy, settings rollout.Settings, progress func(rollout.Progress)) (*rollout.Result, error) {
	began := time.Now()
	if err := c.prepare(p, settings); err != nil {
		return nil, err
	}
	played, err := c.evaluation.Play(ctx, Span{0, c.evaluation.settings.Episodes}, 0, progress)
	if played.Tally == nil {
		return nil, err
	}
	result := played.Tally.Result(played.Where, played.Time, time.Since(began))
	result.Notices = slices.Concat(played.Notices, result.Notices)
	return result, err
}

func (c *Cache) prepare(p *policy.Policy, settings rollout.Settings) (err error) {
	if c.evaluation != nil && c.evaluation.Takes(p, settings, c.Job) {
		return c.evaluation.Use(p, settings)
	}
	c.Close()
	c.evaluation, err = Prepare(c.Backend, p, settings, c.Job)
	return err
}

// Close frees the devices' memory.
func (c *Cache) Close() {
	if c.evaluation != nil {
		c.evaluation.Close()
		c.evaluation = nil
	}
}

// Prepare picks the devices for an evaluation, as [Evaluate] describes, and compiles it for them.
func Prepare(name string, policy *policy.Policy, settings rollout.Settings, job Job) (*Evaluation, error) {
	settings, made, err := settings.ResolveEnv(policy)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{backend: name, policy: policy, settings: settings, external: made.External, among: 1, wantsGPU: wantsGPU(name, policy, made, settings, job)}
	var workers []worker
	switch {
	case IsGPU(name):
		var problems []string
		if workers, problems = startAll(candidates(name)); workers == nil {
			return nil, unusable(name, problems)
		}
		e.passOver(name, problems)
	case e.wantsGPU:
		// One back end at a time, since both may reach the same GPU.
		for _, name := range gpuNames {
			if workers == nil {
				var problems []string
				workers, problems = startAll(onlyGPUs(cards[name]()))
				e.passOver(name, problems)
			}
		}
	}
	if workers == nil {
		cores := runtime.GOMAXPROCS(0)
		e.among = independentRunners(made, settings, cores)
		backend, err := Open(name, cores/e.among)
		if err != nil {
			return nil, err
		}
		workers = slices.Repeat([]worker{{Backend: backend}}, e.among)
	}
	e.compile(workers)
	return e, nil
}

// Takes reports whether Use can switch to a policy and settings, on the devices that Prepare would pick for them.
func (e *Evaluation) Takes(p *policy.Policy, settings rollout.Settings, job Job) bool {
	settings, made, err := settings.ResolveEnv(p)
	if err != nil || e.wantsGPU != wantsGPU(e.backend, p, made, settings, job) {
		return false
	}
	if len(e.runners) > 1 && settings.Episodes > e.settings.Episodes { // each was compiled for its share
		return false
	}
	return !slices.ContainsFunc(e.runners, func(r *runner) bool { return r.err != nil || !r.evaluator.Takes(p, settings) })
}

// Use switches to a policy and settings that the evaluation Takes, without compiling again.
func (e *Evaluation) Use(p *policy.Policy, settings rollout.Settings) (err error) {
	if e.settings, err = settings.Resolve(p); err != nil {
		return err
	}
	e.policy = p
	for _, r := range e.runners {
		r.episodes, r.err = 0, r.evaluator.UseWith(p, e.settings) // Play passes over a device that fails
	}
	return nil
}

func (e *Evaluation) passOver(name string, problems []string) {
	for _, problem := range problems {
		e.notices = append(e.notices, fmt.Sprintf("%s could not use %s", name, problem))
	}
}
