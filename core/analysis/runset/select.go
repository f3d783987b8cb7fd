package runset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/view"
	"github.com/rollscope/rollscope/core/stats"
)

// Selection is an arrangement with the quick choices of a view: which runs are used, and how groups are named and drawn.
type Selection struct {
	*Arrangement
	Indices
	View      view.View
	GroupRows []GroupRow     // in the view's order
	Places    map[string]int // by key: the first of groups that has that group's name
	NewStyles map[string]view.Style
}

// SelectBy applies a view that arranges runs as this arrangement does.
func (a *Arrangement) SelectBy(v view.View) *Selection {
	s := &Selection{Arrangement: a, View: v, Places: map[string]int{}, NewStyles: map[string]view.Style{}}
	s.followNames()
	s.arrangeGroups()
	s.choose()
	return s
}

// Narrow returns the selection without the runs in use that lie outside some brushes. They count as filtered.
func (s *Selection) Narrow(inside map[string]bool, brushes string) *Selection {
	narrow := *s
	narrow.Brushed = brushes
	narrow.Used = collect.Filter(s.Used, func(i int) bool { return inside[s.Runs[i].Name] })
	narrow.Matched = collect.Filter(s.Matched, func(i int) bool {
		_, used := slices.BinarySearch(s.Used, i)
		return !used || inside[s.Runs[i].Name]
	})
	return &narrow
}

// Label returns what the run at an index is shown as.
func (s *Selection) Label(run int) string {
	name := s.Runs[run].Name
	return cmp.Or(s.View.RunNames[name], s.ShortName(name))
}

// UsedRuns returns the runs that results rest on.
func (s *Selection) UsedRuns() []*Run { return stats.Pick(s.Runs, s.Used) }

// GroupOf returns the group that a run is counted in.
func (s *Selection) GroupOf(run *Run) GroupRow { return s.GroupRows[s.Places[run.Group]] }

func (s *Selection) choose() {
	passes, ticked := s.filter(), ticksOf(s.View.Naming)
	s.Total, s.Matched, s.Used = len(s.Runs), []int{}, []int{}
	for i, run := range s.Runs {
		if !passes(i) {
			continue
		}
		s.Matched = append(s.Matched, i)
		if _, excluded := s.View.Excluded[run.Name]; ticked(run) && !excluded {
			s.Used = append(s.Used, i)
		}
	}
}

func ticksOf(n view.Naming) func(*Run) bool {
	only := collect.Set(n.Only)
	onlyGroups := collect.Set(n.OnlyGroups)
	hidden := collect.Set(n.Hidden)
	hiddenGroups := collect.Set(n.HiddenGroups)
	return func(run *Run) bool {
		listed := len(only)+len(onlyGroups) == 0 || only[run.Name] || onlyGroups[run.Group]
		return listed && !hidden[run.Name] && !hiddenGroups[run.Group]
	}
}

// filter returns the test of whether a run passes the view's filter.
func (s *Selection) filter() func(run int) bool {
	if s.View.Filter == "" {
		return func(int) bool { return true }
	}
	pattern, _ := view.ParseFilter(s.View.Filter)
	matches := remembering(pattern)
	matchesSetting := func(run int) bool {
		c := s.Catalogue()
		for j, name := range c.Settings {
			if matches(name + "=" + c.Values[run][j]) {
				return true
			}
		}
		return false
	}
	return func(run int) bool {
		r := s.Runs[run]
		return matches(s.GroupOf(r).Name) || s.View.Names[r.Group] == "" && matches(r.Group) || matches(r.Task) || pattern.MatchString(s.Label(run)) ||
			slices.ContainsFunc(s.namesAlone(r.Name), pattern.MatchString) || strings.Contains(s.View.Filter, "=") && matchesSetting(run)
	}
}

// namesAlone returns the shorter names that a run would have if its top folder were open without the others.
func (a *Arrangement) namesAlone(name string) (names []string) {
	name = a.ShortName(name)
	shared := a.sharedInTop[topFolder(name)]
	for i, r := range shared {
		if r == '/' {
			names = append(names, name[i+1:])
		}
	}
	return names
}

// ExcludedRuns returns the runs that the view excludes.
func (s *Selection) ExcludedRuns() (runs []int) {
	for i, run := range s.Runs {
		if _, excluded := s.View.Excluded[run.Name]; excluded {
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

// Indices holds indices into RunList.Runs.
type Indices struct {
	Total   int   `json:"-"`
	Matched []int `json:"matched"` // those that pass the filter
	Used    []int `json:"used"`    // those of them that are ticked and not excluded
	// Brushed describes the brushes that have narrowed both, if any have.
	Brushed string `json:"brushed,omitempty"`
	// Renamed, if it is set, replaces the view's fields that name runs or groups: it has each under its present name.
	Renamed *view.Naming `json:"renamed,omitempty"`
}
