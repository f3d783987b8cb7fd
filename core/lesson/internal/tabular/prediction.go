package tabular

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// predictor learns the values of a walk that goes left or right at random, along a corridor with an exit at each end
// (Sutton and Barto, 2018, example 6.2).
type predictor struct {
	holdsNothing
	gridEnv
	seed       uint32
	total      int64
	alpha      float64
	monteCarlo bool
	agent      *rand.Rand
	values     []float64
	exact      []float64
	visited    []int // in this episode
	episodes   int
}

var coinToss = []float64{left: 0.5, right: 0.5, down: 0}

// NewPredictor takes the parameters steps, alpha and method, which is "mc" or "td". It measures accuracy.
// Only the corridor's exits may pay.
func NewPredictor(r demo.Recipe) demo.Experiment {
	g := newGrid(r.Tiles, 0)
	p := &predictor{
		gridEnv: g.newEnv(stream(r.Seed, useWorld, 0)), seed: r.Seed, total: int64(r.Number("steps")), alpha: r.Number("alpha"),
		monteCarlo: r.Parameters["method"] == "mc", agent: stream(r.Seed, useAgent, 0),
		values: make([]float64, len(g.cells)), exact: make([]float64, len(g.cells)),
	}
	last := len(g.cells) - 1
	for cell := 1; cell < last; cell++ { // the gambler's ruin: the chance of leaving by the right grows evenly along the corridor
		p.exact[cell] = (float64(float64(last-cell)*g.cells[0].Reward) + float64(float64(cell)*g.cells[last].Reward)) / float64(last)
	}
	return p
}

func (p *predictor) Outline() demo.Outline { return p.outline(p.total, 2) }

func (p *predictor) Step(bool) (*demo.Transition, error) {
	from := p.cell
	transition, reward := p.step(draw(p.agent, coinToss))
	if p.monteCarlo {
		p.visited = append(p.visited, from)
	} else {
		p.nudge(from, reward+p.values[p.cell])
	}
	if !p.open(p.cell) { // there is no time limit, which would leave Monte Carlo without a return
		for _, cell := range p.visited {
			p.nudge(cell, reward)
		}
		p.visited, p.episodes = p.visited[:0], p.episodes+1
		p.restart()
	}
	return transition, nil
}

func (p *predictor) nudge(cell int, target float64) {
	p.values[cell] += float64(p.alpha * (target - p.values[cell]))
}

// accuracy is the percentage of the first root-mean-square error that has gone.
func (p *predictor) accuracy() float64 {
	var now, first float64
	for cell, truth := range p.exact {
		now, first = now+float64((p.values[cell]-truth)*(p.values[cell]-truth)), first+float64(truth*truth)
	}
	return 100 * (1 - math.Sqrt(now/first))
}

func (p *predictor) Measure(demo.Snapshot) (map[string]float64, error) {
	return map[string]float64{"accuracy": p.accuracy()}, nil
}

func (p *predictor) Freeze() (demo.Snapshot, error) {
	t := table{grid: p.grid, seed: p.seed, caption: "The estimated value of each cell, and the true one", values: slices.Clone(p.values), exact: p.exact}
	t.policy = make(policy, len(p.cells))
	for cell := 1; cell < len(p.cells)-1; cell++ {
		t.policy[cell] = coinToss
	}
	return t, nil
}

func (p *predictor) Remark(demo.Curve, bool) demo.Remarks {
	return demo.Remarks{Figures: []demo.Figure{
		{Label: "Walks finished", Text: demo.Show(float64(p.episodes))},
		{Label: "Estimate of the start", Text: demo.Show(p.values[p.start])},
		{Label: "Its true value", Text: demo.Show(p.exact[p.start])},
	}}
}
