package rollout

import (
	"fmt"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
)

// Result is the outcome of an evaluation. docs/reference/evaluation.md defines its metrics.
type Result struct {
	Backend   string                   `json:"backend"`
	Device    string                   `json:"device"`
	Env       string                   `json:"env"`
	EnvArgs   map[string]any           `json:"env_args,omitempty"` // those that differ from their defaults
	Episodes  int64                    `json:"episodes"`
	BlewUp    int64                    `json:"blew_up,omitempty"` // episodes that were ended because the simulation became unstable
	Steps     int64                    `json:"steps"`             // decisions of the policy in live episodes
	Metrics   map[string]jsonnum.Float `json:"metrics"`
	Histogram Histogram                `json:"histogram"`
	Returns   []float32                `json:"-"`                   // by episode number, if Settings.PerEpisode is set
	Partial   bool                     `json:"partial,omitempty"`   // only the first Episodes of those asked for were played
	NoReplay  bool                     `json:"no_replay,omitempty"` // the episodes were played outside Rollscope, so a browser cannot replay them
	Unpaired  bool                     `json:"unpaired,omitempty"`  // a seed does not fix an episode, so results are compared as independent samples
	Notices   []string                 `json:"notices,omitempty"`
	Notable   *Notable                 `json:"notable,omitempty"`
	// Robustness has the return against each factor that the episodes drew.
	Robustness []Response `json:"robustness,omitempty"`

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

// RankedBy is the metric that ranks the policies of the result's environment.
func (r *Result) RankedBy() envs.Score { return envs.ScoreOf(r.Env) }

// Score is the value of that metric.
func (r *Result) Score() float64 { return float64(r.Metrics["eval/episode_"+r.RankedBy().Metric]) }

// ScoreStd is its deviation among the episodes.
func (r *Result) ScoreStd() float64 {
	return float64(r.Metrics["eval/episode_"+r.RankedBy().Metric+"_std"])
}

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
	notices := slices.Clip(t.notices)
	if t.external {
		notices = append(notices, "its episodes are played in Python, so a browser cannot replay them; eval --video renders one")
	}
	if t.blewUp > 0 {
		notices = append(notices, fmt.Sprintf("the simulation blew up in %d of %d episodes, which end at that step with the return so far", t.blewUp, t.episodes))
	}
	return &Result{
		EpisodeMetrics: listed, Notable: t.ranking.notable(), Blocks: t.ranking.sums(), Robustness: t.robustness.responses(),
		States:  timeFirst(t.trajectories, t.settings.decisions(), func(t trajectory) []float32 { return t.states }),
		Latents: timeFirst(t.trajectories, t.settings.decisions(), func(t trajectory) []float32 { return t.latents }),
		Backend: where.Backend, Device: where.Device, Env: t.settings.Env, EnvArgs: t.envArgs,
		Episodes: t.episodes, BlewUp: t.blewUp, Steps: t.steps, Metrics: metrics,
		Histogram: t.bins.histogram(), Returns: t.listed[0], Partial: t.episodes < t.settings.Episodes, Notices: notices,
		NoReplay: t.external, Unpaired: t.unpaired,
	}
}
