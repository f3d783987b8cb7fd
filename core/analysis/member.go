package analysis

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/stats"
	"github.com/rollscope/rollscope/core/work"
)

// member is a run as a view arranges it. One that is bare has no curves.
type member struct {
	Run
	source *logs.Run
	curves []*curve // beside Run.Series
	used   *curve
	// worst is set if the run diverged: the worst return of any run on its task.
	worst *float64
	scale *scale // nil if the run is left out of the aggregates

	order int        // among the runs of the logs
	fix   Correction // all that apply to it
	parts []*member  // of a joined run
	// Group is made of the labels of its colour, dash and panel. guessed is the first where no key is chosen.
	color, dash, panel, guessed string
	task                        string // before any alias
}

func byGroup(m *member) string { return m.Group }
func byTask(m *member) string  { return m.Task }
func nameOf(m *member) string  { return m.Name }

// findCurves makes a member of each run that has the columns asked for.
func (a *analyser) findCurves(ctx context.Context, runs []*logs.Run) error {
	curves := make([][]*curve, len(runs))
	fixes, aliases := a.options.fixes(runs), a.options.aliases()
	report := a.options.Progress.stage("finding curves")
	err := work.Each(ctx, len(runs), func(done int64) { report(done, int64(len(runs))) }, func(i int, tick work.Tick) error {
		curves[i] = curvesOf(runs[i], fixes[i], aliases)
		return tick(1)
	})
	addNeverFinite(runs, curves)
	useful, missing := map[string]bool{}, map[string][]string{}
	for _, c := range slices.Concat(curves...) {
		useful[c.sheet.File] = true
	}
	for i, run := range runs {
		m := &member{source: run, order: i, curves: curves[i], fix: fixes[i], Run: Run{
			Name: run.Name, Format: run.Sheets[0].Format, Algorithm: run.Algorithm, Task: run.Task, Seed: cmp.Or(fixes[i].Seed, run.Seed),
			Columns: columnsOf(run.Sheets...), Settings: run.Settings,
		}}
		if len(curves[i]) == 0 && len(m.Columns) > 0 {
			a.bare = append(a.bare, m)
		}
		if first := run.Sheets[0]; len(curves[i]) == 0 && useful[first.File] {
			a.warn(first.File, first.Line(0), "run %s is left out: it has no finite value to score", run.Name)
			continue
		}
		if len(curves[i]) == 0 {
			a.explainNoCurve(run, fixes[i])
			for _, sheet := range run.Sheets {
				missing[sheet.File] = columnsOf(sheet)
			}
			continue
		}
		m.Format = curves[i][0].sheet.Format
		for _, c := range m.curves {
			m.Series = append(m.Series, c.summary)
			m.Series[len(m.Series)-1].File = strings.TrimPrefix(c.sheet.File, run.Folder+"/")
			for _, p := range c.problems.List() {
				a.warn(c.sheet.File, p.Line, "%s", p.Message)
			}
			if c.sheet.Doubt != "" && m.fix.Y == "" && aliases.find(c.sheet, returnMetric) == nil {
				a.warn(c.sheet.File, 0, "%s", c.sheet.Doubt)
			}
		}
		a.members = append(a.members, m)
	}
	for i, f := range a.Import.Files {
		if columns, ok := missing[f.File]; ok && !useful[f.File] {
			a.Import.Files[i] = File{f.File, string(logs.Skipped), f.Format, "no curve was found in it", columns}
		}
	}
	return err
}

// curvesOf returns the detected curves of a run, or those of the chosen columns.
func curvesOf(run *logs.Run, fix Correction, aliases aliases) (curves []*curve) {
	if fix.Y == "" && slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return aliases.find(s, returnMetric) != nil }) {
		fix.Y = returnMetric
	}
	for _, sheet := range run.Sheets {
		found := sheet.Curves
		if fix.Y != "" {
			found = nil
			if y := cmp.Or(aliases.find(sheet, fix.Y), sheet.Column(fix.Y)); y != nil {
				found = []logs.Curve{sheet.CurveOf(y)}
			}
		}
		for _, columns := range found {
			if fix.X != "" && !sheet.Final {
				x := cmp.Or(aliases.find(sheet, fix.X), sheet.Column(fix.X))
				if x == nil {
					continue
				}
				columns = columns.Against(x, aliases.of(x).name)
			}
			if c := newCurve(sheet, columns); c != nil {
				curves = append(curves, c)
			}
		}
	}
	return curves
}

func columnsOf(sheets ...*logs.Sheet) []string {
	names, seen := []string{}, map[string]bool{"": true}
	for _, sheet := range sheets {
		for _, c := range sheet.Columns {
			if c.Len() > 0 && !seen[c.Name] {
				names, seen[c.Name] = append(names, c.Name), true
			}
		}
	}
	return names
}

func (a *analyser) explainNoCurve(run *logs.Run, fix Correction) {
	first := run.Sheets[0]
	lacks := func(name string) bool {
		return name != "" && !slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return s.Column(name) != nil })
	}
	columns := "its numeric columns are " + cmp.Or(some(columnsOf(run.Sheets...)), "all empty")
	switch {
	case lacks(fix.Y):
		a.warn(first.File, 0, "skipped: it has no numbers in a column %q; %s", fix.Y, columns)
	case lacks(fix.X):
		a.warn(first.File, 0, "skipped: it has no numbers in a column %q; %s", fix.X, columns)
	case fix.Y != "" || slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return len(s.Curves) > 0 }):
		a.warn(first.File, 0, "skipped: it holds no data, as no row has both an x and a finite return")
	default:
		a.warn(first.File, 0, "skipped: it has no return column with numbers in it; %s; %s", cmp.Or(first.Doubt, "choose the y column (--y)"), columns)
	}
}

