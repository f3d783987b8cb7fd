package lesson

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// The limits of a grid.
const (
	maxColumns = 16
	maxRows    = 12
)

// value is that of a control: a float64 or a string.
type value any

// setup is all that a run depends on. What is left out takes the lesson's default.
type setup struct {
	Lesson   string           `json:"lesson"`
	Seed     uint32           `json:"seed"`
	Settings map[string]value `json:"settings,omitempty"`
	Grid     []string         `json:"grid,omitempty"`
}

// checked is a setup within its lesson's limits, with nothing left out.
type checked struct {
	setup
	file *file
}

// check is the one door for setups, whether they were typed or came in a link.
func (c catalogue) check(s setup) (checked, error) {
	f, err := c.find(s.Lesson)
	if err != nil {
		return checked{}, err
	}
	given := s.Settings
	s.Settings = map[string]value{}
	for _, control := range f.Controls {
		wanted, ok := given[control.Key]
		if !ok {
			wanted = control.Default
		}
		if s.Settings[control.Key], err = control.admit(wanted); err != nil {
			return checked{}, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if s.Settings[key] == nil {
			return checked{}, fmt.Errorf("the lesson %q has no setting %.40q", f.Title, key)
		}
	}
	switch {
	case len(s.Grid) == 0 && f.Grid == nil:
	case len(s.Grid) == 0:
		s.Grid = f.Grid.Rows
	case f.Grid == nil || !f.Grid.Editable && !slices.Equal(s.Grid, f.Grid.Rows):
		err = fmt.Errorf("the lesson %q has no grid that can be edited", f.Title)
	default:
		_, err = f.Grid.lay(s.Grid)
	}
	return checked{s, f}, err
}

// admit returns the value that a control takes for the given one. A slider's has lost any error of the browser's arithmetic.
func (c control) admit(given value) (value, error) {
	var labels []string
	for _, choice := range c.Choices {
		if choice.Value == given { // a choice is a number or a string, so this cannot panic
			return choice.Value, nil
		}
		labels = append(labels, choice.Label)
	}
	if labels != nil {
		return nil, fmt.Errorf("%q must be one of: %s", c.Label, strings.Join(labels, "; "))
	}
	x, isNumber := given.(float64)
	x = significant(x, 9)
	if !isNumber || x < c.Min || x > c.Max {
		return nil, fmt.Errorf("%q must be a number from %v to %v", c.Label, c.Min, c.Max)
	}
	if steps := (x - c.Min) / c.Step; math.Abs(steps-math.Round(steps)) > 1e-6 {
		return nil, fmt.Errorf("%q goes from %v in steps of %v, so it cannot be %v", c.Label, c.Min, c.Step, x)
	}
	return significant(c.Min+float64(math.Round((x-c.Min)/c.Step)*c.Step), 9), nil
}

func significant(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // it reads what it wrote
	return rounded
}

// chosen is the choice that has an admitted value. A slider's has only a label.
func (c control) chosen(admitted value) choice {
	if i := slices.IndexFunc(c.Choices, func(choice choice) bool { return choice.Value == admitted }); i >= 0 {
		return c.Choices[i]
	}
	return choice{Label: fmt.Sprint(admitted)}
}

// lay turns rows of symbols into tiles.
func (l *layout) lay(rows []string) ([][]demo.Tile, error) {
	if len(rows) > maxRows || len(rows[0]) < 2 || len(rows[0]) > maxColumns {
		return nil, fmt.Errorf("a grid has 1 to %d rows of 2 to %d cells", maxRows, maxColumns)
	}
	tiles, starts := make([][]demo.Tile, len(rows)), 0
	for y, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d of the grid is not as long as the first", y+1)
		}
		for _, symbol := range row {
			i := slices.IndexFunc(l.Tiles, func(t demo.Tile) bool { return t.Symbol == string(symbol) })
			if i < 0 {
				return nil, fmt.Errorf("row %d of the grid has %q, which is no tile of this lesson", y+1, symbol)
			}
			tiles[y] = append(tiles[y], l.Tiles[i])
			if l.Tiles[i].Kind == demo.Start {
				starts++
			}
		}
	}
	if starts != 1 {
		return nil, fmt.Errorf("a grid needs one start, and this one has %d", starts)
	}
	return tiles, nil
}

func (c checked) recipe() demo.Recipe {
	r := demo.Recipe{Parameters: maps.Clone(c.file.Parameters)}
	for _, control := range c.file.Controls {
		setting := c.Settings[control.Key]
		r.Parameters[cmp.Or(control.Sets, control.Key)] = setting
		maps.Copy(r.Parameters, control.chosen(setting).Set)
	}
	r.Seed = c.Seed + uint32(r.Number("seed_offset"))
	for _, m := range c.file.Measures {
		r.Measures = append(r.Measures, m.Key)
	}
	if c.Grid != nil {
		r.Tiles, _ = c.file.Grid.lay(c.Grid) // it has been checked
	}
	return r
}

// brief leaves out the defaults.
func (c checked) brief() setup {
	s := c.setup
	s.Settings = maps.Clone(s.Settings)
	for _, control := range c.file.Controls {
		if s.Settings[control.Key] == control.Default {
			delete(s.Settings, control.Key)
		}
	}
	if s.Grid != nil && slices.Equal(s.Grid, c.file.Grid.Rows) {
		s.Grid = nil
	}
	return s
}

// task is empty in a lesson that has only one.
func (c checked) task() (task string) {
	for _, control := range c.file.Controls {
		task += control.chosen(c.Settings[control.Key]).Task
	}
	return task
}

// alike reports whether two setups differ in nothing but the seed.
func (c checked) alike(other checked) bool {
	return c.Lesson == other.Lesson && maps.Equal(c.Settings, other.Settings) && slices.Equal(c.Grid, other.Grid)
}
