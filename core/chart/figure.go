// Package chart describes figures without drawing them.
//
// A [Figure] is neutral: [Figure.ECharts] turns it into options for the page, and an exporter
// draws the same value to a file.
package chart

import (
	"fmt"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/stats"
)

// Figure is one panel.
type Figure struct {
	ID           string // the key of a view's titles; the same for as long as the panel shows the same thing
	Metric, Task string // of a panel of curves
	Title        string
	XLabel       string
	YLabel       string
	X, Y         Axis
	Lines        []Line
	Rules        []Rule
	// Parallel is set for parallel coordinates. It has an upright axis for each category of X, and each y is a share of its axis.
	Parallel []ParallelAxis
}

// ParallelAxis is one axis of parallel coordinates. Both of its ends are set, and its first category is at the bottom.
type ParallelAxis struct {
	ID string `json:"id"` // the key of a view's brushes
	Axis
}

// Share is 0 at the axis's lower end and 1 at its upper.
func (a ParallelAxis) Share(v float64) float64 {
	if a.Log {
		return (math.Log(v) - math.Log(*a.Min)) / (math.Log(*a.Max) - math.Log(*a.Min))
	}
	return (v - *a.Min) / (*a.Max - *a.Min)
}

// Axis says how values become positions. Lines may run past its ends, and are cut there.
type Axis struct {
	// Log is set for a logarithmic axis. Values that are not positive are then NaN, or on a band at the lower end.
	Log bool `json:"log,omitempty"`
	// Min and Max are the ends. Where one is nil, the drawing fits it to the lines and rules.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Categories names the positions 0, 1, 2 and so on. On a y axis the first is at the top.
	Categories []string `json:"categories,omitempty"`
}

// Rule is a labelled reference line across a panel.
type Rule struct {
	Label    string  `json:"label,omitempty"`
	At       float64 `json:"at"`
	Vertical bool    `json:"vertical,omitempty"` // At is an x, not a y
}

// Mark points out a place on a line. X and Y are finite, and within the axes.
type Mark struct {
	Kind MarkKind `json:"kind"`
	X    float64  `json:"x"`
	Y    float64  `json:"y"`
	Note string   `json:"note"` // such as "n falls from 5 to 4"
}

// MarkKind is what happens at a mark.
type MarkKind string

// The kinds of mark.
const (
	Gap      MarkKind = "gap"      // a value that is not finite was logged
	Diverged MarkKind = "diverged" // a run's return is not finite from here to its end
	Restart  MarkKind = "restart"  // the steps ran backwards, or another folder continues the run
	Drop     MarkKind = "drop"     // a run ends, so the line rests on fewer
	Above    MarkKind = "above"    // the line leaves the top of the panel
	Below    MarkKind = "below"    // the line leaves the bottom
)

// Shape is how the points of a line are drawn.
type Shape int

// The shapes of a line.
const (
	Stroke Shape = iota // joined by a line; NaN leaves a gap
	Filled              // joined, and filled down to zero
	Dots                // not joined
	Bars                // not joined, each on a level bar from Low to High, which are values of x
)

// Line is one entry of the legend, with its band if it has one.
type Line struct {
	Name  string
	Color string // as #RRGGBB
	Dash  int    // 0 solid, 1 dashed, 2 dotted
	Shape Shape
	Faint bool      // it is only there to set off the others
	X, Y  []float64 `json:"-"`

	Raw       []float64 `json:"-"` // the values before smoothing, drawn faintly behind; nil if Y is raw
	Low, High []float64 `json:"-"` // the band at each X, NaN where there is none; nil for no band
	Band      string    // what the band is, such as "95% interval of the mean"
	Runs      int       // how many runs the line summarises; 0 if it is not a summary
	Counts    []int     // how many of them reach each X

	Group   string    // the key of a view's names and styles; "" if the line is no group's
	Labels  []string  // what each point of Dots or of parallel coordinates is, or nil
	Members []RunLine // the runs behind the line
	Marks   []Mark
}

// RunLine is one of the runs of a line. It has points if it is to be drawn, thin and faint, in the line's colour.
type RunLine struct {
	Run  string
	X, Y []float64 `json:"-"`
}

// Legend names the line, its band and its number of runs.
func (l Line) Legend() string {
	switch {
	case l.Runs > 0 && l.Band != "":
		return fmt.Sprintf("%s (n = %d, %s)", l.Name, l.Runs, l.Band)
	case l.Runs > 0:
		return fmt.Sprintf("%s (n = %d)", l.Name, l.Runs)
	case l.Band != "":
		return fmt.Sprintf("%s (%s)", l.Name, l.Band)
	}
	return l.Name
}

// palette holds colours with a contrast of 3:1 on light and dark backgrounds. The first four are Okabe and Ito's.
var palette = []string{"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#8465D9", "#9A8200", "#D6336C", "#74808C"}

// NewLine returns a line in the i-th of 24 styles. The dash changes with every fourth, as more hues than that are hard to tell apart.
func NewLine(i int, name string, x, y []float64) Line {
	return Line{Name: name, Color: palette[i%len(palette)], Dash: i / 4 % 3, X: x, Y: y}
}

// MaxPoints is about as many points as a line keeps: two for each pixel of a wide chart.
const MaxPoints = 2000

// Thin returns the line with at most about limit points. It keeps both ends and every spike.
func (l Line) Thin(limit int) Line {
	if len(l.X) <= limit {
		return l
	}
	keep := stats.Thin(l.X, l.Y, limit)
	if l.Raw != nil {
		keep = append(keep, stats.Thin(l.X, l.Raw, limit)...)
		slices.Sort(keep)
		keep = slices.Compact(keep)
	}
	l.X, l.Y, l.Raw = stats.Pick(l.X, keep), stats.Pick(l.Y, keep), stats.Pick(l.Raw, keep)
	l.Low = stats.Pick(l.Low, keep)
	l.High = stats.Pick(l.High, keep)
	l.Counts = stats.Pick(l.Counts, keep)
	return l
}

// Histogram returns a figure in which bin i runs from edges[i] to edges[i+1] and holds counts[i].
// edges must be one longer than counts.
func Histogram(title, xLabel, yLabel string, edges, counts []float64) Figure {
	outline := NewLine(0, yLabel, nil, nil)
	outline.Shape = Filled
	for i, count := range counts {
		outline.X = append(outline.X, edges[i], edges[i], edges[i+1], edges[i+1])
		outline.Y = append(outline.Y, 0, count, count, 0)
	}
	return Figure{Title: title, XLabel: xLabel, YLabel: yLabel, Lines: []Line{outline}}
}

// BandOutlines returns the band as closed outlines of x, y pairs, one for each stretch where it exists.
// An outline runs forward along the top and back along the bottom.
func (l Line) BandOutlines() [][]float64 {
	var outlines [][]float64
	for start := 0; start < len(l.Low) && l.Shape != Bars; start++ {
		end := start
		for end < len(l.Low) && stats.Finite(l.Low[end]-l.High[end]) {
			end++
		}
		if end > start {
			outline := appendPairs(make([]float64, 0, 4*(end-start)), l.X[start:end], l.High[start:end])
			for i := end - 1; i >= start; i-- {
				outline = append(outline, l.X[i], l.Low[i])
			}
			outlines = append(outlines, outline)
		}
		start = end
	}
	return outlines
}
