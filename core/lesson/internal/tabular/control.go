package tabular

import (
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// controller learns the values of actions, without discounting, by SARSA (Rummery and Niranjan, 1994) or Q-learning
// (Watkins, 1989). They differ in one line.
type controller struct {
	holdsNothing
	gridEnv
	seed           uint32
	total          int64
	alpha, epsilon float64
	sarsa          bool
	agent          *rand.Rand
	q              [][directions]float64
	action         int // the next one

	episodes, falls int
}

// NewController takes the parameters steps, alpha, epsilon and method, which is "sarsa" or "q". It measures exploring and greedy.
func NewController(r demo.Recipe) demo.Experiment {
	g := newGrid(r.Tiles, 0)
	c := &controller{
		gridEnv: g.newEnv(stream(r.Seed, useWorld, 0)), seed: r.Seed, total: int64(r.Number("steps")), alpha: r.Number("alpha"),
		epsilon: r.Number("epsilon"), sarsa: r.Parameters["method"] == "sarsa", agent: stream(r.Seed, useAgent, 0),
		q: make([][directions]float64, len(g.cells)),
	}
	c.choose()
	return c
}

func (c *controller) choose() { c.action = draw(c.agent, epsilonGreedy(c.q[c.cell][:], c.epsilon)) }

func (c *controller) Outline() demo.Outline { return c.outline(c.total, directions) }

func (c *controller) Step(bool) (*demo.Transition, error) {
	value := &c.q[c.cell][c.action]
	transition, reward := c.step(c.action)
	c.choose()
	next := slices.Max(c.q[c.cell][:]) // an exit's values stay 0
	if c.sarsa {
		next = c.q[c.cell][c.action]
	}
	*value += float64(c.alpha * (reward + next - *value))

	if c.over() {
		c.episodes++
		if reward < c.cells[c.start].Reward {
			c.falls++
		}
		c.restart()
		c.choose()
	}
	return transition, nil
}

func (c *controller) Measure(demo.Snapshot) (map[string]float64, error) {
	return map[string]float64{
		"exploring": c.expectedReturn(c.policyFrom(c.q, c.epsilon)), "greedy": c.expectedReturn(c.policyFrom(c.q, 0)),
	}, nil
}

func (c *controller) Freeze() (demo.Snapshot, error) {
	t := table{grid: c.grid, seed: c.seed, caption: "The value of each cell's best move, and the chance of each move", q: slices.Clone(c.q)}
	t.policy = c.policyFrom(c.q, c.epsilon)
	for _, q := range c.q {
		t.values = append(t.values, slices.Max(q[:]))
	}
	return t, nil
}

func (c *controller) Remark(demo.Curve, bool) demo.Remarks {
	return demo.Remarks{Figures: []demo.Figure{
		{Label: "Episodes", Text: demo.Show(float64(c.episodes))},
		{Label: "Ended in a fall", Text: demo.Percent(float64(c.falls) / float64(max(1, c.episodes)))},
	}}
}
