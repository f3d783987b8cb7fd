package chart

import (
	"errors"
	"fmt"
	"slices"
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
	Heading    bool    `json:"heading,omitempty"` // sets a grid's title above its panels, as a slide wants and a paper does not
	// Legend is one of LegendPlaces. By default it takes the room that a short last row of panels leaves, or else goes below.
	Legend    string `json:"legend,omitempty"`
	NoLegendN bool   `json:"no_legend_n,omitempty"` // leaves each line's number of runs out of it
}

// LegendPlaces lists where a legend can go. The corners are those of the first panel.
var LegendPlaces = []string{"below", "above", "right", "top-left", "top-right", "bottom-left", "bottom-right", "none"}

// Validate names each value that is past its limits.
func (l Layout) Validate() error {
	within := func(name string, v, low, high float64, unit string) error {
		if v == 0 || v >= low && v <= high {
			return nil
		}
		return fmt.Errorf("the export's %s is %g, and must be from %g to %g %s", name, v, low, high, unit)
	}
	var legend error
	if l.Legend != "" && !slices.Contains(LegendPlaces, l.Legend) {
		legend = fmt.Errorf("the export's legend is %q, but must be one of %q", l.Legend, LegendPlaces)
	}
	return errors.Join(
		legend,
		within("width", l.Width, 1.5, 20, "inches"),
		within("panel height", l.Height, 0.4, 10, "inches"),
		within("font size", l.FontSize, 4, 24, "points"),
		within("line weight", l.LineWeight, 0.2, 6, "points"),
		within("resolution", float64(l.DPI), 72, 1200, "dots an inch"),
	)
}
