package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

// operators are ONNX's names for the activations. It has none for SiLU, which is a Sigmoid and a Mul.
var operators = map[string]string{
	"tanh": "Tanh", "relu": "Relu", "leakyrelu": "LeakyRelu", "elu": "Elu", "selu": "Selu", "sigmoid": "Sigmoid", "silu": "Silu", "softplus": "Softplus",
}

// fixedAttributes are the only values that the activations' parameters can have.
var fixedAttributes = map[string]map[string]float64{
	"LeakyRelu": {"alpha": 0.01}, "Elu": {"alpha": 1}, "Selu": {"alpha": 1.6732632, "gamma": 1.050701},
}

// arithmetic is clip(scale·x + shift, low, high), for one number.
type arithmetic struct{ scale, shift, low, high float64 }

var unchanged = arithmetic{1, 0, math.Inf(-1), math.Inf(1)}

// perceptron collects the nodes from the observation to the action.
type perceptron struct {
	*onnxGraph
	policy *policy.Policy
	// Since the last layer came its activation, then steps of arithmetic on each number, then perhaps a choice among them.
	activation          string
	steps               []func(i int, a *arithmetic)
	widths              []int // of the steps' constants
	discrete, softmaxed bool
}

func readONNX(source Source) (*Imported, error) {
	p := &policy.Policy{Score: math.NaN()}
	m := &perceptron{onnxGraph: parseONNX(source), policy: p}
	for _, n := range m.path() {
		if m.err == nil {
			m.follow(n)
		}
	}
	if err := cmp.Or(m.err, p.Check()); err != nil {
		return nil, err
	}
	tail := m.arithmetic(lastLayer(p).Out)
	if m.err != nil {
		return nil, m.err
	}
	im := &Imported{Policy: p}
	for notice := range strings.Lines(m.metadata[noticesKey]) {
		im.note("%s%s", exportedNotice, strings.TrimSpace(notice))
	}
	named, err := definitionIn(m.metadata)
	if err != nil {
		return nil, err
	}
	e, err := im.setEnvironment(source, named, func(e *envs.Environment) error {
		if err := checkSizes(p, m.discrete || e.Actions.Discrete > 0, e); err != nil {
			return err
		}
		return checkTail(tail, e)
	})
	if err != nil {
		return nil, err
	}
	_, _ = fmt.Sscan(m.metadata[framesKey], &p.Frames) // only our own files have it
	p.OutputActivation, p.Head = m.activation, policy.Argmax
	if e.Actions.Discrete == 0 {
		m.continuous(im, tail, e)
	} else if m.softmaxed || slices.Contains(m.outputs, "logits") {
		p.Head = policy.Categorical
	}
	if p.Normaliser == nil && m.metadata[envKey] == "" { // a graph from Stable-Baselines3 seldom holds its VecNormalize
		if err := im.normalise(source, &sb3Model{}, e); err != nil {
			return nil, err
		}
	}
	if err := nn.CheckFit(p, e); err != nil {
		return nil, err
	}
	return im, nil
}

func (m *perceptron) continuous(im *Imported, tail []arithmetic, e *envs.Environment) {
	p := m.policy
	if p.Head, p.Rescale = policy.Normal, !plain(tail); m.activation == "tanh" {
		p.Head, p.OutputActivation = policy.TanhNormal, ""
		if !p.Rescale && !rescales(tail, e) {
			im.note("its actions stay between -1 and 1, and those of %s go from %v to %v: the graph may lack their scaling", e.ID, e.Actions.Low, e.Actions.High)
		}
	}
	im.addDeviations(nil)
}

func plain(tail []arithmetic) bool {
	return !slices.ContainsFunc(tail, func(a arithmetic) bool { return a.scale != 1 || a.shift != 0 })
}

// rescales reports whether the arithmetic maps −1 and 1 onto the bounds of the actions.
func rescales(tail []arithmetic, e *envs.Environment) bool {
	for i, low := range e.Actions.Low {
		if a := tail[i]; !near(a.shift-a.scale, low) || !near(a.shift+a.scale, e.Actions.High[i]) {
			return false
		}
	}
	return true
}

// checkTail refuses arithmetic after the last layer, unless it does what a policy does anyway.
func checkTail(tail []arithmetic, e *envs.Environment) error {
	if e.Actions.Discrete > 0 {
		if slices.ContainsFunc(tail, func(a arithmetic) bool { return a != unchanged }) {
			return errors.New("it scales or clips the values of its discrete actions, which is not supported")
		}
		return nil
	}
	for i, a := range tail {
		low, high := e.Actions.Low[i], e.Actions.High[i]
		if !plain(tail) && !rescales(tail, e) || !near(max(a.low, low), low) || !near(min(a.high, high), high) {
			return fmt.Errorf("its actions are scaled by %g, shifted by %g and clipped to [%g, %g], and those of %s go from %g to %g",
				a.scale, a.shift, a.low, a.high, e.ID, low, high)
		}
	}
	return nil
}

