package spec

import (
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/train/agent"
)

const (
	maxUnits  = 1 << 16 // in a layer
	maxLayers = 100
)

// readNet reads the net block, in which keys that start with prefix stand in for the plain ones.
func (r *agentReader) readNet(prefix string) (n agent.Net) {
	s := r.net
	s.prefix = prefix
	kind := s.oneOf("type", "MLPNet", "MLPNet", "DuelingMLPNet", "HydraMLPNet", "TorchArcNet")
	switch kind {
	case "":
		return n
	case "TorchArcNet":
		n.Hidden, n.Activation = readArc(s)
		s.refuse("normalize")
		s.accept("hid_layers_activation")
	case "HydraMLPNet":
		r.readHydra(s, &n)
	default:
		s.require("hid_layers")
		if s.has("hid_layers") {
			n.Hidden = s.wholes("hid_layers", s.get("hid_layers"), 1, maxUnits)
		}
	}
	if kind != "TorchArcNet" {
		s.require("hid_layers_activation")
		n.Activation = readActivation(s, "hid_layers_activation")
	}
	if len(n.Hidden) == 1 && len(r.plan.Worlds) > 1 { // what lies between two layers is shared, so one would share nothing
		n.Hidden = append(n.Hidden, n.Hidden[0])
	}
	r.checkSize(s, n)

	if n.Dueling = kind == "DuelingMLPNet"; n.Dueling && r.Algorithm != agent.SARSA && !strings.HasSuffix(string(r.Algorithm), "DQN") {
		s.fail("type", "DuelingMLPNet gives action values, which %s does not learn", r.Algorithm)
	}
	if !n.Dueling {
		n.OutputActivation = readActivation(s, "out_layer_activation")
	}
	if s.has("init_fn") {
		n.Initialiser = s.oneOf("init_fn", "", nn.Initialisers...)
	}
	n.OutputGain, n.LogStd = s.number("init_std", 0, 0, unbounded), s.optional("log_std_init", -20, 2)
	if n.LogStd != nil && n.OutputActivation != "" {
		s.fail("log_std_init", "is not supported together with out_layer_activation")
	}
	n.Loss = readLoss(s.child("loss_spec"))
	n.Rule, n.Rate.Start = readOptimiser(s.child("optim_spec"))
	n.Rule.MaxNorm = s.number("clip_grad_val", 0, 0, unbounded)
	r.readScheduler(s, &n.Rate)
	s.refuse("layer_norm", "batch_norm")
	s.accept("gpu", "cuda_id", "normalize")
	return n
}

// checkSize counts the parameters as far as the spec tells them. A character's sizes come with its file.
func (r *agentReader) checkSize(s section, n agent.Net) {
	in, out := 1, 1
	for _, w := range r.plan.Worlds {
		if w.Env != nil {
			in, out = max(in, w.Env.Observations), max(out, w.Env.ActionCount())
		}
	}
	layers, parameters := slices.Concat(slices.Concat(n.Heads...), n.Hidden, slices.Concat(n.Tails...)), 0
	for _, shape := range nn.Chain(slices.Concat([]int{in}, layers, []int{out})...) {
		parameters += (shape.In + 1) * shape.Out
	}
	switch {
	case len(n.Hidden) == 0 && len(s.faults) == 0 || len(layers) > maxLayers:
		s.fail("hid_layers", "must have from 1 to %d layers", maxLayers)
	case parameters > policy.MaxParameters:
		s.fail("hid_layers", "makes %d parameters, over the limit of %d", parameters, policy.MaxParameters)
	}
}

func readActivation(s section, key string) string {
	name := s.text(key, "")
	if _, err := nn.FindActivation(name); err != nil {
		s.fail(key, "is not supported: %v", err)
	}
	return strings.ToLower(name)
}

// readHydra reads hid_layers as [heads, trunk, tails]. Heads and tails are given once, for each environment or for each body.
func (r *agentReader) readHydra(s section, n *agent.Net) {
	const key = "hid_layers"
	parts, _ := s.get(key).([]any)
	if len(parts) != 3 {
		s.fail(key, "must be [heads, trunk, tails] for a HydraMLPNet, as in [[[32], [32]], [64], []]")
		return
	}
	byWorld := func(part any) (layers [][]int) {
		lists, _ := part.([]any)
		for w := range r.plan.Worlds {
			i := min(w, len(lists)-1)
			if len(lists) == len(r.plan.Places) {
				i = slices.IndexFunc(r.plan.Places, func(p agent.Place) bool { return p.World == w })
			}
			if layers = append(layers, nil); i >= 0 {
				layers[w] = s.wholes(key, lists[i], 1, maxUnits)
			}
		}
		return layers
	}
	n.Heads, n.Hidden, n.Tails = byWorld(parts[0]), s.wholes(key, parts[1], 1, maxUnits), byWorld(parts[2])
	widths := map[int]bool{}
	for w, head := range n.Heads {
		n.Tails[w] = n.Tails[w][min(1, len(n.Tails[w])):] // the first number is the width of the trunk
		widths[slices.Concat([]int{0}, head)[len(head)]] = true
	}
	if ends := slices.Collect(maps.Keys(widths)); len(ends) == 1 && ends[0] > 0 { // then the trunk's first layer can be shared
		n.Hidden = append(ends, n.Hidden...)
		for w, head := range n.Heads {
			n.Heads[w] = head[:len(head)-1]
		}
	}
}

