package device

import (
	"runtime"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

const (
	// Streams is how many narrow evaluations a GPU plays side by side.
	Streams = 16
	// narrowEpisodes leave most of a large GPU idle.
	narrowEpisodes = 8192
)

// Job is the work of which an evaluation is a part. The zero value is an evaluation on its own.
type Job struct {
	Episodes int64 `json:"episodes,omitempty"` // the most that all its policies play, in all rounds
	Policies int   `json:"policies,omitempty"` // in the present round
}

// Narrow reports whether a GPU should play the policies of the round side by side, given the episodes of each.
func (j Job) Narrow(episodes int64) bool { return j.Policies > 1 && episodes <= narrowEpisodes }

// HasGPU reports whether Auto could take one.
func HasGPU() bool {
	return slices.ContainsFunc(gpuNames, func(name string) bool {
		return slices.ContainsFunc(onlyGPUs(cards[name]()), func(c *card) bool { return c.problem() == nil })
	})
}

func wantsGPU(name string, p *policy.Policy, made *envs.Environment, s rollout.Settings, job Job) bool {
	return IsGPU(name) || name == Auto && !made.External && repaysGPU(p, made, s, job, runtime.GOMAXPROCS(0))
}

// repaysGPU estimates whether a round is wide enough to keep a GPU busier than the cores, and its job long enough to cover the start.
func repaysGPU(p *policy.Policy, made *envs.Environment, s rollout.Settings, job Job, cores int) bool {
	inFlight := s.Episodes
	if job.Narrow(s.Episodes) {
		inFlight *= int64(min(job.Policies, Streams))
	}
	s.Episodes = max(s.Episodes, job.Episodes)
	return worthStarting(inFlight, made.Simulator.StepCost(), CoreSeconds(p, made, s), cores)
}

func worthStarting(lanes int64, stepCost int, coreSeconds float64, cores int) bool {
	const (
		lanesPerCore = 128
		largeStep    = 10_000 // operations
		largeStart   = 20     // seconds, most of them spent compiling such a step
	)
	start := 1.0
	if stepCost >= largeStep {
		start = largeStart
	}
	return lanes >= int64(lanesPerCore*cores) && coreSeconds >= start*float64(cores)
}

// CoreSeconds is a rough cost of resolved settings on one core. It takes every episode to last to its limit.
func CoreSeconds(p *policy.Policy, made *envs.Environment, s rollout.Settings) float64 {
	return float64(rollout.DecisionCost(p, made, s.ActionRepeat)) * float64(s.EpisodeLength/s.ActionRepeat) * float64(s.Episodes) / envs.OperationsPerSecond
}

// independentRunners is how many runners share an evaluation on the processor. Processes that step together wait for the slowest at
// every step, so each gets a runner of its own if it has a block of copies to itself.
func independentRunners(made *envs.Environment, s rollout.Settings, cores int) int {
	if n := min(made.Processes, cores); n > 1 && min(int64(made.Batch), s.Episodes) >= int64(n*ir.Lanes) {
		return n
	}
	return 1
}

// sideBySide is how many evaluations like this one it takes to keep its devices busy.
func (e *Evaluation) sideBySide(job Job) int {
	switch {
	case e.external || !job.Narrow(e.settings.Episodes):
		return 1
	case e.runners[len(e.runners)-1].card != nil:
		return Streams
	}
	return max(1, min(Streams, runtime.GOMAXPROCS(0)/ir.Blocks(int(e.settings.Episodes))))
}
