package tabular

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// settled is the change in a sweep below which value iteration stops.
const settled = 1e-6

// planner is value iteration (Bellman, 1957). Each sweep reads only the values of the one before, so after k sweeps a
// cell's value is the best that can be expected from k moves.
type planner struct {
	holdsNothing
	*grid
	seed   uint32
	gamma  float64
	total  int64
	values []float64
	change float64 // the largest of the last sweep
}

// NewPlanner takes the parameters gamma, slip and steps, which is the most sweeps. It measures start and change.
func NewPlanner(r demo.Recipe) demo.Experiment {
	g := newGrid(r.Tiles, r.Number("slip"))
	p := planner{grid: g, seed: r.Seed, gamma: r.Number("gamma"), values: make([]float64, len(g.cells))}
	for ahead := p; p.total == 0 || ahead.change >= settled && p.total < int64(r.Number("steps")); p.total++ {
		ahead.sweep()
	}
	return &p
}

// lookAhead gives the value of each action in each open cell.
func (p *planner) lookAhead() [][directions]float64 {
	q := make([][directions]float64, len(p.cells))
	for cell := range q {
		for action := 0; p.open(cell) && action < directions; action++ {
			for _, o := range p.outcomes[cell][action] {
				q[cell][action] += float64(o.chance * (p.cells[o.cell].Reward + float64(p.gamma*p.values[o.cell])))
			}
		}
	}
	return q
}

// sweep replaces the list of values, and so leaves those of snapshots alone.
func (p *planner) sweep() {
	values := make([]float64, len(p.values))
	p.change = 0
	for cell, q := range p.lookAhead() {
		values[cell] = slices.Max(q[:])
		p.change = max(p.change, values[cell]-p.values[cell], p.values[cell]-values[cell])
	}
	p.values = values
}

func (p *planner) Outline() demo.Outline { return p.outline(p.total, directions) }

func (p *planner) Step(bool) (*demo.Transition, error) {
	p.sweep()
	return nil, nil
}

func (p *planner) Measure(demo.Snapshot) (map[string]float64, error) {
	return map[string]float64{"start": p.values[p.start], "change": p.change}, nil
}

func (p *planner) Freeze() (demo.Snapshot, error) {
	q := p.lookAhead()
	return table{grid: p.grid, seed: p.seed, caption: "The value of each cell, and the best moves from it", values: p.values, q: q, policy: p.policyFrom(q, 0)}, nil
}

func (p *planner) Remark(_ demo.Curve, done bool) demo.Remarks {
	remarks := demo.Remarks{Figures: []demo.Figure{
		{Label: "Value of the start", Text: demo.Show(p.values[p.start])},
		{Label: "Largest change in the last sweep", Text: demo.Show(p.change)},
	}}
	switch {
	case !done:
	case p.change >= settled:
		remarks.Notice = fmt.Sprintf("After %d sweeps the values are still changing. The nearer γ is to 1, the longer they take to settle.", p.total)
	case p.values[p.start] == 0:
		remarks.Notice = "The values have settled, and the start is worth nothing: no reward can be reached from it, or none is worth the risk."
	default:
		remarks.Notice = fmt.Sprintf("The values have settled: sweep %d changed none by as much as a millionth.", p.total)
	}
	return remarks
}
