package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/slmlab"
)

// lab is an SLM Lab experiment with its results.
type lab struct {
	narrowedLab
	index     int
	baselines map[string]slmlab.Baseline // by environment
	sessions  []*labSession
	ranked    []*labTrial // for each trial the result that the lab would store, best first
	variables map[string]map[int]any
}

type labSession struct {
	*logs.LabLog
	metrics slmlab.Metrics
	log     slmlab.Log      // v4 and v5
	vectors []slmlab.Vector // v2 and v3, beside Bodies
}

type labTrial struct {
	number   int
	kind     string
	sessions []*labSession
	metrics  slmlab.Metrics
}

// preferredKinds orders the logs from which a trial's result may come.
var preferredKinds = []string{logs.KindEval, logs.KindTrain, logs.KindCheckpoint}

func metricsOf(m slmlab.Metrics) map[string]Number {
	converted := map[string]Number{}
	for name, v := range m {
		converted[name] = Number(v)
	}
	return converted
}

// columns returns a body's frames and returns, with a value for every row.
func columns(body logs.LabBody) (frames, returns []float64) {
	return body.Curves[0].X.Dense(body.Rows), body.Curves[0].Y.Dense(body.Rows)
}

// analyseLabs recomputes the sessions, then the trials, then each experiment.
func (a *analyser) analyseLabs(labs []narrowedLab) {
	search := -1
	for i, source := range labs {
		l := &lab{narrowedLab: source, index: i, baselines: map[string]slmlab.Baseline{}}
		g := l.Generation
		e := Experiment{
			Folder: l.Folder, SpecName: l.Name, Generation: string(g), SortedBy: g.RankedBy(),
			SessionMetrics: g.SessionMetrics(), TrialMetrics: g.TrialMetrics(), Baselines: a.findBaselines(l),
		}
		for _, log := range l.Logs {
			a.addSession(l, log)
		}
		trials, inEach := by(l.sessions, func(s *labSession) string { return strconv.Itoa(s.Trial) })
		for _, trial := range trials {
			a.addTrial(l, inEach[trial])
		}
		// cmp.Compare puts NaN lowest, so such trials come last.
		slices.SortStableFunc(l.ranked, func(a, b *labTrial) int { return cmp.Compare(b.metrics[e.SortedBy], a.metrics[e.SortedBy]) })
		l.findVariables()
		e.TrialOrder, e.Variables = collect(l.ranked, func(t *labTrial) int { return t.number }), l.variables
		if a.labs, a.Experiments = append(a.labs, l), append(a.Experiments, e); search < 0 && l.isSearch() {
			search = i
		}
	}
	if search >= 0 {
		a.Experiment = &a.Experiments[search]
	}
	for env := range a.options.LabBaselines {
		if !slices.ContainsFunc(a.labs, func(l *lab) bool { _, ok := l.baselines[env]; return ok || env == "" }) {
			a.warn("", 0, "a lab baseline was given, but there is no SLM Lab session%s", onTask(env))
		}
	}
}

func (l *lab) isSearch() bool {
	return l.Searched || l.whole.Logs[0].Trial != l.whole.Logs[len(l.whole.Logs)-1].Trial
}

// within returns a file's path within the experiment's folder.
func (l *lab) within(file string) string { return strings.TrimPrefix(file, l.Folder+"/") }

func (a *analyser) addSession(l *lab, log *logs.LabLog) {
	s := &labSession{LabLog: log}
	result := Session{Experiment: l.index, Trial: log.Trial, Session: log.Session, Kind: log.Kind, File: l.within(log.File)}
	if log.Suffix != "" {
		result.Body = log.Bodies[0].Key
	}
	for _, body := range log.Bodies {
		frames, returns := columns(body)
		result.Rows = max(result.Rows, body.Rows)
		if !l.Generation.UsesFitness() {
			s.log = slmlab.Log{Returns: returns, Frames: frames, OptSteps: body.Find("opt_step").Dense(body.Rows)}
			s.metrics = l.Generation.Session(s.log, l.baselines[body.Env].Random)
			break
		}
		if result.Bodies == nil {
			result.Bodies = map[string]Body{}
		}
		v := l.Generation.Body(returns, frames, l.baselines[body.Env])
		result.Bodies[body.Key] = Body{body.Env, body.Rows, Number(v[0]), Number(v[1]), Number(v[2])}
		s.vectors = append(s.vectors, v)
		s.metrics = l.Generation.FitnessSession(s.vectors)
		if l.Generation != slmlab.V32 && body.Rows < slmlab.Window {
			a.warn(log.File, 0, "it has %s, and this generation of SLM Lab scores any session under %d as 0", count(body.Rows, "row"), slmlab.Window)
		}
	}
	if len(log.Bodies) > 1 || log.Suffix != "" {
		a.note("Each body of a space session counts as a run, though bodies that share an agent are not independent.")
	}
	result.Metrics = metricsOf(s.metrics)
	l.sessions, a.Sessions = append(l.sessions, s), append(a.Sessions, result)
}

