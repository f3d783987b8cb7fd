package chart

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// Layout is how figures are set as files. A zero field takes its default.
type Layout struct {
	Width      float64 `json:"width,omitempty"`       // of a figure, in inches; 5.5
	Height     float64 `json:"height,omitempty"`      // of a panel's plot, in inches; by default it follows from the width
	FontSize   float64 `json:"font_size,omitempty"`   // in points; 8
	LineWeight float64 `json:"line_weight,omitempty"` // in points; 1
	DPI        int     `json:"dpi,omitempty"`         // of a PNG; 300
	Serif      bool    `json:"serif,omitempty"`
	Dark       bool    `json:"dark,omitempty"`
	// Grids holds what was edited in each figure, by the figure's name.
	Grids map[string]Grid `json:"grids,omitempty"`
}

// Grid is what can be edited in one figure.
type Grid struct {
	Title   string `json:"title,omitempty"`   // above all panels
	Columns int    `json:"columns,omitempty"` // by default, as many as the width suits
	// Order lists the keys of the panels that come first, and Hidden of those that are left out.
	Order  []string `json:"order,omitempty"`
	Hidden []string `json:"hidden,omitempty"`
	// Texts replaces titles of panels and axes, each by the text that it stands in for. An empty one removes it.
	Texts map[string]string `json:"texts,omitempty"`
}

const maxTitle = 200

// Validate names each value that is past its limits.
func (l Layout) Validate() error {
	var faults []error
	within := func(name string, v, low, high float64, unit string) {
		if v != 0 && !(v >= low && v <= high) {
			faults = append(faults, fmt.Errorf("the export's %s is %g, and must be from %g to %g%s", name, v, low, high, unit))
		}
	}
	within("width", l.Width, 1.5, 20, " inches")
	within("panel height", l.Height, 0.4, 10, " inches")
	within("font size", l.FontSize, 4, 24, " points")
	within("line weight", l.LineWeight, 0.2, 6, " points")
	within("resolution", float64(l.DPI), 72, 1200, " dots an inch")
	for _, grid := range l.Grids {
		within("number of columns", float64(grid.Columns), 1, 12, "")
		longest := utf8.RuneCountInString(grid.Title)
		for _, text := range grid.Texts {
			longest = max(longest, utf8.RuneCountInString(text))
		}
		if longest > maxTitle {
			faults = append(faults, fmt.Errorf("a title in the export has %d characters, past the limit of %d", longest, maxTitle))
		}
	}
	return errors.Join(faults...)
}
