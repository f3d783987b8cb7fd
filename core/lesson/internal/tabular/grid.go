package tabular

import (
	"fmt"
	"hash"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// The actions on a grid. Flipping the second bit of one turns it through a right angle.
const (
	left = iota
	right
	up
	down
	directions
)

// grid is a world of cells, numbered row by row from the top left.
type grid struct {
	columns int
	cells   []demo.Tile
	start   int
	limit   int // the most moves in an episode
	// outcomes holds where each action may lead from each cell.
	outcomes [][directions][]outcome
}

type outcome struct {
	cell   int
	chance float64
}

// newGrid makes a world in which a move goes sideways with the chance slip. One into a wall or the edge stays put.
func newGrid(tiles [][]demo.Tile, slip float64) *grid {
	g := &grid{columns: len(tiles[0]), cells: slices.Concat(tiles...)}
	g.start = slices.IndexFunc(g.cells, func(t demo.Tile) bool { return t.Kind == demo.Start })
	g.limit = max(100, 2*len(g.cells))
	g.outcomes = make([][directions][]outcome, len(g.cells))
	for cell := range g.cells {
		for action := range directions {
			all := []outcome{{g.neighbour(cell, action), 1 - slip}, {g.neighbour(cell, action^2), slip / 2}, {g.neighbour(cell, action^3), slip / 2}}
			g.outcomes[cell][action] = slices.DeleteFunc(all, func(o outcome) bool { return o.chance == 0 })
		}
	}
	return g
}

func (g *grid) neighbour(cell, direction int) int {
	column, next := cell%g.columns, cell+[directions]int{-1, 1, -g.columns, g.columns}[direction]
	if direction == left && column == 0 || direction == right && column == g.columns-1 ||
		next < 0 || next >= len(g.cells) || g.cells[next].Kind == demo.Wall {
		return cell
	}
	return next
}

// open reports whether an agent can stand on a cell and act there.
func (g *grid) open(cell int) bool {
	return g.cells[cell].Kind != demo.Wall && g.cells[cell].Kind != demo.Exit
}

func (g *grid) place(cell int) demo.Numbers {
	return demo.Numbers{float32(cell % g.columns), float32(cell / g.columns)}
}

func (g *grid) outline(total int64, actions int) demo.Outline {
	return demo.Outline{
		Scene: "grid", Total: total, Stride: 1, StepsPerSecond: 6, Actions: demo.Choices("Left", "Right", "Up", "Down")[:actions],
	}
}

// policy holds the probability of each action in each open cell.
type policy [][]float64

// policyFrom is ε-greedy on the values of each cell's actions.
func (g *grid) policyFrom(q [][directions]float64, epsilon float64) policy {
	p := make(policy, len(q))
	for cell := range q {
		if g.open(cell) {
			p[cell] = epsilonGreedy(q[cell][:], epsilon)
		}
	}
	return p
}

// expectedReturn is the mean undiscounted return of an episode. It follows the chance of being in each cell, move by move.
func (g *grid) expectedReturn(p policy) (total float64) {
	const negligible = 1e-12
	here, next := make([]float64, len(g.cells)), make([]float64, len(g.cells))
	here[g.start] = 1
	for range g.limit {
		clear(next)
		for cell, chance := range here {
			for action := 0; chance > negligible && action < len(p[cell]); action++ {
				for _, o := range g.outcomes[cell][action] {
					share := float64(chance * p[cell][action] * o.chance)
					next[o.cell] += share
					total += float64(share * g.cells[o.cell].Reward)
				}
			}
		}
		here, next = next, here
	}
	return total
}

// gridEnv is a grid with an agent on it.
type gridEnv struct {
	*grid
	random      *rand.Rand
	cell, steps int
}

func (g *grid) newEnv(random *rand.Rand) gridEnv {
	return gridEnv{grid: g, random: random, cell: g.start}
}

// step takes an action, and returns the transition with its reward.
func (w *gridEnv) step(action int) (*demo.Transition, float64) {
	from, outcomes := w.cell, w.outcomes[w.cell][action]
	var chances [3]float64
	for i, o := range outcomes {
		chances[i] = o.chance
	}
	w.cell, w.steps = outcomes[draw(w.random, chances[:])].cell, w.steps+1
	reward := w.cells[w.cell].Reward
	return &demo.Transition{State: w.place(from), Action: float32(action), Reward: float32(reward), Next: w.place(w.cell)}, reward
}

func (w *gridEnv) over() bool { return !w.open(w.cell) || w.steps == w.limit }

func (w *gridEnv) restart() { w.cell, w.steps = w.start, 0 }

// table is a snapshot of any experiment on a grid.
type table struct {
	*grid
	seed    uint32
	caption string
	values  []float64
	exact   []float64 // nil unless they are shown
	policy  policy
	// q holds the values of actions that decide the policy, if any do.
	q [][directions]float64
}

func (t table) shown(values []float64) demo.Numbers {
	numbers := demo.Narrow(values)
	for cell := range numbers {
		if !t.open(cell) {
			numbers[cell] = float32(math.NaN())
		}
	}
	return numbers
}

func (t table) Learned() (demo.Learned, error) {
	l := demo.Learned{Kind: "grid", Caption: t.caption, Values: t.shown(t.values), Exact: t.shown(t.exact)}
	l.Low, l.High = slices.Concat(l.Values, l.Exact).Span()
	for _, probabilities := range t.policy {
		l.Policy = append(l.Policy, demo.Narrow(probabilities))
	}
	return l, nil
}

func (t table) Hash(h hash.Hash) {
	demo.Hash(h, t.values)
	for _, values := range t.q {
		demo.Hash(h, values[:])
	}
}

func (t table) Play(episode uint32) (demo.Episode, error) {
	return &gridEpisode{t.newEnv(stream(t.seed, useEpisodeWorld, episode)), t, stream(t.seed, useEpisodeAgent, episode)}, nil
}

type gridEpisode struct {
	gridEnv
	table table
	agent *rand.Rand
}

func (g *gridEpisode) Now() demo.Moment { return demo.Moment{State: g.place(g.cell)} }

func (g *gridEpisode) Decide() (demo.Decision, error) {
	probabilities := g.table.policy[g.cell]
	d := demo.Decision{Action: float32(draw(g.agent, probabilities)), Outputs: demo.Narrow(probabilities), Kind: demo.Probability}
	if g.table.q != nil {
		d.Outputs, d.Kind = demo.Narrow(g.table.q[g.cell][:]), demo.Value
	}
	return d, nil
}

func (g *gridEpisode) Step(action float32) (reward float32, ending string, _ error) {
	transition, _ := g.step(int(action))
	switch {
	case !g.open(g.cell):
		ending = fmt.Sprintf("%s at move %d", strings.ToLower(g.cells[g.cell].Label), g.steps)
	case g.over():
		ending = "time ran out"
	}
	return transition.Reward, ending, nil
}
