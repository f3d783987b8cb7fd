package render

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/chart"
)

func rising(name string, y ...float64) chart.Line {
	x := make([]float64, len(y))
	for i := range x {
		x[i] = float64(i)
	}
	line := chart.NewLine(0, name, x, y)
	line.Runs = 5
	return line
}

// laidOut returns the canvas of one panel, and its texts.
func laidOut(f chart.Figure, layout chart.Layout) (*canvas, map[string]text) {
	c, texts := newCanvas(layout, PDF), map[string]text{}
	c.drawGrid(chart.Grid{Figures: []chart.Figure{f}}, layout)
	for _, shape := range c.shapes {
		if t, ok := shape.(text); ok {
			texts[t.content] = t
		}
	}
	return c, texts
}

func TestTheLegendMovesAndDropsItsN(t *testing.T) {
	f := chart.Figure{XLabel: "steps", Lines: []chart.Line{rising("PPO", 0, 1)}}
	for _, place := range chart.LegendPlaces {
		c, texts := laidOut(f, chart.Layout{Legend: place, NoLegendN: true})
		entry, shown := texts["PPO"]
		at, axis := entry.at, texts["steps"].at
		holds := map[string]bool{
			"below": at.y > axis.y, "above": at.y < 2*c.em, "right": at.x > 0.9*c.width, "none": !shown,
			"top-left": at.x < axis.x && at.y < axis.y/2, "top-right": at.x > axis.x && at.y < axis.y/2,
			"bottom-left": at.x < axis.x && at.y > axis.y/2 && at.y < axis.y, "bottom-right": at.x > axis.x && at.y > axis.y/2 && at.y < axis.y,
		}
		if !holds[place] || shown == (place == "none") {
			t.Errorf("%s: the entry is at %v", place, at)
		}
	}
}

func TestAReferenceLabelNeverLiesOnACurve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rising("PPO", rapid.SliceOfN(rapid.Float64Range(0, 10), 2, 30).Draw(t, "y")...)
		rule := chart.Rule{Label: "the expert", At: rapid.Float64Range(0, 1).Draw(t, "at"), Vertical: rapid.Bool().Draw(t, "vertical")}
		c, texts := laidOut(chart.Figure{Lines: []chart.Line{line}, Rules: []chart.Rule{rule}}, chart.Layout{Legend: "none"})
		label, inPlot := texts[rule.Label]
		if !inPlot {
			if !strings.Contains(string(c.svg()), ">the expert (") {
				t.Fatal("the label is nowhere")
			}
			return
		}
		ink := box{label.at.x, label.at.y - 0.75*label.size, label.at.x + c.font.width(label.content, label.size), label.at.y + 0.2*label.size}
		for _, shape := range c.shapes {
			s, _ := shape.(stroke)
			if s.color != parseColor(line.Color) {
				continue
			}
			for _, path := range s.paths {
				for i := range 200 * (len(path) - 1) {
					if at := between(path[i/200], path[i/200+1], float64(i%200)/200); ink.left+0.1 < at.x && at.x < ink.right-0.1 && ink.top < at.y && at.y < ink.bottom {
						t.Fatalf("the curve passes %v, within %v", at, ink)
					}
				}
			}
		}
	})
}

func TestMathematicsIsSet(t *testing.T) {
	grid := chart.Grid{Figures: []chart.Figure{{YLabel: `$\lambda_2$`, XLabel: `$\times 10^{-3}$ for $5`, Lines: []chart.Line{rising("a", 0, 1)}}}}
	svg, _, _ := File(grid, chart.Layout{}, SVG)
	for _, want := range []string{`<tspan font-style="italic">λ</tspan><tspan font-size="5.76" dy="1.6">2</tspan>`, `×10<tspan font-size="5.76" dy="-2.88">−3</tspan><tspan dy="2.88"> for $5`} {
		if !strings.Contains(string(svg), want) {
			t.Errorf("no %s in %s", want, svg)
		}
	}
	pdf, warnings, _ := File(grid, chart.Layout{}, PDF)
	if words := strings.Join(strings.Fields(string(poppler(t, pdf, "pdftotext", "-"))), ""); !strings.Contains(words, "λ") || strings.Contains(words, "lambda") || warnings != nil {
		t.Errorf("%s %q", words, warnings)
	}
	f := newTypeface(false, false)
	if got, want := f.width(f.spell("$1^{23}$"), 1), (1+2*scriptSize)*f.width("1", 1); math.Abs(got-want) > 1e-9 {
		t.Errorf("the width is %g, want %g", got, want)
	}
	if spelt := []rune(newTypeface(false, true).spell("\U00050041")); slices.Contains(spelt, 0x50041) {
		t.Error("a user's character passes for a styled one")
	}
}
