package lesson

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/stats"
)

type labelRequest struct {
	Setups []setup `json:"setups"`
}

type labelled struct {
	Labels []string `json:"labels"`
}

func (c catalogue) checkAll(setups []setup) ([]checked, error) {
	if len(setups) > maxRuns {
		return nil, fmt.Errorf("the limit is %d runs at a time", maxRuns)
	}
	var all []checked
	for _, s := range setups {
		one, err := c.check(s)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, nil
}

func (c catalogue) label(ask labelRequest) (labelled, error) {
	all, err := c.checkAll(ask.Setups)
	if err != nil {
		return labelled{}, err
	}
	return labelled{labels(all, true)}, nil
}

type compareRequest struct {
	Runs []entry `json:"runs"`
}

type comparison struct {
	Groups  []*group `json:"groups"`
	Measure int      `json:"measure"` // the place of the one that the groups' bands are of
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

	scores   map[uint32]float64 // by seed
	unscored int                // how many more seeds lack the measure that is tested
	early    int                // how many runs ended before another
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
			at = len(firsts)
			firsts = append(firsts, s)
			result.Groups = append(result.Groups, &group{})
		}
		result.Groups[at].Runs = append(result.Groups[at].Runs, i)
	}
	tested := claimOf(firsts)
	if !slices.ContainsFunc(ask.Runs, func(e entry) bool { return curveOf(e.Points, tested.plotted(f)).X == nil }) {
		result.Measure = tested.plotted(f)
	}
	for i, label := range labels(firsts, false) {
		result.Groups[i].Label = label
		result.Groups[i].summarise(ask.Runs, f, tested, result.Measure)
	}
	if slices.ContainsFunc(firsts, func(s checked) bool { return s.task() != firsts[0].task() }) {
		result.Verdict = "These runs are of different tasks, so their returns cannot be compared."
	} else {
		result.Verdict, result.Real = judge(result.Groups, tested.words(f))
	}
	result.CSV = classCSV(ask.Runs, all)
	return result, nil
}

// summarise counts each seed once, by its longest run: a hundred students with one seed have made one experiment.
func (g *group) summarise(runs []entry, f *file, tested claim, plotted int) {
	longest := map[uint32][]point{}
	for _, i := range g.Runs {
		if run := runs[i]; len(run.Points) > len(longest[run.Setup.Seed]) {
			longest[run.Setup.Seed] = run.Points
		}
	}
	var curves []stats.Curve
	g.scores = map[uint32]float64{}
	for _, seed := range slices.Sorted(maps.Keys(longest)) {
		if curve := curveOf(longest[seed], plotted); curve.X != nil {
			curves = append(curves, curve)
		}
		if score := tested.score(f, longest[seed]); demo.Finite(score) {
			g.scores[seed] = score
		} else {
			g.unscored++
		}
	}
	g.X = append([]float64{}, stats.Grid(curves, int(f.Points)+1)...)
	band := stats.Align(curves, g.X, stats.Interval)
	g.Mean, g.Low, g.High = demo.Narrow(band.Mean), demo.Narrow(band.Low), demo.Narrow(band.High)
	for _, curve := range curves {
		if curve.Last() < g.X[len(g.X)-1] {
			g.early++
		}
	}
	switch scores := g.sample(); len(scores) {
	case 0:
		g.Score = "no score yet"
	case 1:
		g.Score = demo.Show(scores[0]) + " (1 seed)"
	default:
		g.Score = fmt.Sprintf("%s (%d seeds, from %s to %s)",
			demo.Show(g.mean()), len(scores), demo.Show(slices.Min(scores)), demo.Show(slices.Max(scores)))
	}
}

func (g *group) sample() []float64 { return slices.Sorted(maps.Values(g.scores)) }

func (g *group) mean() float64 { return stats.Average(g.sample()) }
