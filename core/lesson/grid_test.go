package lesson

import (
	"math"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/stats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

// model is a second account of a grid's rules, in coordinates, for exact solutions.
type model struct {
	tiles       [][]demo.Tile
	gamma, slip float64
}

func (m model) cells() []demo.Tile { return slices.Concat(m.tiles...) }

// row is the chance of each next cell, and the mean reward.
func (m model) row(cell, action int) (chances []float64, reward float64) {
	width := len(m.tiles[0])
	chances = make([]float64, width*len(m.tiles))
	d := [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}[action]
	for way, chance := range map[[2]int]float64{d: 1 - m.slip, {d[1], d[0]}: m.slip / 2, {-d[1], -d[0]}: m.slip / 2} {
		x, y := cell%width+way[0], cell/width+way[1]
		if x < 0 || y < 0 || x == width || y == len(m.tiles) || m.tiles[y][x].Kind == demo.Wall {
			x, y = cell%width, cell/width
		}
		chances[y*width+x] += chance
		reward += chance * m.tiles[y][x].Reward
	}
	return chances, reward
}

// solve gives a policy's values, from the linear system (I − γP)v = r.
func (m model) solve(policy []demo.Numbers) *mat.VecDense {
	n := len(policy)
	system, rewards, values := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for cell, probabilities := range policy {
		system.Set(cell, cell, 1)
		total := 0.0
		for _, p := range probabilities {
			total += float64(p)
		}
		for action, p := range probabilities {
			chances, reward := m.row(cell, action)
			rewards.SetVec(cell, rewards.AtVec(cell)+float64(p)/total*reward)
			for next, chance := range chances {
				system.Set(cell, next, system.At(cell, next)-m.gamma*float64(p)/total*chance)
			}
		}
	}
	must(0, values.SolveVec(system, rewards))
	return values
}

// Values that are both those of the policy and improved by no action are the optimal ones.
func TestValueIterationFindsTheOptimum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width, height := rapid.IntRange(2, 7).Draw(t, "width"), rapid.IntRange(1, 6).Draw(t, "height")
		cells := rapid.SliceOfN(rapid.SampledFrom([]byte("......#cTX")), width*height, width*height).Draw(t, "cells")
		cells[rapid.IntRange(0, len(cells)-1).Draw(t, "start")] = 'S'
		gamma, slip := float64(rapid.IntRange(0, 95).Draw(t, "gamma"))/100, float64(rapid.IntRange(0, 12).Draw(t, "slip"))/20
		s := setup{Lesson: "values", Settings: settings{"gamma": gamma, "slip": slip}}
		for row := range slices.Chunk(cells, width) {
			s.Grid = append(s.Grid, string(row))
		}
		r := must(newRun(nil, must(catalogue{}.check(s)))).until(maxSteps)
		m, learned := model{r.recipe().Tiles, gamma, slip}, must(must(r.snapshot(nil)).Learned())
		exact := m.solve(learned.Policy)
		for cell, tile := range m.cells() {
			if closed := tile.Kind == demo.Wall || tile.Kind == demo.Exit; closed != !demo.Finite(learned.Values[cell]) {
				t.Fatalf("cell %d has the value %v", cell, learned.Values[cell])
			} else if closed {
				continue
			}
			for action := range 4 {
				chances, reward := m.row(cell, action)
				q := reward + gamma*mat.Dot(mat.NewVecDense(len(chances), chances), exact)
				if q > exact.AtVec(cell)+1e-4 || math.Abs(float64(learned.Values[cell])-exact.AtVec(cell)) > 1e-4 {
					t.Fatalf("cell %d is shown as %v, its policy earns %v, and action %d %v", cell, learned.Values[cell], exact.AtVec(cell), action, q)
				}
			}
		}
	})
}

func TestTheCorridorsTrueValues(t *testing.T) {
	r := begin(t, setup{Lesson: "prediction"})
	learned := must(r.snapshots[0].Learned())
	exact := model{tiles: r.recipe().Tiles, gamma: 1}.solve(learned.Policy)
	for cell := 1; cell < exact.Len()-1; cell++ {
		between(t, "the error of a true value", -1e-7, float64(learned.Exact[cell])-exact.AtVec(cell), 1e-7)
	}
}

func TestAnExpectedReturnIsTheMeanOfEpisodes(t *testing.T) {
	for id, scale := range map[string]float64{"cliff": 1, "bandits": 30} {
		r := finish(t, setup{Lesson: id})
		for _, point := range []int{0, 15, 100} {
			returns := make([]float64, 3000)
			for i := range returns {
				returns[i] = float64(must(play(r.snapshots[point], uint32(i))).Return)
			}
			errors := (stats.Average(returns) - scale*float64(r.points[point].Y[0])) / (1e-3 + stat.StdDev(returns, nil)/math.Sqrt(3000))
			between(t, "standard errors from the curve", -4, errors, 4)
		}
	}
}
