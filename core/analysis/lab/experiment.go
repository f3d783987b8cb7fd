// Package lab recomputes SLM Lab's sessions, trials and experiments, and gives them as tables, figures and the lab's own files.
// The formulas are in package slmlab.
package lab

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// experiment is an SLM Lab experiment with its results.
type experiment struct {
	Narrowed
	index     int
	baselines map[string]slmlab.Baseline // by environment
	sessions  []*sessionResult
	ranked    []*trialResult // for each trial the result that the lab would store, best first
	variables map[string]map[int]any
}

type sessionResult struct {
	*logs.LabLog
	metrics slmlab.Metrics
	log     slmlab.Log      // v4 and v5
	vectors []slmlab.Vector // v2 and v3, beside Bodies
}

type trialResult struct {
	number   int
	kind     string
	sessions []*sessionResult
	metrics  slmlab.Metrics
}

// preferredKinds orders the logs from which a trial's result may come.
var preferredKinds = []string{logs.KindEval, logs.KindTrain, logs.KindCheckpoint}

func metricsOf(m slmlab.Metrics) map[string]report.Number {
	converted := map[string]report.Number{}
	for name, v := range m {
		converted[name] = report.Number(v)
	}
	return converted
}

// columns returns a body's frames and returns, with a value for every row.
func columns(body logs.LabBody) (frames, returns []float64) {
	return body.Curves[0].X.Dense(body.Rows), body.Curves[0].Y.Dense(body.Rows)
}

// Results holds SLM Lab's metrics for some sessions.
type Results struct {
	report.Labs
	report.Remarks
	experiments []*experiment
	options     view.Options
}

// Analyse recomputes the sessions in use, then the trials, then each experiment.
func Analyse(s *runset.Selection) *Results {
	res := &Results{options: s.View.Options, Labs: report.Labs{Sessions: []report.Session{}, Trials: []report.Trial{}, Experiments: []report.Experiment{}}}
	labs := Narrow(s.Arrangement, s.Used)
	search := -1
	for i, source := range labs {
		exp := &experiment{Narrowed: source, index: i, baselines: map[string]slmlab.Baseline{}}
		g := exp.Generation
		e := report.Experiment{
			Folder: exp.Folder, SpecName: exp.Name, Generation: string(g), SortedBy: g.RankedBy(),
			SessionMetrics: g.SessionMetrics(), TrialMetrics: g.TrialMetrics(), Baselines: res.findBaselines(exp),
		}
		for _, log := range exp.Logs {
			res.addSession(exp, log)
		}
		trials, inEach := collect.By(exp.sessions, func(s *sessionResult) string { return strconv.Itoa(s.Trial) })
		for _, trial := range trials {
			res.addTrial(exp, inEach[trial])
		}
		// cmp.Compare puts NaN lowest, so such trials come last.
		slices.SortStableFunc(exp.ranked, func(a, b *trialResult) int { return cmp.Compare(b.metrics[e.SortedBy], a.metrics[e.SortedBy]) })
		exp.findVariables()
		e.TrialOrder = collect.Map(exp.ranked, func(t *trialResult) int { return t.number })
		e.Variables = exp.variables
		res.experiments = append(res.experiments, exp)
		res.Experiments = append(res.Experiments, e)
		if search < 0 && exp.isSearch() {
			search = i
		}
	}
	if search >= 0 {
		res.Experiment = &res.Experiments[search]
	}
	for env := range res.options.LabBaselines {
		if !slices.ContainsFunc(res.experiments, func(exp *experiment) bool { _, ok := exp.baselines[env]; return ok || env == "" }) {
			res.Warn("", 0, "a lab baseline was given, but there is no SLM Lab session%s", phrase.OnTask(env))
		}
	}
	return res
}

func (e *experiment) isSearch() bool {
	return e.Searched || e.Whole.Logs[0].Trial != e.Whole.Logs[len(e.Whole.Logs)-1].Trial
}

// within returns a file's path within the experiment's folder.
func (e *experiment) within(file string) string { return strings.TrimPrefix(file, e.Folder+"/") }

