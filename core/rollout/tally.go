package rollout

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
)

// Tally sums up a range of episodes. Its size does not grow with their number, unless their returns are listed.
type Tally struct {
	settings           Settings
	metrics            []env.Metric // as MetricsOf lists them
	envArgs            map[string]any
	notices            []string
	external, unpaired bool // as the environment has them
	training           map[string]jsonnum.Float

	episodes, steps int64
	blewUp          int64
	lengths         moments
	sums, perStep   []moments // of each metric
	bins            bins
	ranking         ranking
	robustness      robustness
	listed          [][]float32 // by metric and episode
	trajectories    []trajectory
}

// divergenceMetric is that of a policy with an encoder.
var divergenceMetric = env.Metric{Name: "kl_div", Averaged: true}

// MetricsOf lists the reward, the environment's metrics, the policy's, and the episode's factors.
func MetricsOf(p *policy.Policy, e *envs.Environment) []env.Metric {
	metrics := append([]env.Metric{{Name: "reward"}}, e.Metrics...)
	if p.Encoder != nil {
		metrics = append(metrics, divergenceMetric)
	}
	for _, factor := range e.Factors {
		metrics = append(metrics, env.Metric{Name: factor.Name})
	}
	return metrics
}

func newTally(settings Settings, e *envs.Environment, p *policy.Policy, first int64) *Tally {
	t := &Tally{settings: settings, envArgs: e.Args, metrics: MetricsOf(p, e), training: map[string]jsonnum.Float{}}
	t.notices, t.external, t.unpaired = slices.Clip(e.Notices), e.External, e.Unpaired
	for name, value := range p.Training {
		t.training[name] = jsonnum.Float(value)
	}
	t.ranking = ranking{first: first, next: first, total: settings.Episodes, sign: float64(e.Score.Direction)}
	t.robustness = newRobustness(e.Factors)
	t.listed = make([][]float32, len(t.metrics))
	t.sums, t.perStep = make([]moments, len(t.metrics)), make([]moments, len(t.metrics))
	if settings.Stochastic && p.Head == policy.Argmax {
		t.notices = append(t.notices, "the policy gives action values and no probabilities, so it was played greedily")
	}
	if p.Numerics != 0 && p.Numerics != ir.NumericsVersion {
		t.notices = append(t.notices, fmt.Sprintf(
			"the policy was saved under version %d of the arithmetic and is played under version %d, so single episodes may differ",
			p.Numerics, ir.NumericsVersion))
	}
	return t
}

// add counts episodes, given their lengths and each metric's sums, which it may overwrite.
func (t *Tally) add(lengths []float32, sums func(metric int) []float32) {
	t.episodes += int64(len(lengths))
	for _, length := range lengths {
		t.steps += int64(length) / int64(t.settings.ActionRepeat)
	}
	t.lengths.add(lengths)
	returns, score := slices.Clone(sums(0)), envs.ScoreOf(t.settings.Env)
	t.bins.add(returns)
	t.robustness.add(returns, func(factor int) []float32 { return sums(len(t.metrics) - len(t.robustness.factors) + factor) })
	for i, metric := range t.metrics {
		values := sums(i)
		keep := func() { // the metric's own value for each episode
			if t.settings.PerEpisode {
				t.listed[i] = append(t.listed[i], values...)
			}
			if metric.Name == score.Metric {
				t.ranking.add(values, returns, i > 0)
			}
		}
		t.sums[i].add(values)
		if !metric.Averaged {
			keep()
		}
		for episode := range values {
			values[episode] /= lengths[episode]
		}
		t.perStep[i].add(values)
		if metric.Averaged {
			keep()
		}
	}
}

// Append adds the range that follows t's. However an evaluation is divided into ranges, the result has the same bits.
func (t *Tally) Append(next *Tally) {
	t.episodes += next.episodes
	t.steps += next.steps
	t.blewUp += next.blewUp
	if next.unpaired && !t.unpaired { // only that range's worker found out
		t.unpaired, t.notices = true, next.notices
	}
	t.lengths.merge(&next.lengths)
	for metric := range t.metrics {
		t.sums[metric].merge(&next.sums[metric])
		t.perStep[metric].merge(&next.perStep[metric])
		t.listed[metric] = append(t.listed[metric], next.listed[metric]...)
	}
	t.bins.merge(&next.bins)
	t.ranking.merge(&next.ranking)
	t.robustness.merge(&next.robustness)
	t.trajectories = append(t.trajectories, next.trajectories...)
}

// Progress is how far the tally has come towards all the episodes of its settings.
func (t *Tally) Progress() Progress {
	return Progress{Done: t.episodes, Total: t.settings.Episodes, Steps: t.steps}
}