// readArc reads a TorchArc architecture that is one Sequential of linear layers, each followed by the same activation.
func readArc(s section) (hidden []int, activation string) {
	arc, _ := s.get("arc").(Tree)
	modules, _ := arc["modules"].(Tree)
	var layers []any
	for _, module := range modules {
		tree, _ := module.(Tree)
		layers, _ = tree["Sequential"].([]any)
	}
	plainStack := len(modules) == 1 && len(layers) > 0 && len(layers)%2 == 0
	for i := 0; plainStack && i < len(layers); i += 2 {
		layer, _ := layers[i].(Tree)
		linear, _ := layer["LazyLinear"].(Tree)
		after, _ := layers[i+1].(Tree)
		for name := range after {
			if _, err := nn.FindActivation(name); i == 0 && err == nil {
				activation = name
			}
		}
		arguments, named := after[activation]
		if plainStack = len(linear) == 1 && named && arguments == nil; plainStack {
			hidden = append(hidden, s.wholeWithin("arc", linear["out_features"], 1, maxUnits))
		}
	}
	if !plainStack {
		s.fail("arc", "is not supported unless it is one Sequential of LazyLinear layers, each followed by the same activation")
	}
	return hidden, strings.ToLower(activation)
}

func readLoss(s section) agent.Loss {
	s.oneOf("reduction", "mean", "mean")
	switch s.oneOf("name", "MSELoss", "MSELoss", "SmoothL1Loss", "HuberLoss", "L1Loss") {
	case "SmoothL1Loss":
		if beta := s.number("beta", 1, 0, unbounded); beta > 0 {
			return agent.Loss{Scale: 1 / beta, Threshold: beta}
		}
	case "HuberLoss":
		return agent.Loss{Scale: 1, Threshold: s.number("delta", 1, 1e-30, unbounded)}
	case "MSELoss":
		return agent.Loss{Scale: 2, Threshold: unbounded}
	}
	return agent.Loss{Scale: 1}
}

// readOptimiser has PyTorch's defaults.
func readOptimiser(s section) (rule nn.Rule, rate float64) {
	const belowOne = 0.999999
	const lookahead = "Lookahead"
	plain := []string{nn.Adam, nn.AdamW, nn.RAdam, nn.RMSprop, nn.SGD}
	if rule.Name, rate = s.oneOf("name", nn.Adam, append(plain, lookahead)...), 1e-3; rule.Name == lookahead {
		rule.Name = s.oneOf("optimizer", nn.RAdam, plain...)
		rule.SlowEvery, rule.SlowShare = int64(s.whole("k", 5, 1, maxFrames)), s.number("alpha", 0.5, 0, 1)
	}
	switch rule.Name {
	case nn.RMSprop:
		rule.Momentum, rule.Smoothing, rate = s.number("momentum", 0, 0, belowOne), 0.99, 0.01
		if rule.SlowEvery == 0 { // or else alpha is Lookahead's
			rule.Smoothing = s.number("alpha", rule.Smoothing, 0, belowOne)
		}
	case nn.SGD:
		rule.Momentum, rule.Nesterov = s.number("momentum", 0, 0, belowOne), s.flag("nesterov", false)
	default:
		rule.Momentum, rule.Smoothing = 0.9, 0.999
		if betas, ok := s.get("betas").([]any); ok && len(betas) == 2 {
			rule.Momentum, rule.Smoothing = s.within("betas", betas[0], 0, belowOne), s.within("betas", betas[1], 0, belowOne)
		} else if s.has("betas") {
			s.fail("betas", "must be a list of two numbers")
		}
	}
	if rule.Name == nn.AdamW {
		rule.WeightDecay = 0.01
	}
	rule.Epsilon, rule.WeightDecay = s.number("eps", 1e-8, 1e-30, unbounded), s.number("weight_decay", rule.WeightDecay, 0, unbounded)
	s.refuse("amsgrad", "centered", "dampening", "maximize")
	return rule, s.number("lr", rate, 0, unbounded)
}

func (r *agentReader) readScheduler(net section, rate *agent.LearningRate) {
	if !net.has("lr_scheduler_spec") {
		return
	}
	s := net.child("lr_scheduler_spec")
	rate.InTriggers = !r.book
	switch name := s.oneOf("name", "", "LinearToZero", "LinearToMin", "StepLR", "MultiStepLR", "ExponentialLR"); name {
	case "LinearToZero", "LinearToMin":
		key := s.first("frame", "total_t")
		s.require(key)
		if rate.FallsUntil = int64(s.whole(key, 1, 1, maxFrames)); name == "LinearToMin" {
			s.require("min_factor")
			rate.Least = s.number("min_factor", 0, 0, 1)
		}
	case "MultiStepLR":
		if s.require("milestones"); s.has("milestones") {
			rate.Milestones, rate.Factor = s.wholes("milestones", s.get("milestones"), 0, maxFrames), s.number("gamma", 0.1, 0, 1)
		}
	case "StepLR":
		s.require("step_size")
		rate.Period, rate.Factor = int64(s.whole("step_size", 1, 1, maxFrames)), s.number("gamma", 0.1, 0, 1)
	case "ExponentialLR":
		s.require("gamma")
		rate.Period, rate.Factor = 1, s.number("gamma", 1, 0, 1)
	}
}
