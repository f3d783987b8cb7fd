package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
)

// Tally sums up a range of episodes. Its size does not grow with their number, unless their returns are listed.
type Tally struct {
	settings Settings
	metrics  []env.Metric // the reward, then the environment's own
	notices  []string
	training map[string]jsonnum.Float

	episodes, steps int64
	lengths         moments
	sums, perStep   []moments // of each metric
	bins            bins
	ranking         ranking
	listed          [][]float32 // by metric and episode
	tracks          []track
}

func newTally(settings Settings, e *env.Env, p *policy.Policy, first int64) *Tally {
	t := &Tally{settings: settings, metrics: append([]env.Metric{{Name: "reward"}}, e.Metrics...), training: map[string]jsonnum.Float{}}
	for name, value := range p.Training {
		t.training[name] = jsonnum.Float(value)
	}
	t.ranking = ranking{first: first, next: first, total: settings.Episodes, sign: 1}
	if p.Task != nil {
		t.ranking.sign = -1
	}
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
	var returns []float32
	for metric := range t.metrics {
		values := sums(metric)
		if metric == 0 {
			t.bins.add(values)
			returns = slices.Clone(values)
		}
		list := func(averaged bool) {
			if t.settings.PerEpisode && t.metrics[metric].Averaged == averaged {
				t.listed[metric] = append(t.listed[metric], values...)
			}
		}
		list(false)
		t.sums[metric].add(values)
		for i := range values {
			values[i] /= lengths[i]
		}
		list(true)
		t.perStep[metric].add(values)
		if t.ranking.sign < 0 && t.metrics[metric].Name == "pose_error" {
			t.ranking.add(values, returns)
		}
	}
	if t.ranking.sign > 0 {
		t.ranking.add(returns, returns)
	}
}

// Append adds the range that follows t's. However an evaluation is divided into ranges, the result has the same bits.
func (t *Tally) Append(next *Tally) {
	t.episodes += next.episodes
	t.steps += next.steps
	t.lengths.merge(&next.lengths)
	for metric := range t.metrics {
		t.sums[metric].merge(&next.sums[metric])
		t.perStep[metric].merge(&next.perStep[metric])
		t.listed[metric] = append(t.listed[metric], next.listed[metric]...)
	}
	t.bins.merge(&next.bins)
	t.ranking.merge(&next.ranking)
	t.tracks = append(t.tracks, next.tracks...)
}

// Progress is how far the tally has come towards all the episodes of its settings.
func (t *Tally) Progress() Progress {
	return Progress{Done: t.episodes, Total: t.settings.Episodes, Steps: t.steps}
}

// Result is the outcome of an evaluation. docs/evaluation.md defines its metrics.
type Result struct {
	Backend   string                   `json:"backend"`
	Device    string                   `json:"device"`
	Env       string                   `json:"env"`
	Episodes  int64                    `json:"episodes"`
	Steps     int64                    `json:"steps"` // decisions of the policy in live episodes
	Metrics   map[string]jsonnum.Float `json:"metrics"`
	Histogram Histogram                `json:"histogram"`
	Returns   []float32                `json:"-"`                 // by episode number, if Settings.PerEpisode is set
	Partial   bool                     `json:"partial,omitempty"` // only the first Episodes of those asked for were played
	Notices   []string                 `json:"notices,omitempty"`
	Notable   *Notable                 `json:"notable,omitempty"`

	// Blocks, which is for paired tests, has the sums of the scores in up to 256 runs of consecutive episodes.
	// Run b starts at episode ⌊Episodes·b/len(Blocks)⌋. A partial result has none.
	Blocks []float64 `json:"-"`

	// EpisodeMetrics lists each of the environment's own metrics by episode number, if Settings.PerEpisode is set.
	EpisodeMetrics map[string][]float32 `json:"-"`
	// States and Latents are [decision][episode][number], if Settings.Record is set. A character's state has the layout of a
	// trajectory file. Only a policy with an encoder has latents.
	States  *Array `json:"states,omitempty"`
	Latents *Array `json:"latents,omitempty"`
}

// Score is the mean return or, for a policy that mimics, the pose error.
func (r *Result) Score() float64 {
	if r.Mimics() {
		return float64(r.Metrics["eval/episode_pose_error"])
	}
	return float64(r.Metrics["eval/episode_reward"])
}

// Mimics reports whether the result is of a policy that mimics, for which a lower Score is better.
func (r *Result) Mimics() bool { return r.Env == policy.MimicEnv }

// Result reports the tally, or returns nil if it is empty. Of the total time, playing is the part after compiling.
func (t *Tally) Result(where ir.Info, playing, total time.Duration) *Result {
	if t.episodes == 0 {
		return nil
	}
	metrics := map[string]jsonnum.Float{}
	put := func(name string, value float64) { metrics["eval/"+name] = jsonnum.Float(value) }
	for i, metric := range t.metrics {
		name := "episode_" + metric.Name
		if !metric.Averaged {
			put(name, t.sums[i].mean())
			put(name+"_std", t.sums[i].std())
		}
		if i == 0 {
			name += "_per_step"
		}
		if i == 0 || metric.Averaged {
			put(name, t.sums[i].over(&t.lengths))
			put(name+"_std", t.perStep[i].std())
		}
	}
	put("avg_episode_length", t.lengths.mean())
	put("std_episode_length", t.lengths.std())
	put("epoch_eval_time", playing.Seconds())
	put("walltime", total.Seconds())
	put("sps", float64(t.steps)/max(playing, time.Microsecond).Seconds())
	for name, value := range t.training {
		metrics["training/"+name] = value
	}
	var listed map[string][]float32
	if t.settings.PerEpisode && len(t.metrics) > 1 {
		listed = map[string][]float32{}
		for i, metric := range t.metrics[1:] {
			listed["eval/episode_"+metric.Name] = t.listed[1+i]
		}
	}
	return &Result{
		EpisodeMetrics: listed, Notable: t.ranking.notable(), Blocks: t.ranking.sums(),
		States:  timeFirst(t.tracks, t.settings.decisions(), func(t track) []float32 { return t.states }),
		Latents: timeFirst(t.tracks, t.settings.decisions(), func(t track) []float32 { return t.latents }),
		Backend: where.Backend, Device: where.Device, Env: t.settings.Env, Episodes: t.episodes, Steps: t.steps, Metrics: metrics,
		Histogram: t.bins.histogram(), Returns: t.listed[0], Partial: t.episodes < t.settings.Episodes, Notices: t.notices,
	}
}
