package analysis

import (
	"cmp"
	"context"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/stats"
)

const (
	styleCount  = 24 // that chart.NewLine has
	colorCount  = 8
	dashCount   = 3
	storedLimit = 48 // groups past this many are styled by their names, and not stored
)

// scene is an arrangement with the quick choices of a view: which runs are used, and how groups are named and drawn.
type scene struct {
	*arrangement
	Selection
	view      View
	groups    []GroupRow     // in the view's order
	places    map[string]int // by key: the first of groups that has that group's name
	newStyles map[string]Style
}

func (l *Logs) stage(ctx context.Context, view View) (*scene, error) {
	if err := view.Validate(); err != nil {
		return nil, err
	}
	a, err := l.arrange(ctx, view)
	if err != nil {
		return nil, err
	}
	s := &scene{arrangement: a, view: view, places: map[string]int{}, newStyles: map[string]Style{}}
	s.followNames()
	s.arrangeGroups()
	s.choose()
	return s, nil
}

// Select applies the view's filter, selection and exclusions.
func (l *Logs) Select(ctx context.Context, view View) (*Selection, error) {
	s, err := l.stage(ctx, view)
	if err != nil {
		return nil, err
	}
	return &s.Selection, nil
}

func (s *scene) label(run int) string {
	name := s.runs[run].Name
	return cmp.Or(s.view.RunNames[name], s.shortName(name))
}

func (s *scene) usedRuns() []*member { return stats.Pick(s.runs, s.Used) }

// groupOf returns the group that a run is counted in.
func (s *scene) groupOf(m *member) GroupRow { return s.groups[s.places[m.Group]] }

func (s *scene) arrangeGroups() {
	keys, inEach := by(s.runs, byGroup)
	labels := func(of func(*member) string) []string {
		all, _ := by(keys, func(key string) string { return of(inEach[key][0]) })
		return all
	}
	slots, dashes := styleCount, map[string]Style{}
	if len(s.view.DashBy) > 0 {
		slots, dashes = colorCount, s.styles(labels(func(m *member) string { return m.dash }), dashCount, func(slot int) Style {
			return Style{nthStyle(0).Color, slot}
		})
	}
	colors := s.styles(labels(func(m *member) string { return m.color }), slots, nthStyle)
	putFirst(keys, s.view.Order, func(key string) string { return key })
	first := map[string]int{}
	for i, key := range keys {
		m := inEach[key][0]
		row := GroupRow{Key: key, Name: cmp.Or(s.view.Names[key], key), StyleKey: m.color, Style: colors[m.color], Runs: len(inEach[key])}
		if dash, ok := dashes[m.dash]; ok {
			row.Dash = dash.Dash
		}
		if earlier, merged := first[row.Name]; merged {
			row.StyleKey, row.Style = s.groups[earlier].StyleKey, s.groups[earlier].Style
		} else {
			first[row.Name] = i
		}
		s.groups, s.places[key] = append(s.groups, row), first[row.Name]
	}
}

func nthStyle(n int) Style {
	line := chart.NewLine(n, "", nil, nil)
	return Style{line.Color, line.Dash}
}

// styles gives each label its stored style or, failing that, the first of so many that no other has.
func (s *scene) styles(labels []string, slots int, nth func(int) Style) map[string]Style {
	styles, taken := map[string]Style{}, map[Style]bool{}
	for _, label := range labels {
		if style, ok := s.view.Styles[label]; ok {
			styles[label], taken[Style{strings.ToUpper(style.Color), style.Dash}] = style, true
		}
	}
	next := 0
	for _, label := range labels {
		if _, ok := styles[label]; ok {
			continue
		}
		for next < slots && taken[nth(next)] {
			next++
		}
		if len(styles) >= storedLimit {
			styles[label] = nth(int(crc32.ChecksumIEEE([]byte(label)) % uint32(slots)))
			continue
		}
		styles[label], s.newStyles[label] = nth(next%slots), nth(next%slots)
		next++
	}
	return styles
}

func (s *scene) choose() {
	passes, ticked := s.filter(), s.view.ticks()
	s.Total, s.Matched, s.Used = len(s.runs), []int{}, []int{}
	for i, m := range s.runs {
		if !passes(i) {
			continue
		}
		s.Matched = append(s.Matched, i)
		if _, excluded := s.view.Excluded[m.Name]; ticked(m) && !excluded {
			s.Used = append(s.Used, i)
		}
	}
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

func (n Naming) ticks() func(*member) bool {
	only, onlyGroups, hidden, hiddenGroups := setOf(n.Only), setOf(n.OnlyGroups), setOf(n.Hidden), setOf(n.HiddenGroups)
	return func(m *member) bool {
		listed := len(only)+len(onlyGroups) == 0 || only[m.Name] || onlyGroups[m.Group]
		return listed && !hidden[m.Name] && !hiddenGroups[m.Group]
	}
}

// filter returns the test of whether a run passes the view's filter.
func (s *scene) filter() func(run int) bool {
	if s.view.Filter == "" {
		return func(int) bool { return true }
	}
	pattern, _ := parseFilter(s.view.Filter)
	matches := remembering(pattern)
	matchesSetting := func(run int) bool {
		c := s.catalogue()
		for j, name := range c.settings {
			if matches(name + "=" + c.values[run][j]) {
				return true
			}
		}
		return false
	}
	return func(run int) bool {
		m := s.runs[run]
		return matches(s.groupOf(m).Name) || matches(m.Task) || pattern.MatchString(s.label(run)) ||
			slices.ContainsFunc(s.namesAlone(m.Name), pattern.MatchString) || strings.Contains(s.view.Filter, "=") && matchesSetting(run)
	}
}

// namesAlone returns the shorter names that a run would have if its top folder were open without the others.
func (a *arrangement) namesAlone(name string) (names []string) {
	name = a.shortName(name)
	shared := a.sharedInTop[topFolder(name)]
	for i, r := range shared {
		if r == '/' {
			names = append(names, name[i+1:])
		}
	}
	return names
}

// excluded returns the runs that the view excludes.
func (s *scene) excluded() (runs []int) {
	for i, m := range s.runs {
		if _, excluded := s.view.Excluded[m.Name]; excluded {
			runs = append(runs, i)
		}
	}
	return runs
}

// remembering matches each text once, as many runs share a group, task or setting. Nothing matches the empty text.
func remembering(pattern *regexp.Regexp) func(string) bool {
	known := map[string]bool{"": false}
	return func(text string) bool {
		matches, ok := known[text]
		if !ok {
			matches = pattern.MatchString(text)
			known[text] = matches
		}
		return matches
	}
}
