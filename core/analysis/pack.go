package analysis

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/table"
)

// PackOptions says how much of the logs a pack holds.
type PackOptions struct {
	// Points, if it is not 0, reduces each curve of each run to at most so many, and at least 2.
	Points int `json:"points,omitempty"`
	// AllMetrics keeps the columns and settings that the view does not use, too. It is for packs that are not reduced.
	AllMetrics bool `json:"all_metrics,omitempty"`
}

// Pack is a copy of the runs that a view shows, with no local path.
type Pack struct {
	// View shows the same on Data as the original did on the logs.
	View View `json:"view"`
	// Data holds the view too. It is a file that [Load] reads under any name, and is laid out to deflate well.
	Data []byte `json:"-"`
	Runs int    `json:"runs"`
	// Longest is the number of points of the longest curve before any reduction.
	Longest int `json:"longest"`
	// Reduced says in a sentence what was lost, or is "".
	Reduced string `json:"reduced,omitempty"`
}

// reduced returns what the packs among the logs say of their reduction.
func (l *Logs) reduced() string {
	return cmp.Or(collect(l.drop.Packs, func(p logs.PackNote) string { return p.Reduced })...)
}

// packedView returns the view of the first pack among the logs, unless it has none that this release reads.
func (l *Logs) packedView() *View {
	var v View
	if len(l.drop.Packs) == 0 || json.Unmarshal(l.drop.Packs[0].View, &v) != nil {
		return nil
	}
	return &v
}

// packing is a pack in the making.
type packing struct {
	*scene
	PackOptions
	chosen []int // the runs in use, and those that are excluded
	// scrub takes hosts, and the folders above the sources, out of a name.
	scrub    func(string) string
	newNames map[string]string
	taken    map[string]bool
}

// Pack copies what the view needs: the runs that it uses or excludes, under their short names.
func (l *Logs) Pack(ctx context.Context, view View, options PackOptions) (*Pack, error) {
	if options.Points < 0 || options.Points == 1 {
		return nil, optionError("a curve cannot be reduced to %d points", options.Points)
	}
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	p := &packing{scene: s, PackOptions: options, scrub: l.scrubber(), newNames: map[string]string{}, taken: map[string]bool{}}
	p.chosen = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Used, s.excluded()))))
	pack := &Pack{Runs: len(s.Used), Reduced: l.reduced()}
	for _, metric := range append(view.metrics(), returnMetric) {
		tracks, err := s.tracksOf(ctx, metric, view.Axis)
		if err != nil {
			return nil, err
		}
		for _, i := range p.chosen {
			if tracks[i] != nil {
				pack.Longest = max(pack.Longest, len(tracks[i].X))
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

func (l *Logs) scrubber() func(string) string {
	var parents, hosts, replacements []string
	for _, parent := range l.parents {
		// A name may have lost leading folders that all runs share.
		for ok := true; ok; _, parent, ok = strings.Cut(parent, "/") {
			parents = append(parents, parent+"/")
		}
	}
	for _, f := range l.drop.Files {
		if m := eventHost.FindStringSubmatch(f.Name); m != nil {
			addOnce(&hosts, m[1])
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

// newRun returns a run with no sheets yet, for a member or one of its parts.
func (p *packing) newRun(m, part *member) *logs.Run {
	name := p.scrub(p.shortName(part.Name))
	for p.taken[name] {
		name += "'"
	}
	p.newNames[part.Name], p.taken[name] = name, true
	packed := &logs.Packed{Group: p.scrub(m.guessed), Eval: m.used != nil && m.used.Role == logs.Eval, Keys: map[string]string{}}
	if part.source.Packed != nil {
		packed.Score, packed.Budget, packed.Scoring = part.source.Packed.Score, part.source.Packed.Budget, part.source.Packed.Scoring
	}
	keys, _ := parseKeys(slices.Concat(p.view.GroupBy, p.view.DashBy, p.view.PanelBy))
	for _, k := range keys {
		if value, ok := k.of(m); ok && k.text != "task" && k.text != "algorithm" {
			packed.Keys[k.text] = p.scrub(value)
		}
	}
	return &logs.Run{Name: name, Identity: logs.Identity{Algorithm: logs.Portable(m.Algorithm), Task: logs.Portable(m.Task), Seed: m.Seed}, Packed: packed}
}

func (p *packing) wholeRuns() (runs []*logs.Run) {
	settings := p.catalogue().settings
	for _, i := range p.chosen {
		for _, part := range p.runs[i].pieces() {
			run := p.newRun(p.runs[i], part)
			run.Sheets = part.sheetsToPack()
			if p.AllMetrics {
				run.Settings = maps.Clone(part.Settings)
				maps.DeleteFunc(run.Settings, func(name string, _ any) bool { return !slices.Contains(settings, name) })
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// sheetsToPack lists the columns of a run that was never finite among its sheet's curves, so that they are kept.
func (m *member) sheetsToPack() []*logs.Sheet {
	return collect(m.source.Sheets, func(sheet *logs.Sheet) *logs.Sheet {
		empty := those(m.curves, func(c *curve) bool { return c.sheet == sheet && c.isEmpty() })
		if len(empty) == 0 {
			return sheet
		}
		sheet = new(*sheet)
		sheet.Curves = collect(empty, func(c *curve) logs.Curve { return c.Curve })
		return sheet
	})
}

// keeper returns the test for the columns that the view draws, or needs in order to draw others.
func (p *packing) keeper() func(*logs.Sheet, *table.Column) bool {
	kept := map[*table.Column]bool{}
	for _, i := range p.chosen {
		for _, part := range p.runs[i].pieces() {
			for _, c := range part.curves {
				kept[c.X], kept[c.Y] = true, true
			}
			for _, metric := range p.view.metrics() {
				for sheet, columns := range p.candidates(p.runs[i], part, metric) {
					kept[columns.X], kept[columns.Y], kept[p.column(sheet, p.view.Axis)] = true, true, true
				}
			}
		}
	}
	return func(s *logs.Sheet, c *table.Column) bool {
		return p.AllMetrics || p.Points > 0 || kept[c] || c == s.Columns[0] || s.UnitOf(c) == countedAxes[p.view.Axis]
	}
}

// labs returns the experiment that is open or, with all metrics, those of which any run is packed. They hold the
// sessions of the packed runs, and are never reduced.
func (p *packing) labs() (labs []*logs.Lab) {
	used := collect(p.labsOf(p.Used), func(l narrowedLab) *logs.Lab { return l.whole })
	for _, l := range p.labsOf(p.chosen) {
		if p.AllMetrics && p.Points == 0 || p.view.Section == "lab" && len(used) > 0 && l.whole == used[chosenLab(used, p.view.Lab)] {
			l.Folder = p.labFolder(l.whole)
			labs = append(labs, l.Lab)
		}
	}
	return labs
}

func (p *packing) labFolder(l *logs.Lab) string { return path.Dir(p.scrub(p.shortName(labID(l)))) }