// addTrial adds a result for each kind of log that the trial's sessions have.
func (a *analyser) addTrial(l *lab, sessions []*labSession) {
	kinds, ofKind := by(sessions, func(s *labSession) string { return s.Kind })
	results := map[string]*labTrial{}
	for _, kind := range kinds {
		t := &labTrial{number: sessions[0].Trial, kind: kind, sessions: ofKind[kind]}
		if l.Generation.UsesFitness() {
			vectors := map[string][]slmlab.Vector{}
			for _, s := range t.sessions {
				for i, body := range s.Bodies {
					vectors[body.Key] = append(vectors[body.Key], s.vectors[i])
				}
			}
			t.metrics = l.Generation.FitnessTrial(collect(slices.Sorted(maps.Keys(vectors)), func(key string) []slmlab.Vector { return vectors[key] }))
		} else {
			t.metrics = slmlab.MeanMetrics(collect(t.bodies(), func(sessions []*labSession) slmlab.Metrics {
				rows := collect(sessions, func(s *labSession) slmlab.Log { return s.log })
				return l.Generation.Trial(rows, collect(sessions, func(s *labSession) slmlab.Metrics { return s.metrics }), l.random(sessions[0]))
			}))
		}
		results[kind] = t
		a.Trials = append(a.Trials, Trial{l.index, t.number, kind, t.sessionNumbers(), metricsOf(t.metrics)})
	}
	stored := cmp.Or(collect(preferredKinds, func(kind string) *labTrial { return results[kind] })...)
	l.ranked = append(l.ranked, stored)
	a.checkTrial(l, stored, results[logs.KindTrain])
}

// bodies returns the sessions' logs of each body that has its own. Other trials have one such list.
func (t *labTrial) bodies() [][]*labSession {
	suffixes, having := by(t.sessions, func(s *labSession) string { return s.Suffix })
	return collect(suffixes, func(suffix string) []*labSession { return having[suffix] })
}

func (t *labTrial) sessionNumbers() []int {
	return slices.Compact(collect(t.sessions, func(s *labSession) int { return s.Session }))
}

func (l *lab) random(s *labSession) float64 { return l.baselines[s.Bodies[0].Env].Random }

// findVariables finds the searched settings, and each trial's value of them.
func (l *lab) findVariables() {
	l.variables = map[string]map[int]any{}
	if !l.isSearch() {
		return
	}
	names := map[string]bool{}
	search, _ := l.Document("_spec")["search"].(map[string]any)
	for leaf := range logs.Flatten(search) {
		if name, _, ok := strings.Cut(leaf, "__"); ok {
			names[name] = true
		}
	}
	stored := func(t *labTrial) map[string]any {
		if data, ok := l.Document("_trial_data_dict")[strconv.Itoa(t.number)].(map[string]any); ok {
			return data
		}
		return l.Document("_t%d_trial_data", t.number)
	}
	first := logs.Flatten(l.TrialSpec(l.ranked[0].number))
	declared := len(names) > 0
	for _, t := range l.ranked {
		for name := range stored(t) {
			names[name] = names[name] || strings.Contains(name, ".")
		}
		// With no search block, the searched settings are those that differ.
		for name, value := range logs.Flatten(l.TrialSpec(t.number)) {
			differs := len(first) > 0 && logs.Text(value) != logs.Text(first[name])
			names[name] = names[name] || !declared && differs && !strings.HasPrefix(name, "meta.")
		}
	}
	for name, searched := range names {
		if !searched {
			continue
		}
		l.variables[name] = map[int]any{}
		for _, t := range l.ranked {
			value := logs.Lookup(l.TrialSpec(t.number), name)
			if value == nil {
				value = stored(t)[name]
			}
			l.variables[name][t.number] = logs.Printable(value)
		}
	}
}
