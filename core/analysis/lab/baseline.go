package lab

import (
	"math"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
)

// findBaselines settles what each of the experiment's environments is measured against.
func (res *Results) findBaselines(e *experiment) (shown []report.Baseline) {
	for _, log := range e.Whole.Logs {
		for _, body := range log.Bodies {
			if _, done := e.baselines[body.Env]; done {
				continue
			}
			b, source := res.baseline(e, log, body)
			e.baselines[body.Env] = b
			entry := report.Baseline{Env: body.Env, Source: source, Random: report.Number(b.Random)}
			if e.Generation.UsesFitness() {
				entry.Solved, entry.Steps = new(report.Number(b.Solved)), new(report.Number(b.Steps))
			}
			shown = append(shown, entry)
		}
	}
	return shown
}

func (res *Results) baseline(e *experiment, log *logs.LabLog, body logs.LabBody) (b slmlab.Baseline, source string) {
	b, listed := e.Generation.Listed(body.Env)
	given, ok := res.options.LabBaselines[body.Env]
	if !ok {
		given, ok = res.options.LabBaselines[""]
	}
	if ok {
		b.Random = given[0]
		if len(given) == 3 {
			b.Solved, b.Steps = given[1], given[2]
		}
		return b, "given"
	}
	stated := logs.Lookup(e.Spec(log.Trial), "meta.random_baseline")
	if byEnv, ok := stated.(map[string]any); ok {
		stated = byEnv[body.Env]
	}
	if random, ok := stated.(float64); ok && !math.IsNaN(random) {
		b.Random = random
		return b, "the spec"
	}
	if first, ok := slmlab.FirstStandard(body.Env); ok && e.Generation == slmlab.V2 && wasScoredBy(body, first) {
		return first, "SLM Lab 2.0's table"
	}
	stored, isStored := e.storedBaseline(body.Env)
	switch {
	case listed && isStored && !near(stored, b.Random):
		res.Warn(log.File, 0, "the stored results were measured against a baseline of %.6g, but SLM Lab's table has %.6g for %s, which is used; "+
			"set the other with --lab-baseline", stored, b.Random, body.Env)
		fallthrough
	case listed:
		return b, "SLM Lab's table"
	case isStored:
		b.Random = stored
		return b, "the stored results"
	}
	cause := "SLM Lab lists no baseline for " + strconv.Quote(body.Env)
	if body.Env == "" {
		cause = "no spec names the environment"
	}
	if e.Generation.UsesFitness() {
		res.Warn(log.File, 0, "%s, so the lab's template is used (random return 0, solved at 1); set a baseline with --lab-baseline", cause)
		return b, "the template"
	}
	res.Warn(log.File, 0, "%s, so strength is measured from 0; set a baseline with --lab-baseline", cause)
	return b, "none known"
}

// wasScoredBy reports whether the strength column of a v2 log came from this baseline.
func wasScoredBy(body logs.LabBody, b slmlab.Baseline) bool {
	_, returns := columns(body)
	logged, recomputed := body.Find("strength").Dense(body.Rows), slmlab.V2.Strength(returns, b)
	row := slices.IndexFunc(logged, func(s float64) bool { return s > 0 })
	return row >= 0 && math.Abs(logged[row]-recomputed[row]) < 1e-6
}

// storedBaseline recovers the baseline from a stored session result. The mean and the maximum strength
// each give it, and they agree unless the log has changed since.
func (e *experiment) storedBaseline(env string) (float64, bool) {
	for _, log := range e.Whole.Logs {
		result := e.Document("_t%d_s%d%s_session_metrics_scalar_%s", log.Trial, log.Session, log.Suffix, log.Kind)
		mean, hasMean := result["strength"].(float64)
		best, hasBest := result["max_strength"].(float64)
		returns := log.Bodies[0].Curves[0].Y.Values()
		if log.Bodies[0].Env != env || !hasMean || !hasBest || len(returns) == 0 {
			continue
		}
		random := slices.Max(returns) - best
		if final, ok := result["final_strength"].(float64); ok && near(random, returns[len(returns)-1]-final) {
			random = returns[len(returns)-1] - final
		}
		if near(random, slmlab.Mean(returns)-mean) {
			return random, true
		}
	}
	return 0, false
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-3*max(1, math.Abs(a), math.Abs(b)) }
