package runset

import (
	"cmp"
	"hash/crc32"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/chart"
)

// Styled gives a line the group's name and style.
func (g GroupRow) Styled(line chart.Line) chart.Line {
	line.Name, line.Group, line.Color, line.Dash = g.Name, g.Key, g.Color, g.Dash
	return line
}

// GroupRow is one group.
type GroupRow struct {
	Key  string `json:"key"`  // of View.Names and View.Order
	Name string `json:"name"` // after renaming
	// StyleKey is the key of View.Styles. Groups that differ only in dash or panel share it.
	StyleKey string `json:"style_key"`
	view.Style
	Runs int `json:"runs"`
}

const (
	styleCount  = 24 // that chart.NewLine has
	colorCount  = 8
	dashCount   = 3
	storedLimit = 48 // groups past this many are styled by their names, and not stored
)

func (s *Selection) arrangeGroups() {
	keys, inEach := collect.By(s.Runs, ByGroup)
	labels := func(of func(*Run) string) []string {
		all, _ := collect.By(keys, func(key string) string { return of(inEach[key][0]) })
		return all
	}
	slots, dashes := styleCount, map[string]view.Style{}
	if len(s.View.DashBy) > 0 {
		slots, dashes = colorCount, s.styles(labels(func(run *Run) string { return run.Dash }), dashCount, func(slot int) view.Style {
			return view.Style{Color: NthStyle(0).Color, Dash: slot}
		})
	}
	colors := s.styles(labels(func(run *Run) string { return run.Color }), slots, NthStyle)
	collect.PutFirst(keys, s.View.Order, func(key string) string { return key })
	first := map[string]int{}
	for i, key := range keys {
		run := inEach[key][0]
		row := GroupRow{Key: key, Name: cmp.Or(s.View.Names[key], s.titleOf(run)), StyleKey: run.Color, Style: colors[run.Color], Runs: len(inEach[key])}
		if dash, ok := dashes[run.Dash]; ok {
			row.Dash = dash.Dash
		}
		if earlier, merged := first[row.Name]; merged {
			row.StyleKey, row.Style = s.GroupRows[earlier].StyleKey, s.GroupRows[earlier].Style
		} else {
			first[row.Name] = i
		}
		s.GroupRows = append(s.GroupRows, row)
		s.Places[key] = first[row.Name]
	}
}

// NthStyle returns the style that the n-th group gets by default.
func NthStyle(n int) view.Style {
	line := chart.NewLine(n, "", nil, nil)
	return view.Style{Color: line.Color, Dash: line.Dash}
}

// styles gives each label its stored style or, failing that, the first of so many that no other has.
func (s *Selection) styles(labels []string, slots int, nth func(int) view.Style) map[string]view.Style {
	styles, taken := map[string]view.Style{}, map[view.Style]bool{}
	for _, label := range labels {
		if style, ok := s.View.Styles[label]; ok {
			styles[label] = style
			taken[view.Style{Color: strings.ToUpper(style.Color), Dash: style.Dash}] = true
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
		styles[label], s.NewStyles[label] = nth(next%slots), nth(next%slots)
		next++
	}
	return styles
}
