package tabular

import (
	"fmt"
	"hash"
	"math/rand/v2"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// chances are those of each machine paying 1. A seed only shuffles them, so every seed sets an equally hard problem.
var chances = [...]float64{0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.8}

const (
	arms           = len(chances)
	pullsInEpisode = 30
)

// banditAgent is ε-greedy on a row of machines (Sutton and Barto, 2018, section 2.4).
type banditAgent struct {
	seed              uint32
	epsilon, optimism float64 // optimism is the number of imaginary wins with which each machine starts
	chances           [arms]float64
	pulls, wins       [arms]float64
}

type bandit struct {
	holdsNothing
	banditAgent
	total        int64
	world, agent *rand.Rand
}

// NewBandit takes the parameters steps, epsilon and optimism. It measures expected and average.
func NewBandit(r demo.Recipe) demo.Experiment {
	b := &bandit{
		banditAgent: banditAgent{seed: r.Seed, epsilon: r.Number("epsilon"), optimism: r.Number("optimism"), chances: chances},
		total:       int64(r.Number("steps")), world: stream(r.Seed, useWorld, 0), agent: stream(r.Seed, useAgent, 0),
	}
	stream(r.Seed, useLayout, 0).Shuffle(arms, func(i, j int) { b.chances[i], b.chances[j] = b.chances[j], b.chances[i] })
	return b
}

func (g banditAgent) estimates() []float64 {
	estimates := make([]float64, arms)
	for i := range estimates {
		estimates[i] = (g.wins[i] + g.optimism) / max(1, g.pulls[i]+g.optimism)
	}
	return estimates
}

func (g banditAgent) policy() []float64 { return epsilonGreedy(g.estimates(), g.epsilon) }

func (g banditAgent) pull(arm int, random *rand.Rand) float32 {
	if random.Float64() < g.chances[arm] {
		return 1
	}
	return 0
}

func (g banditAgent) totals() (pulls, wins float64) {
	for i := range arms {
		pulls, wins = pulls+g.pulls[i], wins+g.wins[i]
	}
	return pulls, wins
}

func (b *bandit) Outline() demo.Outline {
	labels := make([]string, arms)
	for i := range labels {
		labels[i] = fmt.Sprint("Machine ", i+1)
	}
	return demo.Outline{Scene: "bandits", Total: b.total, Stride: 1, StepsPerSecond: 3, Actions: demo.Choices(labels...)}
}

func (b *bandit) Step(bool) (*demo.Transition, error) {
	arm := draw(b.agent, b.policy())
	reward := b.pull(arm, b.world)
	b.pulls[arm]++
	b.wins[arm] += float64(reward)
	return &demo.Transition{Action: float32(arm), Reward: reward}, nil
}

func (b *bandit) Measure(demo.Snapshot) (map[string]float64, error) {
	expected := 0.0
	for i, p := range b.policy() {
		expected += float64(p * b.chances[i])
	}
	pulls, wins := b.totals()
	return map[string]float64{"expected": expected, "average": wins / pulls}, nil
}

func (b *bandit) Freeze() (demo.Snapshot, error) { return b.banditAgent, nil }

func (b *bandit) Remark(_ demo.Curve, done bool) demo.Remarks {
	pulls, wins := b.totals()
	estimates, best := b.estimates(), slices.Index(b.chances[:], slices.Max(chances[:]))
	remarks := demo.Remarks{Figures: []demo.Figure{
		{Label: "Won so far", Text: demo.Show(wins)},
		{Label: "Pulls on the best machine", Text: demo.Percent(b.pulls[best] / max(1, pulls))},
	}}
	if favourite := slices.Index(estimates, slices.Max(estimates)); done && estimates[best] < estimates[favourite] {
		remarks.Notice = fmt.Sprintf("The agent settled on machine %d, which pays %s of the time. Machine %d pays %s of the time, and got %s of the %s pulls.",
			favourite+1, demo.Percent(b.chances[favourite]), best+1, demo.Percent(b.chances[best]), demo.Show(b.pulls[best]), demo.Show(pulls))
	}
	return remarks
}

func (g banditAgent) Learned() (demo.Learned, error) {
	return demo.Learned{
		Kind: "arms", High: 1, Estimates: demo.Narrow(g.estimates()), Counts: demo.Narrow(g.pulls[:]),
		Means: demo.Narrow(g.chances[:]), Probabilities: demo.Narrow(g.policy()),
	}, nil
}

func (g banditAgent) Hash(h hash.Hash) { demo.Hash(h, slices.Concat(g.pulls[:], g.wins[:])) }

func (g banditAgent) Play(episode uint32) (demo.Episode, error) {
	return &banditEpisode{banditAgent: g, world: stream(g.seed, useEpisodeWorld, episode), agent: stream(g.seed, useEpisodeAgent, episode)}, nil
}

// banditEpisode is a fixed number of pulls, from which the agent learns nothing.
type banditEpisode struct {
	banditAgent
	world, agent *rand.Rand
	steps        int
}

func (g *banditEpisode) Now() demo.Moment { return demo.Moment{} }

func (g *banditEpisode) Decide() (demo.Decision, error) {
	policy := g.policy()
	return demo.Decision{Action: float32(draw(g.agent, policy)), Outputs: demo.Narrow(policy), Kind: demo.Probability}, nil
}

func (g *banditEpisode) Step(action float32) (reward float32, ending string, _ error) {
	g.steps++
	if g.steps == pullsInEpisode {
		ending = fmt.Sprintf("%d pulls", pullsInEpisode)
	}
	return g.pull(int(action), g.world), ending, nil
}
