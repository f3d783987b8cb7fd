package analysis

import (
	"cmp"
	"context"
	"hash/crc32"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/chart"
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
	runNames  map[int]string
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
	s := &scene{arrangement: a, view: view, runNames: map[int]string{}, places: map[string]int{}, newStyles: map[string]Style{}}
	for name, to := range view.RunNames {
		if i, ok := a.names.find(name); ok {
			s.runNames[i] = max(s.runNames[i], to)
		}
	}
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

func (s *scene) label(run int) string { return cmp.Or(s.runNames[run], s.shortName(s.runs[run].Name)) }

// groupOf returns the group that a run is counted in.
func (s *scene) groupOf(m *member) GroupRow { return s.groups[s.places[m.Group]] }

func (s *scene) arrangeGroups() {
	keys, inEach := by(s.runs, byGroup)
	s.followKeys(keys, inEach)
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

// followKeys carries the view's choices over to groups whose keys have gained or lost leading folders, as
// guessed ones do when more runs come.
func (s *scene) followKeys(keys []string, inEach map[string][]*member) {
	colors, _ := by(keys, func(key string) string { return inEach[key][0].color })
	s.view.Styles, s.view.Names = followed(s.view.Styles, colors), followed(s.view.Names, keys)
	if len(s.view.Order) > 0 {
		s.view.Order = collect(newNameIndex(keys).all(s.view.Order), func(i int) string { return keys[i] })
	}
}

func followed[T any](stored map[string]T, keys []string) map[string]T {
	if len(stored) == 0 {
		return nil
	}
	index, all := newNameIndex(keys), maps.Clone(stored)
	for _, old := range slices.Sorted(maps.Keys(stored)) {
		if i, ok := index.find(old); ok {
			if _, taken := all[keys[i]]; !taken {
				all[keys[i]] = stored[old]
			}
		}
	}
	return all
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
	out := slices.Repeat([]bool{len(s.view.Only) > 0}, len(s.runs))
	for _, i := range s.names.all(s.view.Only) {
		out[i] = false
	}
	for _, i := range slices.Concat(s.names.all(s.view.Hidden), s.excluded()) {
		out[i] = true
	}
	filter, _ := parseFilter(s.view.Filter)
	matches := remembering(filter)
	s.Total, s.Matched, s.Used = len(s.runs), []int{}, []int{}
	for i, m := range s.runs {
		passes := s.view.Filter == "" || matches(s.groupOf(m).Name) || matches(m.Task) || filter.MatchString(s.label(i))
		if !passes && strings.Contains(s.view.Filter, "=") {
			c := s.catalogue()
			for j, name := range c.settings {
				passes = passes || matches(name+"="+c.values[i][j])
			}
		}
		if !passes {
			continue
		}
		if s.Matched = append(s.Matched, i); !out[i] {
			s.Used = append(s.Used, i)
		}
	}
}

func (s *scene) excluded() (runs []int) {
	for name := range s.view.Excluded {
		runs = append(runs, s.names.all([]string{name})...)
	}
	slices.Sort(runs)
	return slices.Compact(runs)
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
