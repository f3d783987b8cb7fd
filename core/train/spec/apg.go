package spec

import (
	"maps"
	"strings"

	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/train/agent"
)

const errNoEncoder = "has more than one, and a policy with no encoder cannot tell several motions apart: " +
	"use cvae-mimic, or APG with agent.algorithm.latent_size or skip_encoder"

func isAPG(agent section) bool {
	algorithm, _ := agent.values["algorithm"].(Tree)
	name, _ := algorithm["name"].(string)
	return strings.EqualFold(strings.TrimSpace(name), "APG")
}

// readAPG reads a spec of analytic policy gradient, which differentiates through a character's physics.
func (p *Plan) readAPG(root section, agents, envs []section, sources Sources) {
	if len(agents) != 1 || len(envs) != 1 || len(p.Bodies) != 1 {
		root.fail("env", "must have one agent, one environment and one body for APG; give it several motions instead")
		return
	}
	world, r := envs[0], &agentReader{algorithm: agents[0].child("algorithm"), net: agents[0].child("net")}
	s := r.algorithm
	agents[0].accept("name")
	s.oneOf("name", "", "APG")
	world.oneOf("name", "", mimic.ID)
	r.net.oneOf("type", "MLPNet", "MLPNet")
	r.net.refuse("out_layer_activation", "log_std_init")
	s.require("time_horizon")
	world.require("max_frame", "num_envs")

	weights := s.child("loss_weights")
	weight := func(key string, otherwise float64) float64 { return weights.number(key, otherwise, 0, unbounded) }
	settings := agent.APGSettings{
		Net: r.readNet(""), Latents: s.whole("latent_size", 0, 0, 4096), StartStd: s.number("start_std", 0.05, 1e-4, 10),
		NumEnvs: world.whole("num_envs", 1, 1, agent.MaxEnvs), Horizon: s.whole("time_horizon", 1, 1, 1000),
		Weights: [5]float64{weight("pos", 1), weight("rot", 0.5), weight("vel", 0.01), weight("ang", 0.01), weight("turn", 0)},
		Roots:   s.flag("loss_roots", false), Gamma: s.number("gamma", 1, 0, 1), ReplayDistance: s.number("replay_threshold", 1e30, 0, unbounded),
		FromFirst: s.number("early_start_prob", 0, 0, 1),
		GoOn:      s.number("continue_prob", 0, 0, 1), Nudge: s.number("start_nudge", 0, 0, 100),
	}
	settings.FootWeight = weight("foot", 0)
	if settings.Latents > 0 {
		settings.EncoderHidden, settings.Beta = r.readNet("encoder_").Hidden, s.number("kl_coef", 0.01, 0, unbounded)
	}
	if s.flag("skip_encoder", false) { // as in InsActor, whose settings keep the encoder's
		settings.Latents, settings.EncoderHidden, settings.Beta = 0, nil, 0
		world.values = maps.Clone(world.values)
		world.values[mimic.GoalKey] = true
	}
	p.APG, sources.Encoder = &settings, settings.Latents > 0

	b, e := &p.Bodies[0], readEnv(world, sources, false)
	b.World = agent.World{Env: e, NumEnvs: settings.NumEnvs, MaxSteps: readTimeLimit(world, e, 100_000)}
	if e != nil {
		if len(e.Motions()) > 1 && !mimic.SeesGoal(e) {
			world.fail("motions", errNoEncoder)
		}
		if err := e.CheckLength(settings.Horizon); err != nil {
			s.fail("time_horizon", "is too long: %v", err)
		}
	}
	b.MaxFrame = int64(world.whole("max_frame", 1, 1, maxFrames))
	p.checkLogs(root, b.MaxFrame, settings.NumEnvs*settings.Horizon)
	noticeZeroRate(agents[0], settings.Net.Rate, b.MaxFrame)
}
