package analysis

import (
	"path"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

func labID(l *logs.Lab) string { return path.Join(l.Folder, l.Name) }

// chosenLab returns the index of the experiment that a view opens.
func chosenLab(labs []*logs.Lab, choice LabChoice) int {
	i, _ := newNameIndex(collect(labs, labID)).find(choice.Experiment)
	return max(0, i)
}

// listLabs returns each experiment's sessions, with the runs that stand for them.
func (a *arrangement) listLabs() []LabRow {
	places := map[string]int{}
	for i, m := range a.runs {
		for _, part := range m.pieces() {
			places[part.Name] = i
		}
	}
	return collect(a.logs.drop.Labs, func(l *logs.Lab) LabRow {
		row := LabRow{ID: labID(l), Name: l.Name, Generation: string(l.Generation), Metrics: l.Generation.TrialMetrics()}
		for _, log := range l.Logs {
			if n := len(row.Sessions); n == 0 || !row.Sessions[n-1].holds(log) {
				row.Sessions = append(row.Sessions, LabSessionRow{Trial: log.Trial, Session: log.Session, Runs: []int{}})
			}
			session := &row.Sessions[len(row.Sessions)-1]
			addOnce(&session.Kinds, log.Kind)
			for _, body := range log.Bodies {
				if i, ok := places[l.RunName(log, body)]; ok {
					addOnce(&session.Runs, i)
				}
			}
		}
		return row
	})
}

func (s LabSessionRow) holds(log *logs.LabLog) bool {
	return s.Trial == log.Trial && s.Session == log.Session
}

// narrowedLab is an experiment with only some of its sessions.
type narrowedLab struct {
	*logs.Lab
	whole   *logs.Lab
	leftOut int // sessions
}

// labsOf returns the experiments with the sessions that any of some rising runs stands for, as a space session is
// scored whole. A session that gave no run cannot be chosen, and stays as long as any of its experiment does.
func (a *arrangement) labsOf(runs []int) (labs []narrowedLab) {
	chosen := func(run int) bool { _, found := slices.BinarySearch(runs, run); return found }
	for i, row := range a.labRows() {
		whole := a.logs.drop.Labs[i]
		listed := those(row.Sessions, func(s LabSessionRow) bool { return len(s.Runs) > 0 })
		out := those(listed, func(s LabSessionRow) bool { return !slices.ContainsFunc(s.Runs, chosen) })
		if len(out) > 0 && len(out) == len(listed) {
			continue
		}
		l := narrowedLab{new(*whole), whole, len(out)}
		l.Logs = those(whole.Logs, func(log *logs.LabLog) bool {
			return !slices.ContainsFunc(out, func(s LabSessionRow) bool { return s.holds(log) })
		})
		labs = append(labs, l)
	}
	return labs
}

// labReport has only SLM Lab's results, for the sessions in use.
func (s *scene) labReport() *Report {
	r, _ := s.labReports.get(keyOf(s.Used, s.view.LabBaselines), 2, func() (*Report, error) {
		a := newAnalyser(s.view)
		a.analyseLabs(s.labsOf(s.Used))
		return a.Report, nil
	})
	return r
}
