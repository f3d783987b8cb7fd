package device

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/envs"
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
	began := time.Now()
	j, err := Prepare(name, policy, settings)
	if err != nil {
		return nil, err
	}
	defer j.Close()
	played, err := j.Play(ctx, Span{0, j.settings.Episodes}, 0, progress)
	if played.Tally == nil {
		return nil, err
	}
	result := played.Tally.Result(played.Where, played.Time, time.Since(began))
	result.Notices = slices.Concat(played.Notices, result.Notices)
	return result, err
}

// Prepare picks the devices for an evaluation, as [Evaluate] describes, and compiles it for them.
func Prepare(name string, policy *policy.Policy, settings rollout.Settings) (*Evaluation, error) {
	settings, e, err := settings.ResolveEnv(policy)
	if err != nil {
		return nil, err
	}
	j := &Evaluation{policy: policy, settings: settings}
	var workers []worker
	switch {
	case IsGPU(name):
		var problems []string
		if workers, problems = startAll(candidates(name)); workers == nil {
			return nil, unusable(name, problems)
		}
		j.passOver(name, problems)
	case name == Auto && repaysGPU(policy, e, settings, runtime.GOMAXPROCS(0)):
		// One back end at a time, since both may reach the same GPU.
		for _, name := range gpuNames {
			if workers == nil {
				var problems []string
				workers, problems = startAll(onlyGPUs(cards[name]()))
				j.passOver(name, problems)
			}
		}
	default:
		backend, err := Open(name, runtime.GOMAXPROCS(0))
		if err != nil {
			return nil, err
		}
		workers = []worker{{Backend: backend}}
	}
	j.hire(workers)
	return j, nil
}

func (j *Evaluation) passOver(name string, problems []string) {
	for _, problem := range problems {
		j.notices = append(j.notices, fmt.Sprintf("%s could not use %s", name, problem))
	}
}

// repaysGPU estimates whether a job is wide enough to keep a GPU busier than the cores, and long enough to cover its start.
func repaysGPU(p *policy.Policy, e *envs.Environment, s rollout.Settings, cores int) bool {
	const (
		episodesPerCore = 128
		largeStep       = 10_000 // operations
		largeStart      = 20     // seconds, most of them spent compiling such a step
	)
	start := 1.0
	if e.Simulator.StepCost() >= largeStep {
		start = largeStart
	}
	return s.Episodes >= int64(episodesPerCore*cores) && CoreSeconds(p, e, s) >= start*float64(cores)
}

// CoreSeconds is a rough cost of resolved settings on one core. It takes every episode to last to its limit.
func CoreSeconds(p *policy.Policy, e *envs.Environment, s rollout.Settings) float64 {
	const coreSecond = 1e11 // operations
	return float64(rollout.DecisionCost(p, e, s.ActionRepeat)) * float64(s.EpisodeLength/s.ActionRepeat) * float64(s.Episodes) / coreSecond
}
