package spec

import (
	"strings"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/agent"
)

// Mimic is the plan of a session that learns to follow motions.
type Mimic struct {
	Settings agent.APGSettings
	// Motions name the shipped clips that serve where the user gives none.
	Motions   []string
	WindowGap int
}

func mimics(agents, envs []section) bool {
	for _, s := range envs {
		if s.get("name") == policy.MimicEnv {
			return true
		}
	}
	return len(agents) > 0 && strings.EqualFold(agents[0].child("algorithm").text("name", ""), "APG")
}

func (p *Plan) readMimic(root section, agents, envs []section) {
	if len(agents) != 1 || len(envs) != 1 || len(p.Bodies) != 1 {
		root.fail("env", "%s takes one agent, one environment and one body; give it several motions instead", policy.MimicEnv)
		return
	}
	world, r := envs[0], &agentReader{algorithm: agents[0].child("algorithm"), net: agents[0].child("net")}
	s := r.algorithm
	agents[0].accept("name")
	s.oneOf("name", "", "APG")
	world.oneOf("name", "", policy.MimicEnv)
	r.net.oneOf("type", "MLPNet", "MLPNet")
	r.net.refuse("out_layer_activation", "log_std_init")
	s.require("time_horizon")
	world.require("max_frame", "num_envs")

	weights := s.child("loss_weights")
	weight := func(key string, otherwise float64) float64 { return weights.number(key, otherwise, 0, unbounded) }
	settings := agent.APGSettings{
		Net: r.readNet(""), Latents: s.whole("latent_size", 0, 0, 4096), StartStd: s.number("start_std", 0.05, 1e-4, 10),
		Copies: world.whole("num_envs", 1, 1, agent.MaxCopies), Horizon: s.whole("time_horizon", 1, 1, 1000),
		Weights: [5]float64{weight("pos", 1), weight("rot", 0.5), weight("vel", 0.01), weight("ang", 0.01), weight("turn", 0)},
		Roots:   s.flag("loss_roots", false), Gamma: s.number("gamma", 1, 0, 1), ReplayDistance: s.number("replay_threshold", 1e30, 0, unbounded),
		FromFirst: s.number("early_start_prob", 0, 0, 1),
		GoOn:      s.number("continue_prob", 0, 0, 1), Nudge: s.number("start_nudge", 0, 0, 100),
	}
	if settings.Latents > 0 {
		settings.EncoderHidden, settings.Beta = r.readNet("encoder_").Hidden, s.number("kl_coef", 0.01, 0, unbounded)
	}
	p.Mimic = &Mimic{Settings: settings, WindowGap: world.whole("window_gap", 0, 0, 1000)}
	names, _ := world.get("motions").([]any)
	for _, name := range names {
		text, _ := name.(string)
		p.Mimic.Motions = append(p.Mimic.Motions, text)
	}

	b := &p.Bodies[0]
	b.World = agent.World{Env: &env.Env{ID: policy.MimicEnv}, MaxSteps: world.whole("max_t", 0, 1, 100_000)}
	b.MaxFrame = int64(world.whole("max_frame", 1, 1, maxFrames))
	p.checkLogs(root, b.MaxFrame, settings.Copies*settings.Horizon)
	noticeZeroRate(agents[0], settings.Net.Rate, b.MaxFrame)
}