func (res *Results) addSession(e *experiment, log *logs.LabLog) {
	s := &sessionResult{LabLog: log}
	result := report.Session{Experiment: e.index, Trial: log.Trial, Session: log.Session, Kind: log.Kind, File: e.within(log.File)}
	if log.Suffix != "" {
		result.Body = log.Bodies[0].Key
	}
	for _, body := range log.Bodies {
		frames, returns := columns(body)
		result.Rows = max(result.Rows, body.Rows)
		if !e.Generation.UsesFitness() {
			s.log = slmlab.Log{Returns: returns, Frames: frames, OptSteps: body.Find("opt_step").Dense(body.Rows)}
			s.metrics = e.Generation.Session(s.log, e.baselines[body.Env].Random)
			break
		}
		if result.Bodies == nil {
			result.Bodies = map[string]report.Body{}
		}
		v := e.Generation.Body(returns, frames, e.baselines[body.Env])
		result.Bodies[body.Key] = report.Body{Env: body.Env, Rows: body.Rows, Strength: report.Number(v[0]), Speed: report.Number(v[1]), Stability: report.Number(v[2])}
		s.vectors = append(s.vectors, v)
		s.metrics = e.Generation.FitnessSession(s.vectors)
		if e.Generation != slmlab.V32 && body.Rows < slmlab.Window {
			res.Warn(log.File, 0, "it has %s, and this generation of SLM Lab scores any session under %d as 0", phrase.Count(body.Rows, "row"), slmlab.Window)
		}
	}
	if len(log.Bodies) > 1 || log.Suffix != "" {
		res.Note("Each body of a space session counts as a run, though bodies that share an agent are not independent.")
	}
	result.Metrics = metricsOf(s.metrics)
	e.sessions = append(e.sessions, s)
	res.Sessions = append(res.Sessions, result)
}

// addTrial adds a result for each kind of log that the trial's sessions have.
func (res *Results) addTrial(e *experiment, sessions []*sessionResult) {
	kinds, ofKind := collect.By(sessions, func(s *sessionResult) string { return s.Kind })
	results := map[string]*trialResult{}
	for _, kind := range kinds {
		t := &trialResult{number: sessions[0].Trial, kind: kind, sessions: ofKind[kind]}
		if e.Generation.UsesFitness() {
			vectors := map[string][]slmlab.Vector{}
			for _, s := range t.sessions {
				for i, body := range s.Bodies {
					vectors[body.Key] = append(vectors[body.Key], s.vectors[i])
				}
			}
			t.metrics = e.Generation.FitnessTrial(collect.Map(slices.Sorted(maps.Keys(vectors)), func(key string) []slmlab.Vector { return vectors[key] }))
		} else {
			t.metrics = slmlab.MeanMetrics(collect.Map(t.bodies(), func(sessions []*sessionResult) slmlab.Metrics {
				rows := collect.Map(sessions, func(s *sessionResult) slmlab.Log { return s.log })
				return e.Generation.Trial(rows, collect.Map(sessions, func(s *sessionResult) slmlab.Metrics { return s.metrics }), e.random(sessions[0]))
			}))
		}
		results[kind] = t
		res.Trials = append(res.Trials, report.Trial{Experiment: e.index, Trial: t.number, Kind: kind, Sessions: t.sessionNumbers(), Metrics: metricsOf(t.metrics)})
	}
	stored := cmp.Or(collect.Map(preferredKinds, func(kind string) *trialResult { return results[kind] })...)
	e.ranked = append(e.ranked, stored)
	res.checkTrial(e, stored, results[logs.KindTrain])
}

// bodies returns the sessions' logs of each body that has its own. Other trials have one such list.
func (t *trialResult) bodies() [][]*sessionResult {
	suffixes, having := collect.By(t.sessions, func(s *sessionResult) string { return s.Suffix })
	return collect.Map(suffixes, func(suffix string) []*sessionResult { return having[suffix] })
}

func (t *trialResult) sessionNumbers() []int {
	return slices.Compact(collect.Map(t.sessions, func(s *sessionResult) int { return s.Session }))
}

func (e *experiment) random(s *sessionResult) float64 { return e.baselines[s.Bodies[0].Env].Random }

// findVariables finds the searched settings, and each trial's value of them.
func (e *experiment) findVariables() {
	e.variables = map[string]map[int]any{}
	if !e.isSearch() {
		return
	}
	names := map[string]bool{}
	search, _ := e.Document("_spec")["search"].(map[string]any)
	for leaf := range logs.Flatten(search) {
		if name, _, ok := strings.Cut(leaf, "__"); ok {
			names[name] = true
		}
	}
	stored := func(t *trialResult) map[string]any {
		if data, ok := e.Document("_trial_data_dict")[strconv.Itoa(t.number)].(map[string]any); ok {
			return data
		}
		return e.Document("_t%d_trial_data", t.number)
	}
	first := logs.Flatten(e.TrialSpec(e.ranked[0].number))
	declared := len(names) > 0
	for _, t := range e.ranked {
		for name := range stored(t) {
			names[name] = names[name] || strings.Contains(name, ".")
		}
		// With no search block, the searched settings are those that differ.
		for name, value := range logs.Flatten(e.TrialSpec(t.number)) {
			differs := len(first) > 0 && logs.Text(value) != logs.Text(first[name])
			names[name] = names[name] || !declared && differs && !strings.HasPrefix(name, "meta.")
		}
	}
	for name, searched := range names {
		if !searched {
			continue
		}
		e.variables[name] = map[int]any{}
		for _, t := range e.ranked {
			value := logs.Lookup(e.TrialSpec(t.number), name)
			if value == nil {
				value = stored(t)[name]
			}
			e.variables[name][t.number] = logs.Printable(value)
		}
	}
}
