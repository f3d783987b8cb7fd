package nn

import (
	"math"

	"github.com/rollscope/rollscope/core/graph"
)

// Distribution is a distribution over actions. A discrete action is one number, counted from 0.
type Distribution interface {
	Mode() []graph.Float
	Sample(random *graph.Random) []graph.Float
	LogProbability(action []graph.Float) graph.Float
	Entropy() graph.Float
}

// Argmax gives the place of the first largest value, and that value.
func Argmax(values []graph.Float) (place, largest graph.Float) {
	largest = values[0]
	for i, x := range values[1:] {
		better := x.Greater(largest)
		place, largest = graph.Where(better, graph.Const(float64(i+1)), place), graph.Where(better, x, largest)
	}
	return place, largest
}

// Pick is values[place].
func Pick(values []graph.Float, place graph.Float) graph.Float {
	picked := values[0]
	for i, x := range values[1:] {
		picked = graph.Where(place.Equal(graph.Const(float64(i+1))), x, picked)
	}
	return picked
}

// Categorical is the softmax distribution of its logits.
type Categorical []graph.Float

// Logs gives the logarithm of each action's probability.
func (c Categorical) Logs() []graph.Float {
	_, largest := Argmax(c)
	logs := make([]graph.Float, len(c))
	var total graph.Float
	for i, logit := range c {
		logs[i] = logit.Sub(largest.Detach())
		total = total.Add(logs[i].Exp())
	}
	for i := range logs {
		logs[i] = logs[i].Sub(total.Log())
	}
	return logs
}

// Mode implements Distribution.
func (c Categorical) Mode() []graph.Float {
	place, _ := Argmax(c)
	return []graph.Float{place}
}

// Sample implements Distribution. It counts the cumulative probabilities that a uniform draw passes.
func (c Categorical) Sample(random *graph.Random) []graph.Float {
	draw := random.Uniform(0, 1)
	var cumulative, place graph.Float
	for _, log := range c.Logs()[:len(c)-1] {
		cumulative = cumulative.Add(log.Exp())
		place = place.Add(cumulative.LessEq(draw).Float())
	}
	return []graph.Float{place}
}

// LogProbability implements Distribution.
func (c Categorical) LogProbability(action []graph.Float) graph.Float {
	return Pick(c.Logs(), action[0])
}

// Entropy implements Distribution.
func (c Categorical) Entropy() (entropy graph.Float) {
	for _, log := range c.Logs() {
		entropy = entropy.Sub(log.Exp().Mul(log))
	}
	return entropy
}

// Normal has independent dimensions.
type Normal struct{ Mean, LogStd []graph.Float }

// LogStdFloor is the least logarithm of a deviation with which a stored policy samples.
const LogStdFloor = -20

// NewNormal reads outputs as the means, then the logarithms of the standard deviations, which it holds between floor and 2.
func NewNormal(outputs []graph.Float, floor float64) Normal {
	n := Normal{Mean: outputs[:len(outputs)/2]}
	for _, logStd := range outputs[len(outputs)/2:] {
		n.LogStd = append(n.LogStd, logStd.Clamp(graph.Const(floor), graph.Const(2)))
	}
	return n
}

const halfLog2Pi = 0.9189385332046727

// Mode implements Distribution.
func (n Normal) Mode() []graph.Float { return n.Mean }

// Sample implements Distribution. Gradients pass through it to the mean and the deviation.
func (n Normal) Sample(random *graph.Random) []graph.Float {
	action := make([]graph.Float, len(n.Mean))
	for i, mean := range n.Mean {
		action[i] = mean.Add(n.LogStd[i].Exp().Mul(random.Normal()))
	}
	return action
}

// LogProbability implements Distribution.
func (n Normal) LogProbability(action []graph.Float) (log graph.Float) {
	for i, mean := range n.Mean {
		z := action[i].Sub(mean).Div(n.LogStd[i].Exp())
		log = log.Sub(z.Square().Times(0.5).Add(n.LogStd[i]).Plus(halfLog2Pi))
	}
	return log
}

// Entropy implements Distribution.
func (n Normal) Entropy() graph.Float {
	return graph.Sum(n.LogStd...).Plus(float64(len(n.Mean)) * (0.5 + halfLog2Pi))
}

// Squash draws from n and passes the draw through tanh. It also gives the logarithm of the result's density.
func (n Normal) Squash(random *graph.Random) (action []graph.Float, logDensity graph.Float) {
	for i, mean := range n.Mean {
		noise := random.Normal()
		u := mean.Add(n.LogStd[i].Exp().Mul(noise))
		// ln(1 − tanh² u), in a form that stays finite for a large u.
		logSlope := graph.Const(math.Ln2).Sub(u).Sub(Softplus(u.Times(-2))).Times(2)
		logDensity = logDensity.Sub(noise.Square().Times(0.5).Add(n.LogStd[i]).Plus(halfLog2Pi)).Sub(logSlope)
		action = append(action, u.Tanh())
	}
	return action, logDensity
}
