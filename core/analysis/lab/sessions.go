package lab

import (
	"path"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// ID is what a view calls an experiment.
func ID(l *logs.Lab) string { return path.Join(l.Folder, l.Name) }

// Chosen returns the index of the experiment that a view opens.
func Chosen(labs []*logs.Lab, choice view.LabChoice) int {
	i, _ := runset.NewNameIndex(collect.Map(labs, ID)).Find(choice.Experiment)
	return max(0, i)
}

// List returns each experiment's sessions, with the runs that stand for them.
func List(a *runset.Arrangement) []Row {
	places := map[string]int{}
	for i, run := range a.Runs {
		for _, part := range run.Pieces() {
			places[part.Name] = i
		}
	}
	return collect.Map(a.Drop.Labs, func(l *logs.Lab) Row {
		row := Row{ID: ID(l), Name: l.Name, Generation: string(l.Generation), Metrics: l.Generation.TrialMetrics()}
		for _, log := range l.Logs {
			if n := len(row.Sessions); n == 0 || !row.Sessions[n-1].holds(log) {
				row.Sessions = append(row.Sessions, SessionRow{Trial: log.Trial, Session: log.Session, Runs: []int{}})
			}
			session := &row.Sessions[len(row.Sessions)-1]
			collect.AddOnce(&session.Kinds, log.Kind)
			for _, body := range log.Bodies {
				if i, ok := places[l.RunName(log, body)]; ok {
					collect.AddOnce(&session.Runs, i)
				}
			}
		}
		return row
	})
}

func (s SessionRow) holds(log *logs.LabLog) bool {
	return s.Trial == log.Trial && s.Session == log.Session
}

// Narrowed is an experiment with only some of its sessions.
type Narrowed struct {
	*logs.Lab
	Whole   *logs.Lab
	leftOut int // sessions
}

// Narrow returns the experiments with the sessions that any of some rising runs stands for, as a space session is
// scored whole. A session that gave no run cannot be chosen, and stays as long as any of its experiment does.
func Narrow(a *runset.Arrangement, runs []int) (labs []Narrowed) {
	chosen := func(run int) bool { _, found := slices.BinarySearch(runs, run); return found }
	for i, row := range List(a) {
		whole := a.Drop.Labs[i]
		listed := collect.Filter(row.Sessions, func(s SessionRow) bool { return len(s.Runs) > 0 })
		out := collect.Filter(listed, func(s SessionRow) bool { return !slices.ContainsFunc(s.Runs, chosen) })
		if len(out) > 0 && len(out) == len(listed) {
			continue
		}
		l := Narrowed{new(*whole), whole, len(out)}
		l.Logs = collect.Filter(whole.Logs, func(log *logs.LabLog) bool {
			return !slices.ContainsFunc(out, func(s SessionRow) bool { return s.holds(log) })
		})
		labs = append(labs, l)
	}
	return labs
}

// Row is one SLM Lab experiment.
type Row struct {
	ID         string       `json:"id"` // for LabChoice.Experiment
	Name       string       `json:"name"`
	Generation string       `json:"generation"`
	Metrics    []string     `json:"metrics"` // for LabChoice.Metric
	Sessions   []SessionRow `json:"sessions"`
}

// SessionRow is one session of an experiment.
type SessionRow struct {
	Trial   int      `json:"trial"`
	Session int      `json:"session"`
	Kinds   []string `json:"kinds"`
	Runs    []int    `json:"runs"` // indices into RunList.Runs, one for each body
}
