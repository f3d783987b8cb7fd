// Package packing copies a view with its runs, whole or reduced, for a link or an HTML file.
package packing

import (
	"context"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/curve"
	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/sweep"
	"github.com/rollscope/rollscope/core/analysis/table"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// Options says how much of the logs a pack holds.
type Options struct {
	// Points, if it is not 0, reduces each curve of each run to at most so many, and at least 2.
	Points int `json:"points,omitempty"`
	// AllMetrics keeps the columns and settings that the view does not use, too. It is for packs that are not reduced.
	AllMetrics bool `json:"all_metrics,omitempty"`
}

// Pack is a copy of the runs that a view shows, with no local path.
type Pack struct {
	// View shows the same on Data as the original did on the logs.
	View view.View `json:"view"`
	// Data holds the view too. It is a file that analysis.Load reads under any name, and is laid out to deflate well.
	Data []byte `json:"-"`
	Runs int    `json:"runs"`
	// Longest is the number of points of the longest curve before any reduction.
	Longest int `json:"longest"`
	// Reduced says in a sentence what was lost, or is "".
	Reduced string `json:"reduced,omitempty"`
}

// packer is a pack in the making.
type packer struct {
	*runset.Selection
	Options
	chosen []int // the runs in use, and those that are excluded
	// scrub takes hosts, and the folders above the sources, out of a name.
	scrub      func(string) string
	newNames   map[string]string
	taken      map[string]bool
	trialNames map[string]string
}

// New copies the runs that a view uses or excludes. Their names lose the parents, which are the folders above the sources.
func New(ctx context.Context, s *runset.Selection, parents []string, options Options) (pack *Pack, err error) {
	v := s.View
	p := &packer{Selection: s, Options: options, scrub: scrubber(s.Drop, parents), newNames: map[string]string{}, taken: map[string]bool{}, trialNames: s.TrialNames()}
	p.chosen = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Used, s.ExcludedRuns()))))
	pack = &Pack{Runs: len(s.Used), Reduced: s.Reduced()}
	for _, metric := range append(v.DrawnMetrics(), view.Return) {
		curves, err := s.CurvesOf(ctx, metric, v.Axis)
		if err != nil {
			return nil, err
		}
		for _, i := range p.chosen {
			if curves[i] != nil {
				pack.Longest = max(pack.Longest, len(curves[i].Points.X))
			}
		}
	}
	var runs []*logs.Run
	if options.Points == 0 {
		runs = p.wholeRuns()
		pack.View = p.packedView()
	} else if runs, err = p.reduce(ctx, pack); err != nil {
		return nil, err
	}
	note := logs.PackNote{Reduced: pack.Reduced}
	if note.View, err = json.Marshal(pack.View); err != nil {
		return nil, err
	}
	pack.Data, err = logs.Pack(note, runs, p.labs(), p.keeper())
	return pack, err
}

// eventHost matches the host in the name of an event file. PyTorch names its run folders for that host too.
var eventHost = regexp.MustCompile(`tfevents\.\d+\.([^/]{3,}?)(\.\d+\.\d+|\.\d+)?(\.v2)?$`)

func scrubber(drop *logs.Drop, above []string) func(string) string {
	var parents, hosts, replacements []string
	for _, parent := range above {
		// A name may have lost leading folders that all runs share.
		for ok := true; ok; _, parent, ok = strings.Cut(parent, "/") {
			parents = append(parents, parent+"/")
		}
	}
	for _, f := range drop.Files {
		if m := eventHost.FindStringSubmatch(f.Name); m != nil {
			collect.AddOnce(&hosts, m[1])
		}
	}
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	slices.SortStableFunc(parents, longestFirst)
	slices.SortStableFunc(hosts, longestFirst)
	for i, host := range hosts {
		replacements = append(replacements, host, "host"+strconv.Itoa(i+1))
	}
	anonymous := strings.NewReplacer(replacements...)
	return func(name string) string {
		if i := slices.IndexFunc(parents, func(parent string) bool { return strings.HasPrefix(name, parent) }); i >= 0 {
			name = name[len(parents[i]):]
		}
		return anonymous.Replace(logs.Portable(name))
	}
}

