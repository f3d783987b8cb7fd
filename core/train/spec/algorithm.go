package spec

import (
	"math"
	"strings"

	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/train/agent"
)

var algorithms = map[string]agent.Algorithm{
	"Reinforce": agent.Reinforce, "SARSA": agent.SARSA, "ActorCritic": agent.ActorCritic, "PPO": agent.PPO, "SoftActorCritic": agent.SAC,
	"VanillaDQN": agent.VanillaDQN, "DQN": agent.DQN, "DoubleDQN": agent.DoubleDQN, "MultitaskDQN": agent.DQN, "HydraDQN": agent.DQN,
	"Random": agent.RandomAgent,
}

const episodicMemory = "OnPolicyReplay"

// agentReader fills in an agent's settings.
type agentReader struct {
	agent.Settings
	plan                   Agent
	algorithm, memory, net section
	// book is set for a spec of version 4 or before, whose keys differ in meaning from version 5's in the ways noted here.
	book                 bool
	discrete, continuous bool // whether any of the agent's environments has such actions
	boundless            bool // whether any has an action that lacks a bound
	numEnvs              int  // the most of any of them
}

func readAgent(s section, plan Agent, book bool) agent.Settings {
	s.accept("name")
	r := &agentReader{plan: plan, algorithm: s.child("algorithm"), memory: s.child("memory"), net: s.child("net"), book: book, numEnvs: 1}
	for i, w := range plan.Worlds {
		if w.Env != nil {
			r.discrete, r.continuous = r.discrete || w.Env.Actions.Discrete > 0, r.continuous || w.Env.Actions.Discrete == 0
			r.boundless = r.boundless || w.Env.UnboundedAction() >= 0
		}
		r.numEnvs = max(r.numEnvs, w.NumEnvs)
		plan.Worlds[i].NormaliseObservations = r.algorithm.flag("normalize_state", false) || w.NormaliseObservations // version 3
	}
	r.Algorithm = choose(r.algorithm, "name", "", algorithms)
	switch r.Algorithm {
	case agent.RandomAgent:
		r.memory.accept("name")
		r.Exploration, r.Rescale, r.Memory.Every, r.Actor.Hidden = agent.Random, true, 1, []int{1}
		return r.Settings
	case "": // what an unknown algorithm needs cannot be said, but a network that is given may be an obstacle too
		if len(r.net.values) > 0 {
			r.readNet("")
		}
		return r.Settings
	}
	r.algorithm.require("gamma")
	r.Gamma = r.algorithm.number("gamma", 0, 0, 1)
	r.Rescale, r.LogStdFloor = !book && !r.boundless, -5
	if book {
		r.LogStdFloor = nn.LogStdFloor
	}
	switch r.Algorithm {
	case agent.Reinforce:
		r.readReinforce()
	case agent.SARSA:
		r.readActionValues()
		r.readOnPolicyMemory("training_frequency")
	case agent.VanillaDQN, agent.DQN, agent.DoubleDQN:
		r.readDQN()
	case agent.ActorCritic:
		r.readActorCritic()
	case agent.PPO:
		r.readPPO()
	case agent.SAC:
		r.readSAC()
	}
	return r.Settings
}

func (r *agentReader) readExploration(distributions ...string) (distribution string) {
	s := r.algorithm
	r.Exploration = choose(s, "action_policy", "default", map[string]agent.Exploration{
		"default": agent.Sample, "random": agent.Random, "epsilon_greedy": agent.EpsilonGreedy, "boltzmann": agent.Boltzmann,
		"multi_default": agent.Sample, "multi_random": agent.Random,
		"multi_epsilon_greedy": agent.EpsilonGreedy, "multi_boltzmann": agent.Boltzmann,
	})
	r.Explore = readSchedule(s, "explore_var_spec")
	if r.Exploration == agent.EpsilonGreedy || r.Exploration == agent.Boltzmann {
		s.require("explore_var_spec")
	}
	if r.Exploration == agent.EpsilonGreedy {
		r.Hold = int64(s.whole("explore_hold", 1, 1, 1<<24))
	}
	if (r.Exploration == agent.EpsilonGreedy || r.Exploration == agent.Random) && r.boundless {
		s.fail("action_policy", "draws actions between their bounds, and the environment's lack one")
	}
	if r.Exploration == agent.Boltzmann && r.continuous {
		s.fail("action_policy", "boltzmann needs discrete actions")
	}
	distribution = s.oneOf("action_pdtype", "default", append([]string{"default", "Categorical"}, distributions...)...)
	if normal := strings.HasSuffix(distribution, "Normal"); distribution != "default" && distribution != "" &&
		(normal && r.discrete || !normal && r.continuous) {
		s.fail("action_pdtype", "%q does not fit the environment's actions", distribution)
	}
	r.Greedy = distribution == "Argmax" || r.Exploration == agent.EpsilonGreedy && !r.book
	if r.Greedy && r.Exploration == agent.Boltzmann {
		s.notice("action_pdtype", "is Argmax, so boltzmann is greedy and never explores, as in SLM Lab; Categorical would sample")
	}
	return distribution
}

