package logs

import (
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// splitColumns divides a sheet that has a column for each seed or algorithm. It returns any other as it is.
// The sheets may have room columns in all.
func splitColumns(s *Sheet, room int) ([]*Sheet, error) {
	var runs, rest []*table.Column
	for _, c := range s.Columns {
		logged := c.Len() > 0 || len(c.NaNs()) > 0 && !s.Final // among final scores, NaN pads the shorter rows
		if (s.format == homeMade || s.format == jsonLines) && !s.Headerless && logged && !isKey(c) && namesRun(c.Name) {
			runs = append(runs, c)
		} else {
			rest = append(rest, c)
		}
	}
	// Beside a return, such columns are something else, unless the return is their mean.
	if len(runs) < 2 || slices.ContainsFunc(rest, func(c *table.Column) bool {
		found, ok := asReturn(c.Name)
		return ok && found.kind == Unstated
	}) {
		return []*Sheet{s}, nil
	}
	// A column beside known algorithms, such as "ours", is another.
	if !slices.ContainsFunc(runs, func(c *table.Column) bool {
		return strings.ContainsAny(c.Name[len(c.Name)-1:], "0123456789") && !algorithms[c.Key]
	}) {
		x, _ := s.findCounter(nil)
		isAnother := func(c *table.Column) bool {
			return c.Len() > 0 && c != x && c.Name != "" && !isKey(c) && counterRank(c.Name) < 0 && !isClock(c.Name) && !isOther(c.Name)
		}
		for _, c := range rest {
			if isAnother(c) {
				runs = append(runs, c)
			}
		}
		rest = slices.DeleteFunc(rest, isAnother)
	}
	rest = slices.DeleteFunc(rest, func(c *table.Column) bool { _, ok := asReturn(c.Name); return ok })
	if len(runs)*(len(rest)+1) > room {
		return nil, errRunColumns
	}
	var sheets []*Sheet
	for _, c := range runs {
		name, id := "return", identify(c.Name)
		if role := roleIn(splitWords(c.Name)); role != "" {
			name = string(role) + " return"
		}
		sheet := s.with(s.View(append(slices.Clone(rest), c.Renamed(name))...))
		sheet.part.name, sheet.part.Identity = path.Join(s.part.name, c.Name), s.part.or(id)
		sheet.part.Label = path.Join(s.part.Label, id.Label)
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

func isOther(name string) bool {
	return slices.ContainsFunc(splitWords(name), func(w string) bool { return otherWords[w] })
}

// namesRun reports whether a column is called something like "seed_1", "reward_2", "3" or "PPO".
func namesRun(name string) bool {
	if name == "" || isOther(name) || slices.Contains(splitWords(name), "step") {
		return false
	}
	if statedSeed.MatchString(name) || runNumber.MatchString(name) || algorithmIn(word.FindAllString(name, -1)) != "" {
		return true
	}
	stem := strings.TrimRight(name, "0123456789")
	_, isReturn := returnWords[fold(stem)]
	return stem != name && len(name)-len(stem) <= 4 && (stem == "" || isReturn)
}