// newRun returns a run with no sheets yet, for a run or one of its parts.
func (p *packer) newRun(run, part *runset.Run) *logs.Run {
	name := p.scrub(p.ShortName(part.Name))
	for p.taken[name] {
		name += "'"
	}
	p.newNames[part.Name], p.taken[name] = name, true
	packed := &logs.Packed{Group: p.scrub(run.Guessed), Eval: run.Returns != nil && run.Returns.Role == logs.Eval, Keys: map[string]string{}}
	if part.Source.Packed != nil {
		packed.Score = part.Source.Packed.Score
		packed.Budget = part.Source.Packed.Budget
		packed.Scoring = part.Source.Packed.Scoring
	}
	keys, _ := view.ParseKeys(slices.Concat(p.View.GroupBy, p.View.DashBy, p.View.PanelBy))
	for _, k := range keys {
		if value, ok := run.ValueOf(k); ok && k.Text != "task" && k.Text != "algorithm" {
			packed.Keys[k.Text] = p.scrub(value)
		}
	}
	if title := p.GuessedTitle(run); title != run.Guessed {
		packed.Keys[runset.TitleKey] = p.scrub(title)
	}
	copied := &logs.Run{Name: name, Identity: logs.Identity{Algorithm: logs.Portable(run.Algorithm), Task: logs.Portable(run.Task), Seed: run.Seed}, Packed: packed}
	copied.Settings = map[string]any{}
	if p.showsSweep() && run.Varied != nil {
		if name := p.trialNames[run.Trial]; run.Trial != run.Guessed || name != p.GuessedTitle(run) {
			packed.Keys[runset.TrialKey] = p.scrub(name)
		}
		for name, value := range run.Varied {
			copied.Settings[name] = sweep.Value(value)
		}
	}
	return copied
}

// showsSweep reports whether the pack is to hold the varied settings. They would lengthen a link to any other section.
func (p *packer) showsSweep() bool { return p.View.Section == view.SweepSection || p.Points == 0 }

// inReadOrder returns the chosen runs as a report lists them, which the report of the pack then does too.
func (p *packer) inReadOrder() []*runset.Run {
	runs := stats.Pick(p.Runs, p.chosen)
	slices.SortFunc(runs, runset.ByReadOrder)
	return runs
}

func (p *packer) wholeRuns() (runs []*logs.Run) {
	settings := p.Catalogue().Settings
	for _, whole := range p.inReadOrder() {
		for _, part := range whole.Pieces() {
			run := p.newRun(whole, part)
			run.Sheets = sheetsToPack(part)
			if p.AllMetrics {
				for _, name := range settings {
					if value, ok := part.Settings[name]; ok {
						run.Settings[name] = value
					}
				}
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// sheetsToPack lists the columns of a run that was never finite among its sheet's curves, so that they are kept.
// A run with no return lists none, or among fewer runs it might pass for one that diverged.
func sheetsToPack(run *runset.Run) []*logs.Sheet {
	return collect.Map(run.Source.Sheets, func(sheet *logs.Sheet) *logs.Sheet {
		empty := collect.Filter(run.Candidates, func(c *curve.Curve) bool { return c.Sheet == sheet && c.IsEmpty() })
		if len(empty) == 0 && run.Candidates != nil {
			return sheet
		}
		sheet = new(*sheet)
		sheet.Curves = collect.Map(empty, func(c *curve.Curve) logs.Curve { return c.Curve })
		return sheet
	})
}

// keeper returns the test for the columns that the view draws, or needs in order to draw others.
func (p *packer) keeper() func(*logs.Sheet, *table.Column) bool {
	kept := map[*table.Column]bool{}
	for _, i := range p.chosen {
		for _, part := range p.Runs[i].Pieces() {
			for _, c := range part.Candidates {
				kept[c.X], kept[c.Y] = true, true
			}
			for _, metric := range p.View.DrawnMetrics() {
				for sheet, columns := range p.ColumnsOf(p.Runs[i], part, metric) {
					kept[columns.X], kept[columns.Y], kept[p.Column(sheet, p.View.Axis)] = true, true, true
				}
			}
		}
	}
	return func(s *logs.Sheet, c *table.Column) bool {
		return p.AllMetrics || p.Points > 0 || kept[c] || c == s.Columns[0] || s.UnitOf(c) == runset.CountedAxes[p.View.Axis]
	}
}

// labs returns the experiment that is open or, with all metrics, those of which any run is packed. They hold the
// sessions of the packed runs, and are never reduced.
func (p *packer) labs() (labs []*logs.Lab) {
	used := collect.Map(lab.Narrow(p.Arrangement, p.Used), func(l lab.Narrowed) *logs.Lab { return l.Whole })
	for _, l := range lab.Narrow(p.Arrangement, p.chosen) {
		open := p.View.Section == view.LabSection && len(used) > 0 && l.Whole == used[lab.Chosen(used, p.View.Lab)]
		if open || p.AllMetrics && p.Points == 0 || p.View.Section == view.SweepSection && p.View.RankBy != view.ByScore {
			l.Folder = p.labFolder(l.Whole)
			labs = append(labs, l.Lab)
		}
	}
	return labs
}

func (p *packer) labFolder(l *logs.Lab) string { return path.Dir(p.scrub(p.ShortName(lab.ID(l)))) }