func (m *perceptron) follow(n *node) {
	name := strings.ToLower(n.op)
	switch n.op {
	case "Identity", "Flatten", "Reshape", "Squeeze", "Unsqueeze", "Expand", "Dropout":
		return
	case "Cast":
		if to := n.integer("to", 0); to == elementFloat || to == elementDouble || m.discrete {
			return
		}
	case "Softmax", "LogSoftmax", "ArgMax":
		if n.integer("axis", -1) >= -1 && n.integer("select_last_index", 0) == 0 {
			m.discrete, m.softmaxed = true, m.softmaxed || n.op != "ArgMax"
			return
		}
	}
	switch {
	case m.discrete:
		m.fail("its %s layer (%q) is not supported after a Softmax or an ArgMax", n.op, n.output)
	case n.op == "Gemm" || n.op == "MatMul":
		m.linear(n)
	case n.op == "Clip":
		for i, op := range []string{"Max", "Min"} {
			if n.input(1+i) != "" {
				values, _ := m.constant(n, 1+i)
				m.step(op, values)
			} else if bound := n.float([]string{"min", "max"}[i], math.NaN()); !math.IsNaN(bound) {
				m.step(op, []float32{float32(bound)})
			}
		}
	case slices.Contains([]string{"Add", "Sub", "Mul", "Div", "Max", "Min"}, n.op) && len(n.inputs) == 2:
		values, _ := m.constant(n, 1)
		m.step(n.op, values)
	case operators[name] != n.op || n.op == "":
		m.fail("its %s layer (%q) is not supported: only multilayer perceptrons are", n.op, n.output)
	case len(m.policy.Layers) == 0 || m.activation != "" || m.steps != nil:
		m.fail("its %s layer (%q) is supported only right after a linear layer", n.op, n.output)
	default:
		m.activation = name
		for key, value := range fixedAttributes[n.op] {
			if !near(n.float(key, value), value) {
				m.fail("its %s layer (%q) is supported only with %s = %g", n.op, n.output, key, value)
			}
		}
	}
}

// step applies an operator with a constant to each number. Right after a layer, it becomes part of that layer if it can.
func (m *perceptron) step(op string, values []float32) {
	if m.err != nil {
		return
	}
	m.widths = append(m.widths, len(values))
	m.steps = append(m.steps, func(i int, a *arithmetic) {
		c := float64(values[i%len(values)])
		switch op {
		case "Add":
			*a = arithmetic{a.scale, a.shift + c, a.low + c, a.high + c}
		case "Sub":
			*a = arithmetic{a.scale, a.shift - c, a.low - c, a.high - c}
		case "Mul":
			*a = arithmetic{a.scale * c, a.shift * c, min(a.low*c, a.high*c), max(a.low*c, a.high*c)}
		case "Div":
			*a = arithmetic{a.scale / c, a.shift / c, min(a.low/c, a.high/c), max(a.low/c, a.high/c)}
		case "Max":
			a.low, a.high = max(a.low, c), max(a.high, c)
		case "Min":
			a.low, a.high = min(a.low, c), min(a.high, c)
		}
	})
	if len(m.policy.Layers) == 0 || m.activation != "" || len(m.steps) > 1 || op == "Max" || op == "Min" {
		return
	}
	l := lastLayer(m.policy)
	for i, a := range m.arithmetic(l.Out) {
		l.Bias[i] = float32(float64(a.scale*float64(l.Bias[i])) + a.shift)
		for j := i * l.In; j < (i+1)*l.In && a.scale != 1; j++ {
			l.Weights[j] = float32(a.scale * float64(l.Weights[j]))
		}
	}
}

// arithmetic takes the steps that are pending, as they act on each of n numbers.
func (m *perceptron) arithmetic(n int) []arithmetic {
	steps, widths := m.steps, m.widths
	m.steps, m.widths = nil, nil
	if n > maxWidth {
		m.fail("its layer of %d units is over the limit of %d", n, maxWidth)
		return nil
	}
	all := slices.Repeat([]arithmetic{unchanged}, n)
	for s, step := range steps {
		if widths[s] != 1 && widths[s] != n {
			m.fail("it combines %d numbers with a constant of %d", n, widths[s])
		}
		for i := range all {
			step(i, &all[i])
		}
	}
	return all
}

const maxWidth = 1 << 16

func (m *perceptron) linear(n *node) {
	weights, rows := m.constant(n, 1)
	if n.integer("transA", 0) != 0 {
		m.fail("its Gemm layer (%q) has transA, which is not supported", n.output)
	}
	if m.err != nil {
		return
	}
	l := policy.Layer{In: len(weights) / rows, Out: rows, Weights: weights}
	if n.integer("transB", 0) == 0 {
		l = policy.Layer{In: rows, Out: len(weights) / rows, Weights: make([]float32, len(weights))}
		for i, w := range weights {
			l.Weights[i%l.Out*l.In+i/l.Out] = w
		}
	}
	l.Bias = make([]float32, l.Out)
	switch p := m.policy; {
	case len(p.Layers) == 0:
		m.normaliser(l.In)
	case m.steps != nil:
		m.fail("the scaling or clipping before its %s layer (%q) is not supported", n.op, n.output)
	case len(p.Layers) > 1 && m.activation != p.Activation:
		m.fail("it has both %s and %s between layers, and a policy has one activation", cmp.Or(p.Activation, "nothing"), cmp.Or(m.activation, "nothing"))
	}
	m.policy.Layers, m.policy.Activation, m.activation = append(m.policy.Layers, l), m.activation, ""
	m.step("Mul", []float32{float32(n.float("alpha", 1))})
	if n.input(2) != "" {
		bias, _ := m.constant(n, 2)
		for i := range bias {
			bias[i] *= float32(n.float("beta", 1))
		}
		m.step("Add", bias)
	}
}

// normaliser makes one of the arithmetic before the first layer.
func (m *perceptron) normaliser(inputs int) {
	if m.steps == nil {
		return
	}
	n := &policy.Normaliser{}
	all := m.arithmetic(inputs)
	for _, a := range all {
		if a.low != -all[0].high || a.high != all[0].high || a.high == 0 {
			m.fail("its observations are clipped to [%g, %g], and only one range around 0 is supported", a.low, a.high)
		}
		if n.Mean, n.Std = append(n.Mean, float32(-a.shift/a.scale)), append(n.Std, float32(1/a.scale)); a.high < math.MaxFloat32 {
			n.Clip = float32(a.high)
		}
	}
	m.policy.Normaliser = n
}
