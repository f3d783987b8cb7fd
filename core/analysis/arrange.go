package analysis

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
)

// arrangement is all the runs with their returns, tasks and groups. It is the slow part of a view, and does
// not change with the filter, the selection or the way of drawing. Once it is made, it is only read.
type arrangement struct {
	logs   *Logs
	found  *Report   // the import and its warnings
	runs   []*member // in natural order
	names  nameIndex
	folder string // that holds all runs, with its slash
	// sharedInTop has, for each folder in that one, the folders that all short names in it start with.
	sharedInTop map[string]string
	aliases     aliases

	hashes      func() []string // beside runs
	catalogue   func() *catalogue
	labRows     func() []LabRow // beside the logs' experiments
	labReports  memo[*Report]
	tracks      memo[[]*track]
	comparisons memo[*Report]
}

func (l *Logs) arrange(ctx context.Context, v View) (*arrangement, error) {
	key := keyOf(v.X, v.Y, v.Role, v.EpisodeMean, v.GroupBy, v.TaskBy, v.DashBy, v.PanelBy, v.Corrections, v.ColumnAliases, v.TaskAliases, v.Joined)
	return l.arrangements.get(key, 2, func() (*arrangement, error) {
		a := newAnalyser(v)
		for _, f := range l.drop.Files {
			a.Import.Files = append(a.Import.Files, File{File: f.Name, Status: string(f.Status), Format: f.Format, Reason: f.Reason})
			for _, p := range f.Problems {
				a.warn(f.Name, p.Line, "%s", p.Message)
			}
		}
		if err := a.findCurves(ctx, l.drop.Runs); err != nil {
			return nil, err
		}
		a.summariseImport()
		a.join()
		a.group()
		a.chooseCurves()
		r := &arrangement{logs: l, found: a.Report, runs: slices.Concat(a.members, a.bare), aliases: v.aliases()}
		slices.SortStableFunc(r.runs, func(a, b *member) int { return logs.Compare(a.Name, b.Name) })
		r.names, r.folder = newNameIndex(collect(r.runs, nameOf)), commonFolder(collect(r.runs, nameOf))
		r.sharedInTop = map[string]string{}
		tops, inEach := by(collect(collect(r.runs, nameOf), r.shortName), topFolder)
		for _, top := range tops {
			r.sharedInTop[top] = commonFolder(inEach[top])
		}
		r.hashes, r.catalogue, r.labRows = sync.OnceValue(r.hashRuns), sync.OnceValue(r.newCatalogue), sync.OnceValue(r.listLabs)
		return r, nil
	})
}

func topFolder(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func commonFolder(names []string) (folder string) {
	for i, name := range names {
		if i == 0 {
			folder, _ = path.Split(name)
		}
		for !strings.HasPrefix(name, folder) {
			folder, _ = path.Split(folder[:len(folder)-1])
		}
	}
	return folder
}

func (a *arrangement) shortName(name string) string { return strings.TrimPrefix(name, a.folder) }

// nameIndex finds runs by the names in a view, which may have been made when their folder was reached by another path.
type nameIndex struct {
	whole map[string]int
	ends  map[string]int // names without some leading folders; -1 where several end so
}

// maxEnds is in how many of their last parts names are compared. Each costs a pass over the name.
const maxEnds = 32

// endsOf lists a name without some leading folders, longest first.
func endsOf(name string) (ends []string) {
	for at := strings.LastIndexByte(name, '/'); at >= 0 && len(ends) < maxEnds; at = strings.LastIndexByte(name[:at], '/') {
		ends = append(ends, name[at+1:])
	}
	slices.Reverse(ends)
	return ends
}

func newNameIndex(names []string) nameIndex {
	index := nameIndex{map[string]int{}, map[string]int{}}
	for i, name := range names {
		index.whole[name] = i
		for _, end := range endsOf(name) {
			if _, taken := index.ends[end]; taken {
				index.ends[end] = -1
			} else {
				index.ends[end] = i
			}
		}
	}
	return index
}

func (index nameIndex) find(name string) (int, bool) {
	if i, ok := index.whole[name]; ok {
		return i, true
	}
	if i, ok := index.ends[name]; ok {
		return i, i >= 0
	}
	for _, end := range endsOf(name) {
		if i, ok := index.whole[end]; ok {
			return i, true
		}
	}
	return 0, false
}

// all returns the indices of those of the names that are found.
func (index nameIndex) all(names []string) (found []int) {
	for _, name := range names {
		if i, ok := index.find(name); ok {
			found = append(found, i)
		}
	}
	return found
}

// fixes returns what the view corrects in each run. The parts of a joined run are corrected with it.
func (v View) fixes(runs []*logs.Run) []Correction {
	fixes := slices.Repeat([]Correction{{X: v.X, Y: v.Y}}, len(runs))
	if len(v.Corrections) == 0 {
		return fixes
	}
	names, later := newNameIndex(collect(runs, func(r *logs.Run) string { return r.Name })), map[int][]int{}
	for _, parts := range v.Joined {
		if found := names.all(parts); found != nil {
			later[found[0]] = found[1:]
		}
	}
	for _, c := range v.Corrections {
		meant := map[int]bool{}
		for _, i := range names.all(c.Runs) {
			for _, part := range append([]int{i}, later[i]...) {
				meant[part] = true
			}
		}
		for i, run := range runs {
			inFormat := c.Format == "" || slices.ContainsFunc(run.Sheets, func(s *logs.Sheet) bool { return s.Format == c.Format })
			if f := fixes[i]; inFormat && (len(c.Runs) == 0 || meant[i]) {
				fixes[i] = Correction{X: cmp.Or(c.X, f.X), Y: cmp.Or(c.Y, f.Y), Task: cmp.Or(c.Task, f.Task), Group: cmp.Or(c.Group, f.Group), Seed: cmp.Or(c.Seed, f.Seed)}
			}
		}
	}
	return fixes
}

// aliases maps the key of a logged column to its alias.
type aliases map[string]alias

type alias struct{ name, key string }

func (v View) aliases() aliases {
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