// chooseCurves picks the curve of each run that is scored and drawn, and warns where they are unlike.
func (a *analyser) chooseCurves() {
	tasks, onEach := by(a.members, byTask)
	for _, task := range tasks {
		members := onEach[task]
		wantEval := a.options.Role == "eval" || a.options.Role == "" && !slices.ContainsFunc(members, lacksEvalCurve)
		for _, m := range members {
			i := m.pick(wantEval)
			if packed := m.source.Packed; packed != nil && a.options.Role == "" {
				i = m.pick(packed.Eval)
			}
			if i < 0 && a.options.Role != "" {
				a.warn(m.curves[0].sheet.File, 0, "%s has no %s curve, so its %s curve is used", m.Name, a.options.Role, m.curves[0].Role)
			}
			m.use(max(i, 0), a.options.EpisodeMean)
		}
		a.compareCurves(task, members)
	}
}

// pick returns the index of the run's best evaluation curve, or best other curve, or -1.
func (m *member) pick(eval bool) int {
	fits := func(c *curve) bool { return (c.Role == logs.Eval) == eval }
	if i := slices.IndexFunc(m.curves, func(c *curve) bool { return fits(c) && c.FollowsTraining() }); i >= 0 {
		return i
	}
	return slices.IndexFunc(m.curves, fits)
}

// lacksEvalCurve reports whether the run was not evaluated as it trained, or only once.
func lacksEvalCurve(m *member) bool {
	i := m.pick(true)
	return i < 0 || m.pick(false) >= 0 && (!m.curves[i].FollowsTraining() || m.curves[i].summary.Count == 1 && !m.curves[i].sheet.Final)
}

func (m *member) use(i, episodeMean int) {
	m.used, m.Series[i].Used = m.curves[i], true
	m.Where, m.Aggregated = m.used.sheet.Where, m.used.ranges() != [2]*table.Column{}
	m.used.average(episodeMean)
	if x, diverged := m.used.divergedAt(); diverged {
		m.Diverged = new(Number(x))
	}
}

// average turns the returns of single episodes into the trailing mean of so many, unless that is 0.
func (c *curve) average(episodes int) {
	if episodes > 0 && (c.Kind == logs.Episode || c.Kind == logs.Unstated) {
		c.points.Y, c.averaged = stats.TrailingMean(c.points.Y, episodes), true
	}
}

var roleNames = map[logs.Role]string{logs.Train: "training", logs.Eval: "evaluation"}

// aboutReturns says what the runs' returns are, as far as their logs tell. Each sentence has a space before it.
func (s *scene) aboutReturns(members []*member) (about string) {
	if slices.ContainsFunc(members, func(m *member) bool { return m.used != nil && m.used.averaged }) {
		about = fmt.Sprintf(" Returns of single episodes are averaged over the last %d.", s.view.EpisodeMean)
	}
	roles, having := by(those(members, func(m *member) bool { return m.used != nil && !m.used.sheet.Final }), func(m *member) string { return roleNames[m.used.Role] })
	switch {
	case len(roles) == 0 || len(roles) == 1 && roles[0] == "":
		return about
	case len(roles) == 1:
		return " Returns are from " + roles[0] + "." + about
	}
	parts := collect(those(roles, func(role string) bool { return role != "" }), func(role string) string { return role + " in " + count(len(having[role]), "run") })
	return " Returns are from " + strings.Join(parts, " and from ") + "." + about
}

// compareCurves warns where the curves of one task are not alike.
func (a *analyser) compareCurves(task string, members []*member) {
	members = those(members, func(m *member) bool { return !m.used.sheet.Final })
	if task == "" {
		if doubt := unlikeTasks(members); doubt != "" {
			a.warn("", 0, "%s; name the tasks (--task-by)", doubt)
		}
	}
	// differ describes the members that have each value of a property, if there are several values.
	differ := func(property func(*curve) string) string {
		values, having := by(members, func(m *member) string { return property(m.used) })
		if values = slices.DeleteFunc(values, func(v string) bool { return v == "" }); len(values) < 2 {
			return ""
		}
		return strings.Join(collect(values, func(v string) string {
			return fmt.Sprintf("%s in %s (such as %s)", v, count(len(having[v]), "run"), having[v][0].Name)
		}), ", ")
	}
	if units := differ(func(c *curve) string { return c.Unit }); units != "" {
		a.warn("", 0, "the runs%s count x in different units: %s; they are drawn apart and scored at separate budgets", onTask(task), units)
	}
	if mixed := differ(func(c *curve) string { return roleNames[c.Role] }); mixed != "" {
		a.warn("", 0, "the runs%s mix returns from %s", onTask(task), mixed)
	}
	kinds := map[logs.Kind]string{logs.Episode: "single episodes", logs.Lagging: "a trailing mean"}
	if mixed := differ(func(c *curve) string { return kinds[c.kind()] }); mixed != "" {
		a.warn("", 0, "the runs%s mix %s; a trailing mean lags, so average the episodes too (--episode-mean 100)", onTask(task), mixed)
	}
}

// kind says what one of the curve's points is, after any averaging.
func (c *curve) kind() logs.Kind {
	if c.averaged {
		return logs.Lagging
	}
	return c.Kind
}
