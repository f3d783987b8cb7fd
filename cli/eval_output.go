package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

type evalOutput struct {
	Job     string       `json:"job,omitempty"`
	Backend string       `json:"backend"`
	Device  string       `json:"device"`
	Results []evalResult `json:"results"`
	Verdict *evalVerdict `json:"verdict,omitempty"`
	Video   *evalVideo   `json:"video,omitempty"`

	totals  race.Totals
	failure error // of the policies that failed in play, whose finished episodes are still among the results
}

type evalResult struct {
	Policy     string                   `json:"policy"`
	SHA256     string                   `json:"sha256,omitempty"`
	Env        string                   `json:"env"`
	EnvArgs    map[string]any           `json:"env_args,omitempty"`
	ModelHash  string                   `json:"model_hash,omitempty"`
	Iteration  int                      `json:"iteration"`
	Frames     int64                    `json:"frames"`
	Episodes   int64                    `json:"episodes"`
	Steps      int64                    `json:"steps"`
	BlewUp     int64                    `json:"blew_up,omitempty"`
	Partial    bool                     `json:"partial,omitempty"`
	NoReplay   bool                     `json:"no_replay,omitempty"`
	Unpaired   bool                     `json:"unpaired,omitempty"`
	Notices    []string                 `json:"notices,omitempty"`
	Metrics    map[string]jsonnum.Float `json:"metrics"`
	Notable    *rollout.Notable         `json:"notable,omitempty"`
	Robustness []rollout.Response       `json:"robustness,omitempty"`
	Returns    []jsonnum.Float          `json:"returns,omitempty"`
	// EpisodeMetrics lists the environment's own metrics, as Returns does the return.
	EpisodeMetrics map[string][]jsonnum.Float `json:"episode_metrics,omitempty"`
}

type evalVerdict struct {
	Winner            string   `json:"winner"`
	Indistinguishable []string `json:"indistinguishable"`
	race.Grounds
}

func (r evalResult) metric(name string) float64 { return float64(r.Metrics["eval/"+name]) }

// headlines lists the metrics that any of the results' environments has a table show.
func headlines(results []evalResult) (all []envs.Headline) {
	for _, r := range results {
		for _, h := range envs.HeadlinesOf(r.Env) {
			if !slices.Contains(all, h) {
				all = append(all, h)
			}
		}
	}
	return all
}

// headline is a result's value of one, if it has it.
func (r evalResult) headline(h envs.Headline) (value float64, ok bool) {
	return r.metric("episode_" + h.Metric), slices.Contains(envs.HeadlinesOf(r.Env), h)
}

func numbers(values []float32) (all []jsonnum.Float) {
	for _, x := range values {
		all = append(all, jsonnum.Float(x))
	}
	return all
}

// outputOf gives a report as it is printed. Why it is not whole, if it is not, is a warning, or the error if it has no result.
func outputOf(c console, notices noticeBoard, report jobs.Report, why error) (evalOutput, error) {
	output, board := evalOutput{totals: report.Totals}, cmp.Or(report.Board, &race.Board{})
	names, failures := map[int]string{}, noticeBoard{}
	for _, row := range board.Rows {
		names[row.Index] = row.Name
		notices.post(row.Name, row.Notices...)
		if row.Error != "" {
			failures.post(row.Name, row.Error)
		}
		if why != nil && why.Error() == row.Name+": "+row.Error {
			why = nil
		}
		if result := report.Results[row.Index]; result != nil {
			output.Backend, output.Device = cmp.Or(output.Backend, result.Backend), cmp.Or(output.Device, result.Device)
			output.Results = append(output.Results, describe(row.Candidate, result))
		}
	}
	c.warnAll(notices.take())
	if output.failure = failures.asError(); output.Results == nil {
		return output, cmp.Or(errors.Join(output.failure, why), errors.New("no episode was played"))
	}
	for _, notice := range board.Notices {
		c.warn("%s", notice)
	}
	if why != nil {
		c.warn("%v", why)
	}
	if v := board.Verdict; v != nil {
		output.Verdict = &evalVerdict{names[v.Winner], []string{}, v.Grounds}
		for _, i := range v.Indistinguishable {
			output.Verdict.Indistinguishable = append(output.Verdict.Indistinguishable, names[i])
		}
	}
	return output, nil
}

func describe(who race.Candidate, result *rollout.Result) evalResult {
	r := evalResult{
		Policy: who.Name, SHA256: who.SHA256, Env: who.Env, EnvArgs: result.EnvArgs, ModelHash: who.ModelHash,
		Iteration: who.Iteration, Frames: who.Frames, Notices: who.Notices, NoReplay: result.NoReplay, Unpaired: result.Unpaired,
		Episodes: result.Episodes, Steps: result.Steps, BlewUp: result.BlewUp, Partial: result.Partial, Metrics: result.Metrics, Notable: result.Notable,
		Returns: numbers(result.Returns), EpisodeMetrics: map[string][]jsonnum.Float{}, Robustness: result.Robustness,
	}
	for name, values := range result.EpisodeMetrics {
		r.EpisodeMetrics[name] = numbers(values)
	}
	return r
}