func readSchedule(parent section, key string) agent.Schedule {
	if !parent.has(key) {
		return agent.Schedule{}
	}
	s := parent.child(key)
	s.require("start_val")
	schedule := agent.Schedule{
		Shape: s.oneOf("name", "", agent.NoDecay, agent.LinearDecay, agent.RateDecay, agent.PeriodicDecay),
		Start: s.number("start_val", 0, 0, unbounded), From: int64(s.whole("start_step", 0, 0, maxFrames)),
	}
	schedule.End = s.number("end_val", schedule.Start, 0, unbounded)
	if schedule.Shape != agent.NoDecay {
		s.require("end_step")
	}
	schedule.To = int64(s.whole("end_step", 0, 0, maxFrames))
	return schedule
}

func (r *agentReader) readPolicyGradient() {
	r.readExploration("Normal", "MultivariateNormal")
	r.Entropy = readSchedule(r.algorithm, "entropy_coef_spec")
	r.PolicyWeight = r.algorithm.number("policy_loss_coef", 1, 0, unbounded)
}

func (r *agentReader) readReinforce() {
	r.readPolicyGradient()
	r.Centre, r.Scale = r.algorithm.flag("center_return", !r.book), !r.book
	r.readOnPolicyMemory("training_frequency")
	r.Actor = r.readNet("")
}

func (r *agentReader) readActionValues() {
	if r.continuous {
		r.algorithm.fail("name", "%s needs discrete actions, and the environment's are continuous", r.Algorithm)
	}
	r.readExploration("Argmax")
	r.Actor = r.readNet("")
}

func (r *agentReader) readDQN() {
	r.readActionValues()
	r.readReplay(0)
	s := r.algorithm
	batches, steps := s.first("training_iter", "training_epoch"), s.first("training_batch_iter", "training_batch_epoch")
	s.require(batches, steps)
	r.Batches, r.StepsPerBatch = s.whole(batches, 1, 1, 100_000), s.whole(steps, 1, 1, 100_000)
	if r.Algorithm != agent.VanillaDQN {
		r.readTargetUpdate()
	}
}

func (r *agentReader) readTargetUpdate() {
	s := r.net
	polyak := s.oneOf("update_type", "replace", "replace", "polyak") == "polyak"
	r.Blend, r.BlendEvery = 1, 1
	if polyak && !r.book {
		s.accept("update_frequency")
	} else {
		r.BlendEvery = int64(s.whole("update_frequency", 1, 1, maxFrames))
	}
	if share := s.number("polyak_coef", 0, 0, 1); polyak {
		if r.Blend = share; share == 0 {
			s.notice("polyak_coef", "is 0, so the target network never changes, as in SLM Lab; 0.005 is usual")
		}
	}
}

func (r *agentReader) readCritic() {
	r.readPolicyGradient()
	r.ValueWeight = r.algorithm.number("val_loss_coef", 1, 0, unbounded)
	r.NormaliseTargets = r.algorithm.flag("normalize_v_targets", false)
	r.algorithm.refuse("symlog")
	r.algorithm.accept("center_return")
	r.Actor, r.Shared = r.readNet("actor_"), r.net.flag("shared", false)
	if r.Critic = r.Actor; r.net.flag("use_same_optim", false) || r.Shared {
		r.Critic.OutputGain = r.net.number("critic_init_std", 0, 0, unbounded)
	} else {
		r.Critic = r.readNet("critic_")
	}
}

func (r *agentReader) readActorCritic() {
	r.readCritic()
	s, period := r.algorithm, "training_frequency"
	r.Lambda, r.Bootstrap = s.number("lam", 1, 0, 1), s.has("lam") || s.has("num_step_returns")
	r.Centre = s.has("lam") || !r.book
	r.Scale = r.Centre
	if s.has("num_step_returns") && !s.has("lam") {
		s.accept(period)
		period = "num_step_returns"
	}
	r.readOnPolicyMemory(period)
}

func (r *agentReader) readPPO() {
	r.readCritic()
	s := r.algorithm
	s.require("lam", "clip_eps_spec", "training_epoch")
	r.Lambda, r.Clip = s.number("lam", 1, 0, 1), readSchedule(s, "clip_eps_spec")
	r.Epochs = s.whole("training_epoch", 1, 1, 100_000)
	r.Bootstrap, r.Centre, r.Scale, r.StandardiseEachMinibatch = true, true, true, !r.book
	r.ClipValue = s.flag("clip_vloss", false)
	if s.flag("clip_val_loss", false) {
		s.notice("clip_val_loss", "has no effect, as in SLM Lab; clip_vloss is the key that clips the value loss")
	}
	s.oneOf("normalize_advantages", "standardize", "standardize")
	s.accept("num_step_returns")
	if !strings.EqualFold(r.memory.text("name", ""), episodicMemory) {
		r.readHorizon()
		return
	}
	// SLM Lab's older specs take each step on some whole episodes.
	if period := s.first("num_steps", "time_horizon"); s.has(period) {
		r.memory.fail("name", "must be OnPolicyBatchReplay for PPO with %s", period)
		return
	}
	r.readOnPolicyMemory("training_frequency")
	r.Minibatch = s.whole("minibatch_size", maxRows, 1, maxRows)
}

