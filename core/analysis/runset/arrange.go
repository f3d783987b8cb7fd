package runset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/memo"
	"github.com/rollscope/rollscope/core/analysis/internal/phrase"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/report"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// Arrangement is all the runs with their returns, tasks and groups. It is the slow part of a view, and does
// not change with the filter, the selection or the way of drawing. Once it is made, it is only read.
type Arrangement struct {
	Drop         *logs.Drop
	Import       report.Import
	Remarks      report.Remarks // of the import
	Guesses      []report.Guess
	Runs         []*Run // in natural order
	Index        NameIndex
	CommonFolder string // that holds all runs, with its slash
	// sharedInTop has, for each folder in that one, the folders that all short names in it start with.
	sharedInTop map[string]string
	aliases     aliases
	titles      titles

	Hashes       func() []string // beside runs
	Catalogue    func() *catalogue
	metricCurves memo.Cache[[]*curve.Curve]
}

// Key is the same for views that arrange runs alike.
func Key(v view.View) string {
	return memo.Key(v.X, v.Y, v.Role, v.EpisodeMean, v.GroupBy, v.TaskBy, v.DashBy, v.PanelBy, v.Corrections, v.ColumnAliases, v.TaskAliases, v.Joined)
}

// Arrange finds each run's return, task and group.
func Arrange(ctx context.Context, drop *logs.Drop, v view.View) (*Arrangement, error) {
	a := &arranger{view: v, Import: report.Import{Files: []report.File{}}}
	for _, f := range drop.Files {
		a.Import.Files = append(a.Import.Files, report.File{File: f.Name, Status: string(f.Status), Format: f.Format, Reason: f.Reason})
		for _, p := range f.Problems {
			a.Warn(f.Name, p.Line, "%s", p.Message)
		}
	}
	if err := a.findCurves(ctx, drop.Runs); err != nil {
		return nil, err
	}
	a.summariseImport()
	a.join()
	a.group()
	a.chooseCurves()
	guesses := a.listGuesses()

	r := &Arrangement{
		Drop: drop, Import: a.Import, Remarks: a.Remarks, Guesses: guesses, Runs: slices.Concat(a.runs, a.withoutReturn),
		aliases: aliasesOf(v), titles: a.titles,
	}
	slices.SortStableFunc(r.Runs, func(a, b *Run) int { return logs.Compare(a.Name, b.Name) })
	names := collect.Map(r.Runs, NameOf)
	r.Index, r.CommonFolder = NewNameIndex(names), commonFolder(names)
	r.sharedInTop = map[string]string{}
	tops, inEach := collect.By(collect.Map(names, r.ShortName), topFolder)
	for _, top := range tops {
		r.sharedInTop[top] = commonFolder(inEach[top])
	}
	r.Hashes, r.Catalogue = sync.OnceValue(r.hashRuns), sync.OnceValue(r.newCatalogue)
	return r, nil
}

// fixesOf returns what the view corrects in each run. The parts of a joined run are corrected with it.
func fixesOf(v view.View, runs []*logs.Run) []view.Correction {
	fixes := slices.Repeat([]view.Correction{{X: v.X, Y: v.Y}}, len(runs))
	if len(v.Corrections) == 0 {
		return fixes
	}
	names := NewNameIndex(collect.Map(runs, func(r *logs.Run) string { return r.Name }))
	later := map[int][]int{}
	for _, parts := range v.Joined {
		if found := names.All(parts); found != nil {
			later[found[0]] = found[1:]
		}
	}
	for _, c := range v.Corrections {
		meant := map[int]bool{}
		for _, i := range names.All(c.Runs) {
			for _, part := range append([]int{i}, later[i]...) {
				meant[part] = true
			}
		}
		for i, run := range runs {
			inFormat := c.Format == "" || slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return s.Format == c.Format })
			if f := fixes[i]; inFormat && (len(c.Runs) == 0 || meant[i]) {
				fixes[i] = view.Correction{X: cmp.Or(c.X, f.X), Y: cmp.Or(c.Y, f.Y), Task: cmp.Or(c.Task, f.Task), Group: cmp.Or(c.Group, f.Group), Seed: cmp.Or(c.Seed, f.Seed)}
			}
		}
	}
	return fixes
}

// aliases maps the key of a logged column to its alias.
type aliases map[string]alias

type alias struct{ name, key string }

func aliasesOf(v view.View) aliases {
	all := aliases{}
	for from, to := range v.ColumnAliases {
		// Of two spellings of one column, the same must always win.
		if other, taken := all[table.Key(from)]; to != "" && (!taken || to < other.name) {
			all[table.Key(from)] = alias{to, table.Key(to)}
		}
	}
	return all
}

// of returns the name under which a column is shown.
func (a aliases) of(c *table.Column) alias { return cmp.Or(a[c.Key], alias{c.Name, c.Key}) }

// find returns the sheet's numeric column that is shown under a name, or nil.
func (a aliases) find(s *logs.Sheet, name string) *table.Column {
	key := table.Key(name)
	if i := slices.IndexFunc(s.Columns, func(c *table.Column) bool { return c.Len() > 0 && a.of(c).key == key }); i >= 0 {
		return s.Columns[i]
	}
	return nil
}

// column is find, or else the column that is logged under that name.
func (a aliases) column(s *logs.Sheet, name string) *table.Column {
	return cmp.Or(a.find(s, name), s.Column(name))
}

// arranger is an arrangement in the making.
type arranger struct {
	report.Remarks
	view          view.View
	Import        report.Import
	runs          []*Run
	withoutReturn []*Run // the runs that have no return
	titles        titles
}

func (a *arranger) summariseImport() {
	files := map[logs.Status]int{}
	for _, f := range a.Import.Files {
		files[logs.Status(f.Status)]++
	}
	a.Import.Summary = phrase.Count(len(a.runs), "run") + " read from " + phrase.Count(files[logs.Whole]+files[logs.CutShort], "file")
	for _, status := range []logs.Status{logs.CutShort, logs.Skipped} {
		if files[status] > 0 {
			a.Import.Summary += fmt.Sprintf(", %d %s", files[status], status)
		}
	}
}

// hashRuns returns the hash of each run's return curve.
func (a *Arrangement) hashRuns() []string {
	var data []byte
	return collect.Map(a.Runs, func(run *Run) string {
		data = data[:0]
		if run.Returns == nil {
			return ""
		}
		for _, values := range [][]float64{run.Returns.Points.X, run.Returns.Points.Y} {
			for _, v := range values {
				data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
			}
		}
		sum := sha256.Sum256(data)
		return hex.EncodeToString(sum[:])
	})
}

// Reduced returns what the packs among the logs say of their reduction.
func (a *Arrangement) Reduced() string {
	return cmp.Or(collect.Map(a.Drop.Packs, func(p logs.PackNote) string { return p.Reduced })...)
}
