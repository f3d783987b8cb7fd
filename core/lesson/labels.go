package lesson

import (
	"fmt"
	"slices"
	"strings"
)

// labels names each setup by what sets it apart from the others of its lesson or, if nothing does, by the controls that the
// lesson shows.
func labels(setups []checked, withSeeds bool) []string {
	names := make([]string, len(setups))
	var grids [][]string // the edited ones
	for i, s := range setups {
		differs := func(same func(checked) bool) bool {
			return slices.ContainsFunc(setups, func(other checked) bool { return other.Lesson == s.Lesson && !same(other) })
		}
		var parts, shown []string
		for _, c := range s.file.Controls {
			part := c.Label + ": " + c.chosen(s.Settings[c.Key]).Label
			if differs(func(other checked) bool { return other.Settings[c.Key] == s.Settings[c.Key] }) {
				parts = append(parts, part)
			}
			if c.Shown {
				shown = append(shown, part)
			}
		}
		if differs(func(other checked) bool { return slices.Equal(other.Grid, s.Grid) }) {
			parts = append(parts, nameGrid(s, &grids))
		}
		if withSeeds && differs(func(other checked) bool { return other.Seed == s.Seed }) {
			parts = append(parts, fmt.Sprint("seed ", s.Seed))
		}
		if parts == nil {
			parts = shown
		}
		if slices.ContainsFunc(setups, func(other checked) bool { return other.Lesson != s.Lesson }) {
			parts = slices.Insert(parts, 0, s.file.Title)
		}
		names[i] = strings.Join(parts, ", ")
	}
	return names
}

// nameGrid numbers edited grids in the order in which it meets them.
func nameGrid(s checked, met *[][]string) string {
	if slices.Equal(s.Grid, s.file.Grid.Rows) {
		return "original grid"
	}
	i := slices.IndexFunc(*met, func(grid []string) bool { return slices.Equal(grid, s.Grid) })
	if i < 0 {
		i = len(*met)
		*met = append(*met, s.Grid)
	}
	return fmt.Sprint("edited grid ", i+1)
}
