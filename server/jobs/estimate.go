package jobs

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	probes    = 3 // policies, since episodes grow or shrink as one learns
	probeTurn = 100 * time.Millisecond
	// probeLimit ends a probe whose first batch is still in play.
	probeLimit = 2 * time.Second
)

// A pace is what a policy takes on this machine, in seconds.
type pace struct {
	start, episode float64
	backend        string // that played it, or was meant to
}

// Estimate bounds an evaluation's episodes, and guesses its time on idle workers from a few batches of a few of its policies.
// It plays those on this machine, and takes the workers' cores to be like its own.
func (s *Store) Estimate(ctx context.Context, backend string, spec race.Spec) (episodes int64, seconds float64, err error) {
	backend = cmp.Or(backend, device.Auto)
	if err := cmp.Or(completeSpec(&spec), s.checkBackend(backend)); err != nil {
		return 0, 0, err
	}
	episodes = spec.Episodes()
	n := min(probes, len(spec.Policies))
	for i := range n {
		candidate := spec.Policies[(2*i+1)*len(spec.Policies)/(2*n)]
		p, err := s.probe(ctx, backend, candidate.Policy, spec)
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", candidate.Name, err)
		}
		alone := p.start*float64(len(spec.Policies)) + p.episode*float64(episodes)
		seconds += alone / s.machinesLikeThis(p.backend) / float64(n)
	}
	return episodes, seconds, nil
}

// machinesLikeThis is how many times this machine's work the workers do together.
func (s *Store) machinesLikeThis(backend string) float64 {
	if device.IsGPU(backend) {
		return float64(s.slots(backend))
	}
	return float64(s.slots(trainQueue)) / float64(runtime.GOMAXPROCS(0))
}

func (s *Store) probe(ctx context.Context, backend, id string, spec race.Spec) (pace, error) {
	began := time.Now()
	file, err := s.Policy(ctx, id)
	if err != nil {
		return pace{}, err
	}
	policy, coreSeconds, err := readCandidate(file, spec)
	if err != nil {
		return pace{}, err
	}
	settings := spec.Settings
	settings.PerEpisode, settings.Record = false, false
	p := pace{episode: coreSeconds / float64(settings.Episodes) / float64(runtime.GOMAXPROCS(0)), backend: backend}
	env := cmp.Or(settings.Env, policy.Env)
	if _, builtIn := envs.BuiltIn(env); !builtIn && !s.offersHere(env) {
		return p, nil // only a worker has that environment
	}
	e, err := device.Prepare(backend, policy, settings, device.Job{Episodes: spec.Episodes()})
	if err != nil {
		return p, nil // only a worker has that back end
	}
	defer e.Close()
	p.start = min(time.Since(began), probeTurn).Seconds() // a GPU's first start is not repeated

	moment, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	played, err := e.Play(moment, device.Span{Count: settings.Episodes}, probeTurn, nil)
	switch {
	case played.Tally != nil:
		p.episode, p.backend = played.Time.Seconds()/float64(played.Tally.Progress().Done), played.Where.Backend
	case moment.Err() == nil:
		return p, err
	default:
		p.episode = max(p.episode, probeLimit.Seconds()/float64(min(e.Batch(), settings.Episodes)))
	}
	return p, ctx.Err()
}
