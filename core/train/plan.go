package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
)

// evalSeedBit sets the seed of a session's evaluations apart from the small ones that people type.
const evalSeedBit = 1 << 31

// plan is what a session of a spec does.
type plan struct{ *spec.Plan }

func (s *Spec) plan() (*plan, error) {
	read, err := spec.Read(s.tree, spec.Sources{Assets: s.assets, Options: envs.Options{Shipped: Shipped}})
	if err != nil {
		return nil, err
	}
	if s.Name() == "" {
		return nil, errors.New("the spec needs a name")
	}
	for _, path := range s.set {
		if slices.ContainsFunc(read.Unread, func(unread string) bool { return strings.HasPrefix(path+".", unread+".") }) {
			return nil, fmt.Errorf("%s was set, but this spec's algorithm has no such setting, or another overrides it", path)
		}
	}
	return &plan{read}, nil
}

func (p *plan) notices() []string {
	notices := slices.Clone(p.Notices)
	for _, path := range p.Unread {
		notices = append(notices, path+" has no effect here")
	}
	return notices
}

// bodyName is what a body adds to the names of its session's files: nothing, unless there are several.
func (p *plan) bodyName(i int) string {
	if b := p.Bodies[i]; len(p.Bodies) > 1 {
		return fmt.Sprintf("_a%d_e%d_b%d", b.A, b.E, b.B)
	}
	return ""
}

// compiled is a program and its state: an *agent.Agent or an *agent.APG.
type compiled interface {
	Work() int64
	Archive(archive.Archive)
	Close() error
}

// compile gives a program for each agent, and a trainee for each body.
func (p *plan) compile(backend ir.Backend, seed uint32) (programs []compiled, trainees []agent.Trainee, err error) {
	if p.APG != nil {
		apg, err := agent.NewAPG(backend, *p.APG, p.Bodies[0].World.Env, seed)
		if err != nil {
			return nil, nil, err
		}
		return []compiled{apg}, []agent.Trainee{apg}, nil
	}
	var agents []*agent.Agent
	for _, a := range p.Agents {
		built, err := agent.New(backend, a.Settings, a.Worlds, a.Places, seed)
		if err != nil {
			return nil, nil, errors.Join(err, closeAll(programs))
		}
		programs, agents = append(programs, built), append(agents, built)
	}
	for _, b := range p.Bodies {
		trainees = append(trainees, agents[b.A].Bodies[b.Index])
	}
	return programs, trainees, nil
}

// evalSettings are those of every evaluation in a world, so that all score the same episodes.
func (p *plan) evalSettings(w agent.World, seed uint32) rollout.Settings {
	return rollout.Settings{Episodes: w.Env.DistinctEpisodes(p.EvalEpisodes), EpisodeLength: w.MaxSteps, Seed: seed ^ evalSeedBit}
}
