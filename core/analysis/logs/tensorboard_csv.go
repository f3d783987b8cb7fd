package logs

import (
	"regexp"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// exportName matches run-<run>-tag-<tag>, in which TensorBoard has turned each / into _.
var exportName = regexp.MustCompile(`^(?:run[-_])?(.*?)[-,]tag[-_](.+?)(?: ?\(\d+\))?$`)

var tensorBoardCSV = register(&format{
	name:      "tensorboard-csv",
	recognise: func(t *table.Table) bool { return t.Has("Wall time", "Step", "Value") && t.Find(metricKeys...) == nil },
	exported:  true,
	x:         []axis{{"Step", Steps}},
	prepare: func(f *file, s *Sheet) ([]*Sheet, error) {
		if s.Rows == 1000 {
			f.problems.Note(0, "exactly 1,000 rows suggests TensorBoard's random sample of a longer run; give the event files instead")
		}
		tag := "return"
		if m := exportName.FindStringSubmatch(f.stem()); m != nil {
			tag = m[2]
		} else if _, ok := knownReturns()[fold(f.stem())]; ok {
			tag = f.stem()
		}
		return splitRuns(f, s.renaming(s.Find("Value"), tag))
	},
})

// renaming returns the sheet with one column under another name.
func (s *Sheet) renaming(column *table.Column, name string) *Sheet {
	view := s.View()
	for _, c := range s.Columns {
		if c == column {
			c = c.Renamed(name)
		}
		view.Adopt(c)
	}
	return s.with(view)
}
