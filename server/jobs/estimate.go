package jobs

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/rollscope/rollscope/internal/contest"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	probes    = 3 // policies, since episodes grow or shrink as one learns
	probeTime = 500 * time.Millisecond
)

// Estimate bounds an evaluation's episodes, and guesses its time on idle workers from a batch of a few of its policies.
// It plays those on this machine, and takes the workers' cores to be like its own.
func (s *Store) Estimate(ctx context.Context, backend string, spec contest.Spec) (episodes int64, seconds float64, err error) {
	backend = cmp.Or(backend, device.Auto)
	if err := cmp.Or(checkSpec(&spec), s.checkBackend(backend)); err != nil {
		return 0, 0, err
	}
	episodes = spec.Episodes()
	n := min(probes, len(spec.Policies))
	for i := range n {
		who := spec.Policies[(2*i+1)*len(spec.Policies)/(2*n)]
		start, each, err := s.probe(ctx, backend, who.Policy, spec)
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", who.Name, err)
		}
		seconds += (start*float64(len(spec.Policies)) + each*float64(episodes)) / float64(n)
	}
	if device.IsGPU(backend) {
		return episodes, seconds / float64(s.slots(backend)), nil
	}
	return episodes, seconds * float64(runtime.GOMAXPROCS(0)) / float64(s.slots(trainLane)), nil
}

// probe returns the seconds that it takes to start a policy, and to play an episode.
func (s *Store) probe(ctx context.Context, backend, id string, spec contest.Spec) (start, each float64, err error) {
	began := time.Now()
	file, err := s.Policy(ctx, id)
	if err != nil {
		return 0, 0, err
	}
	policy, coreSeconds, err := check(file, spec)
	if err != nil {
		return 0, 0, err
	}
	settings := spec.Settings
	settings.PerEpisode, settings.Record = false, false
	each = coreSeconds / float64(settings.Episodes) / float64(runtime.GOMAXPROCS(0))
	e, err := device.Prepare(backend, policy, settings)
	if err != nil {
		return 0, each, nil // only a worker has that back end
	}
	defer e.Close()
	start = min(time.Since(began), probeTime).Seconds() // a GPU's first start is not repeated
	moment, cancel := context.WithTimeout(ctx, probeTime)
	defer cancel()
	batch := min(e.Batch(), settings.Episodes)
	if played, _ := e.Play(moment, device.Span{Count: batch}, 0, nil); played.Tally != nil {
		return start, played.Time.Seconds() / float64(played.Tally.Progress().Done), nil
	}
	return start, max(each, probeTime.Seconds()/float64(max(1, batch))), ctx.Err()
}
