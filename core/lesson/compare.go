package lesson

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/stats"
)

type labelRequest struct{ Setups []setup }

type labelled struct {
	Labels []string `json:"labels"`
}

func (c catalogue) checkAll(setups []setup) (all []checked, err error) {
	if len(setups) > maxRuns {
		return nil, fmt.Errorf("the limit is %d runs at a time", maxRuns)
	}
	all = make([]checked, len(setups))
	for i := 0; i < len(all) && err == nil; i++ {
		all[i], err = c.check(setups[i])
	}
	return all, err
}

func (c catalogue) label(ask labelRequest) (labelled, error) {
	all, err := c.checkAll(ask.Setups)
	if err != nil {
		return labelled{}, err
	}
	return labelled{labels(all, true)}, nil
}

type compareRequest struct{ Runs []entry }

type comparison struct {
	Groups  []*group `json:"groups"`
	Band    string   `json:"band"`
	Verdict string   `json:"verdict"`
	Real    *bool    `json:"real,omitempty"` // nil if there is nothing to test
	CSV     string   `json:"csv"`
}

// group is the runs that differ only in their seeds.
type group struct {
	Label string       `json:"label"`
	Runs  []int        `json:"runs"`
	X     []float64    `json:"x"`
	Mean  demo.Numbers `json:"mean"`
	Low   demo.Numbers `json:"low"`
	High  demo.Numbers `json:"high"`
	Score string       `json:"score"`

	scores []float64 // one for each seed
	early  int       // how many of those runs ended before another
}

func (c catalogue) compare(ask compareRequest) (comparison, error) {
	var setups []setup
	for _, e := range ask.Runs {
		setups = append(setups, e.Setup)
	}
	all, err := c.checkAll(setups)
	if err != nil {
		return comparison{}, err
	}
	result := comparison{Groups: []*group{}, Band: "Mean of the seeds, and its 95% interval"}
	if len(all) == 0 {
		return result, nil
	}
	f := all[0].file
	var firsts []checked
	for i, s := range all {
		if s.file != f {
			return comparison{}, errors.New("runs of different lessons cannot be compared")
		}
		if err := checkPoints(ask.Runs[i].Points, f, maxSteps); err != nil {
			return comparison{}, err
		}
		at := slices.IndexFunc(firsts, s.alike)
		if at < 0 {
			at, firsts, result.Groups = len(firsts), append(firsts, s), append(result.Groups, &group{})
		}
		result.Groups[at].Runs = append(result.Groups[at].Runs, i)
	}
	for i, label := range labels(firsts, false) {
		result.Groups[i].Label = label
		result.Groups[i].summarise(ask.Runs, f)
	}
	result.Verdict, result.Real = judge(result.Groups, f)
	result.CSV = table(ask.Runs, all)
	return result, nil
}

// summarise counts each seed once, by its longest run: a hundred students with one seed have made one experiment.
func (g *group) summarise(runs []entry, f *file) {
	var seeds []uint32
	var curves []stats.Curve
	for _, i := range g.Runs {
		var curve stats.Curve
		for _, p := range runs[i].Points {
			if demo.Finite(p.Y[0]) {
				curve.X, curve.Y = append(curve.X, float64(p.X)), append(curve.Y, float64(p.Y[0]))
			}
		}
		switch at := slices.Index(seeds, runs[i].Setup.Seed); {
		case curve.X == nil:
		case at < 0:
			seeds, curves = append(seeds, runs[i].Setup.Seed), append(curves, curve)
		case len(curve.X) > len(curves[at].X):
			curves[at] = curve
		}
	}
	g.X = append([]float64{}, stats.Grid(curves, int(f.Points)+1)...)
	band := stats.Align(curves, g.X, stats.Interval)
	g.Mean, g.Low, g.High = demo.Narrow(band.Mean), demo.Narrow(band.Low), demo.Narrow(band.High)
	for _, curve := range curves {
		counted := curve.Y
		if f.Score == "final" {
			counted = counted[len(counted)-max(1, len(counted)/5):]
		}
		if g.scores = append(g.scores, stats.Average(counted)); curve.Last() < g.X[len(g.X)-1] {
			g.early++
		}
	}
	switch len(g.scores) {
	case 0:
		g.Score = "no points yet"
	case 1:
		g.Score = demo.Show(g.scores[0]) + " (1 seed)"
	default:
		g.Score = fmt.Sprintf("%s (%d seeds, from %s to %s)",
			demo.Show(stats.Average(g.scores)), len(g.scores), demo.Show(slices.Min(g.scores)), demo.Show(slices.Max(g.scores)))
	}
}

// table is the CSV of the first measure, with a row for each point of each run.
func table(runs []entry, setups []checked) string {
	f := setups[0].file
	header := []string{"name", "lesson", "seed"}
	for _, c := range f.Controls {
		header = append(header, c.Key)
	}
	if f.Grid != nil {
		header = append(header, "grid")
	}
	rows := [][]string{append(header, "hash", f.Unit, f.Measures[0].Key)}
	for i, s := range setups {
		row := []string{plain.Cell(runs[i].Name), s.Lesson, fmt.Sprint(s.Seed)}
		for _, c := range f.Controls {
			row = append(row, fmt.Sprint(s.Settings[c.Key]))
		}
		if f.Grid != nil {
			row = append(row, plain.Cell(strings.Join(s.Grid, "/")))
		}
		for _, p := range runs[i].Points {
			y := ""
			if demo.Finite(p.Y[0]) {
				y = strconv.FormatFloat(float64(p.Y[0]), 'g', -1, 32)
			}
			rows = append(rows, append(slices.Clip(row), plain.Cell(runs[i].Hash), strconv.FormatInt(p.X, 10), y))
		}
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(rows) // a builder takes every write
	return text.String()
}
