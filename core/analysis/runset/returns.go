package runset

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/work"
)

// findCurves makes a run of each run that has the columns asked for.
func (a *arranger) findCurves(ctx context.Context, runs []*logs.Run) error {
	curves, questions := make([][]*curve.Curve, len(runs)), make([]string, len(runs))
	fixes, aliases := fixesOf(a.view, runs), aliasesOf(a.view)
	result := a.view.Progress.Stage("finding curves")
	err := work.Each(ctx, len(runs), func(done int64) { result(done, int64(len(runs))) }, func(i int, tick work.Tick) error {
		curves[i], questions[i] = curvesOf(runs[i], fixes[i], aliases)
		return tick(1)
	})
	curve.AddNeverFinite(runs, curves)
	a.ask(runs, questions)
	useful, missing := map[string]bool{}, map[string][]string{}
	for _, c := range slices.Concat(curves...) {
		useful[c.Sheet.File] = true
	}
	for i, run := range runs {
		r := &Run{Source: run, ReadOrder: i, Candidates: curves[i], Correction: fixes[i], Run: report.Run{
			Name: run.Name, Format: run.Sheets[0].Format, Algorithm: run.Algorithm, Task: run.Task, Seed: cmp.Or(fixes[i].Seed, run.Seed),
			Columns: columnsOf(run.Sheets...), Settings: run.Settings,
		}}
		if len(curves[i]) == 0 && len(r.Columns) > 0 {
			a.withoutReturn = append(a.withoutReturn, r)
		}
		if first := run.Sheets[0]; len(curves[i]) == 0 && useful[first.File] && questions[i] == "" {
			a.Warn(first.File, first.Line(0), "run %s is left out: it has no finite value to score", run.Name)
			continue
		}
		if len(curves[i]) == 0 {
			if questions[i] == "" {
				a.explainNoCurve(run, fixes[i])
			}
			for _, sheet := range run.Sheets {
				missing[sheet.File] = columnsOf(sheet)
			}
			continue
		}
		r.Format = curves[i][0].Sheet.Format
		for _, c := range r.Candidates {
			r.Series = append(r.Series, c.Summary)
			r.Series[len(r.Series)-1].File = strings.TrimPrefix(c.Sheet.File, run.Folder+"/")
			for _, p := range c.Problems.List() {
				a.Warn(c.Sheet.File, p.Line, "%s", p.Message)
			}
			if c.Sheet.Doubt != "" && r.Correction.Y == "" && aliases.find(c.Sheet, view.Return) == nil {
				a.Warn(c.Sheet.File, 0, "%s", c.Sheet.Doubt)
			}
		}
		a.runs = append(a.runs, r)
	}
	for i, f := range a.Import.Files {
		if columns, ok := missing[f.File]; ok && !useful[f.File] {
			a.Import.Files[i] = report.File{File: f.File, Status: string(logs.Skipped), Format: f.Format, Reason: "no curve was found in it", Columns: columns}
		}
	}
	return err
}

// ask puts each question once, however many runs wait for its answer.
func (a *arranger) ask(runs []*logs.Run, questions []string) {
	waiting := map[string][]string{}
	for i, question := range questions {
		waiting[question] = append(waiting[question], runs[i].Name)
	}
	for _, question := range slices.Sorted(maps.Keys(waiting)) {
		if names := waiting[question]; question != "" {
			a.Warn("", 0, "%s, to score %s (%s)", question, phrase.Count(len(names), "run"), phrase.Some(names))
		}
	}
}

// withoutTies drops each curve for which another column is as likely. Unless a surer curve stands in for it, it gives a question instead.
func withoutTies(curves []*curve.Curve) (sure []*curve.Curve, question string) {
	ties := map[*curve.Curve]string{}
	for _, c := range curves {
		if g := c.Sheet.Guesses(c.Curve); len(g) > 0 && g[0].Tied {
			ties[c] = g[0].String()
		} else {
			sure = append(sure, c)
		}
	}
	for _, c := range curves {
		standsIn := func(other *curve.Curve) bool { return other.Role == c.Role || other.Role == logs.Eval }
		if ties[c] != "" && !slices.ContainsFunc(sure, standsIn) {
			return nil, ties[c]
		}
	}
	return sure, ""
}

