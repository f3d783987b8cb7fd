package train

import (
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train/agent"
)

// Learner trains a spec of one body a step at a time, to the same weights as a Session, with no logs and no evaluations.
type Learner struct {
	World  agent.World
	Total  int64 // frames
	Stride int64 // frames in a step
	// Body is the agent's, for a look inside it. It is nil for APG.
	Body *agent.Body

	backend  ir.Backend
	plan     *plan
	seed     uint32
	programs []compiled
	trainee  agent.Trainee
}

// NewLearner compiles a spec, but for APG, whose gradient takes seconds and waits for the first step. If probed is set, Body.Probe
// can be asked for its measures.
func NewLearner(backend ir.Backend, from *Spec, seed uint32, probed bool) (*Learner, error) {
	plan, err := from.plan()
	if err != nil {
		return nil, err
	}
	if len(plan.Bodies) != 1 {
		return nil, fmt.Errorf("the spec has %d bodies, and only one can be watched", len(plan.Bodies))
	}
	b := plan.Bodies[0]
	l := &Learner{World: b.World, Total: b.MaxFrame, Stride: int64(b.World.NumEnvs), backend: backend, plan: plan, seed: seed}
	if plan.APG != nil {
		l.Stride *= int64(plan.APG.Horizon)
		return l, nil
	}
	plan.Agents[0].Settings.Probed = probed
	if err := l.compile(); err != nil {
		return nil, err
	}
	l.Body = l.trainee.(*agent.Body)
	return l, nil
}

func (l *Learner) compile() error {
	programs, trainees, err := l.plan.compile(l.backend, l.seed)
	if err == nil {
		l.programs, l.trainee = programs, trainees[0]
	}
	return err
}

// Step trains for Stride frames.
func (l *Learner) Step() error {
	if l.trainee == nil {
		if err := l.compile(); err != nil {
			return err
		}
	}
	return l.trainee.Step()
}

// Status is where training stands.
func (l *Learner) Status() agent.Status {
	if l.trainee == nil {
		return agent.NewStatus()
	}
	return l.trainee.Report()
}

// Policy is how the learner acts now, when it does not explore.
func (l *Learner) Policy() (*policy.Policy, error) {
	if l.trainee == nil {
		return agent.Untrained(*l.plan.APG, l.World.Env, l.seed), nil
	}
	return l.trainee.Policy()
}

// EvalSettings are those with which a Session would score the policy.
func (l *Learner) EvalSettings() rollout.Settings { return l.plan.evalSettings(l.World, l.seed) }

// Close frees the back end's memory.
func (l *Learner) Close() error { return closeAll(l.programs) }

func closeAll(programs []compiled) (err error) {
	for _, p := range programs {
		err = errors.Join(err, p.Close())
	}
	return err
}