// readHorizon reads the sizes of PPO's batch and minibatches.
func (r *agentReader) readHorizon() {
	s := r.algorithm
	period := s.first("num_steps", "time_horizon", "training_frequency")
	r.readOnPolicyMemory(period)
	s.accept("training_frequency")
	r.Minibatch = s.whole("minibatch_size", 4, 1, maxRows)
	if period == "num_steps" {
		return
	}
	roundUp := func(n int) int { return (n + r.numEnvs - 1) / r.numEnvs * r.numEnvs }
	r.Minibatch = roundUp(r.Minibatch)
	if rounded := roundUp(r.Memory.Every); rounded*r.numEnvs > maxRows {
		s.fail(period, "is rounded up to a multiple of num_envs, %d, which makes a batch of over %d transitions: "+
			"set num_steps, the steps of each copy, which is not rounded", rounded, maxRows)
	} else if rounded != r.Memory.Every {
		r.Memory.Every = rounded
		s.notice(period, "is rounded up to %d, a multiple of num_envs, as in SLM Lab; num_steps is not rounded", rounded)
	}
}

func (r *agentReader) readSAC() {
	s := r.algorithm
	if r.readExploration("Normal", "MultivariateNormal", "GumbelSoftmax") == "GumbelSoftmax" {
		s.notice("action_pdtype", "GumbelSoftmax is trained with exact expectations over the actions, as Categorical is")
	}
	s.oneOf("action_policy", "default", "default")
	if r.book {
		r.readReplay(0)
	} else {
		r.readReplay(1000)
	}
	// It acts at random until it starts to train.
	r.Exploration, r.Rescale = agent.EpsilonGreedy, true
	r.Explore = agent.Schedule{Shape: agent.LinearDecay, Start: 1, From: r.Memory.Start, To: r.Memory.Start}
	r.Batches, r.PolicyDelay = s.whole("training_iter", r.numEnvs, 1, 100_000), int64(s.whole("policy_delay", 1, 1, 1000))
	r.Actor = r.readNet("")
	r.Critic = r.Actor
	r.readTargetUpdate()

	r.Temperature = agent.Temperature{Fixed: s.optional("fixed_alpha", 0, unbounded), Low: -30, High: 30, Rate: r.Actor.Rate}
	t := &r.Temperature
	if !r.book {
		t.Low, t.High = s.number("log_alpha_min", -5, -30, 30), s.number("log_alpha_max", 2, -30, 30)
	}
	t.Rate.Start = s.number("alpha_lr", t.Rate.Start, 0, unbounded)
	if s.get("target_entropy") != "auto" {
		t.TargetEntropy = s.optional("target_entropy", -unbounded, unbounded)
	}
	s.refuse("entropy_anneal", "alpha_anneal_frames", "entropy_penalty_coef", "symlog", "spectral_norm")
}

// readOnPolicyMemory takes the period of training from the given key of the algorithm.
func (r *agentReader) readOnPolicyMemory(period string) {
	r.algorithm.require(period)
	r.Memory = agent.Memory{
		Episodic: r.memory.oneOf("name", "", episodicMemory, "OnPolicyBatchReplay") == episodicMemory,
		Every:    r.algorithm.whole(period, 1, 1, maxRows/r.numEnvs),
	}
}

// readReplay starts training, by default, once the memory holds a batch and at least leastStart transitions.
func (r *agentReader) readReplay(leastStart int) {
	s := r.memory
	s.require("batch_size", "max_size")
	r.algorithm.require("training_frequency")
	m := agent.Memory{
		Prioritised: s.oneOf("name", "", "Replay", "PrioritizedReplay") == "PrioritizedReplay",
		Batch:       s.whole("batch_size", 1, 1, 1<<16), Capacity: s.whole("max_size", r.numEnvs, r.numEnvs, maxRows),
		Every: r.algorithm.whole("training_frequency", 1, 1, maxRows),
	}
	m.Start = int64(r.algorithm.whole("training_start_step", max(m.Batch, leastStart), 0, maxFrames))
	if s.flag("use_cer", false) {
		if m.Fresh = m.Batch; r.book {
			m.Fresh = 1
		}
	}
	if m.Prioritised {
		s.require("alpha", "epsilon")
		m.Alpha, m.Epsilon = s.number("alpha", 0, 0, 2), math.Max(s.number("epsilon", 0, 0, unbounded), 1e-12)
	}
	r.Memory = m
}