// curvesOf returns the detected curves of a run, or those of the chosen columns, or what must be asked first.
func curvesOf(run *logs.Run, fix view.Correction, aliases aliases) (curves []*curve.Curve, question string) {
	if fix.Y == "" && slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return aliases.find(s, view.Return) != nil }) {
		fix.Y = view.Return
	}
	for _, sheet := range run.Sheets {
		found := sheet.Curves
		if fix.Y != "" {
			found = nil
			if y := aliases.column(sheet, fix.Y); y != nil {
				found = []logs.Curve{sheet.CurveOf(y)}
			}
		}
		for _, columns := range found {
			if fix.X != "" && !sheet.Final {
				x := aliases.column(sheet, fix.X)
				if x == nil {
					continue
				}
				columns = columns.Against(x, aliases.of(x).name)
			}
			if c := curve.New(sheet, columns); c != nil {
				curves = append(curves, c)
			}
		}
	}
	if fix.Y != "" {
		return curves, ""
	}
	return withoutTies(curves)
}

func columnsOf(sheets ...*logs.Sheet) []string {
	names, seen := []string{}, map[string]bool{"": true}
	for _, sheet := range sheets {
		for _, c := range sheet.Columns {
			if c.Len() > 0 && !seen[c.Name] {
				names = append(names, c.Name)
				seen[c.Name] = true
			}
		}
	}
	return names
}

func (a *arranger) explainNoCurve(run *logs.Run, fix view.Correction) {
	first := run.Sheets[0]
	lacks := func(name string) bool {
		return name != "" && !slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return s.Column(name) != nil })
	}
	columns := "its numeric columns are " + cmp.Or(phrase.Some(columnsOf(run.Sheets...)), "all empty")
	switch {
	case lacks(fix.Y):
		a.Warn(first.File, 0, "skipped: it has no numbers in a column %q; %s", fix.Y, columns)
	case lacks(fix.X):
		a.Warn(first.File, 0, "skipped: it has no numbers in a column %q; %s", fix.X, columns)
	case fix.Y != "" || slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return len(s.Curves) > 0 }):
		a.Warn(first.File, 0, "skipped: it holds no data, as no row has both an x and a finite return")
	default:
		a.Warn(first.File, 0, "skipped: it has no return column with numbers in it; %s; %s", cmp.Or(first.Doubt, "choose the y column (--y)"), columns)
	}
}

// chooseCurves picks the curve of each run that is scored and drawn, and warns where they are unlike.
func (a *arranger) chooseCurves() {
	tasks, onEach := collect.By(a.runs, ByTask)
	for _, task := range tasks {
		runs := onEach[task]
		wantEval := a.view.Role == "eval" || a.view.Role == "" && !slices.ContainsFunc(runs, lacksEvalCurve)
		for _, run := range runs {
			i := run.pick(wantEval)
			if packed := run.Source.Packed; packed != nil && a.view.Role == "" {
				i = run.pick(packed.Eval)
			}
			if i < 0 && a.view.Role != "" {
				a.Warn(run.Candidates[0].Sheet.File, 0, "%s has no %s curve, so its %s curve is used", run.Name, a.view.Role, run.Candidates[0].Role)
			}
			run.use(max(i, 0), a.view.EpisodeMean)
		}
		CompareCurves(&a.Remarks, task, runs)
	}
}

// pick returns the index of the run's best evaluation curve, or best other curve, or -1.
func (run *Run) pick(eval bool) int {
	fits := func(c *curve.Curve) bool { return (c.Role == logs.Eval) == eval }
	if i := slices.IndexFunc(run.Candidates, func(c *curve.Curve) bool { return fits(c) && c.FollowsTraining() }); i >= 0 {
		return i
	}
	return slices.IndexFunc(run.Candidates, fits)
}

// lacksEvalCurve reports whether the run was not evaluated as it trained, or only once.
func lacksEvalCurve(run *Run) bool {
	i := run.pick(true)
	return i < 0 || run.pick(false) >= 0 && (!run.Candidates[i].FollowsTraining() || run.Candidates[i].Summary.Count == 1 && !run.Candidates[i].Sheet.Final)
}

func (run *Run) use(i, episodeMean int) {
	run.Returns, run.Series[i].Used = run.Candidates[i], true
	run.Where, run.Aggregated = run.Returns.Sheet.Where, run.Returns.Ranges() != [2]*table.Column{}
	run.Returns.Average(episodeMean)
	if x, diverged := run.Returns.DivergedAt(); diverged {
		run.Diverged = new(report.Number(x))
	}
}
