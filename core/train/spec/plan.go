package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/train/agent"
)

// The limits of a spec.
const (
	maxFrames   = 100_000_000_000
	maxSessions = 1000
	maxBodies   = 64
	maxRows     = agent.MaxTransitions
	maxLogRows  = 100_000

	defaultEvalEpisodes = 32
	fewestEvalEpisodes  = 4
)

// Plan is what a session of a spec does.
type Plan struct {
	Agents []Agent
	APG    *agent.APGSettings // instead of Agents
	Bodies []Body             // in the order of their indices

	Sessions            int
	LogEvery, EvalEvery int64 // frames
	EvalEpisodes        int64

	// Notices say where the session departs from the spec. Unread lists the keys that have no meaning.
	Notices, Unread []string
}

// Agent is the arguments of agent.New.
type Agent struct {
	Settings agent.Settings
	Worlds   []agent.World
	Places   []agent.Place
}

// Body is one agent's body in one environment.
type Body struct {
	A, E, B  int
	Index    int // among its agent's bodies
	World    agent.World
	MaxFrame int64
}

// frameKeys are the names under which the versions of SLM Lab give a run's length.
var frameKeys = []string{"max_frame", "max_tick", "max_total_t"}

// Read checks a spec and works out its plan. The error names the faults, one to a line.
func Read(t Tree, sources Sources) (*Plan, error) {
	if names := Variables(t); len(names) > 0 {
		for i, name := range names {
			if choices := Choices(t, name); choices != nil {
				names[i] += " (one of " + strings.Join(choices, ", ") + ")"
			}
		}
		return nil, fmt.Errorf("the spec has variables that need values (--set name=value): %s", strings.Join(names, ", "))
	}
	root := newRoot(t)
	root.accept("name", "search", "spec_params", "git_SHA")
	root.require("agent", "env")
	if err := root.error(); err != nil {
		return nil, err
	}
	_, book := t["agent"].([]any)
	agents, envs := root.children("agent"), root.children("env")
	if len(agents) > maxBodies || len(envs) > maxBodies {
		return nil, fmt.Errorf("the spec has more agents or environments than the limit of %d bodies", maxBodies)
	}
	p := &Plan{}
	p.readMeta(root.child("meta"))
	p.Bodies = readBodies(root, len(agents), len(envs))
	if slices.ContainsFunc(agents, isAPG) {
		p.readAPG(root, agents, envs, sources)
	} else {
		p.readAgents(root, agents, envs, book, sources)
	}
	if p.EvalEpisodes == 0 {
		p.EvalEpisodes = p.usualEpisodes()
		p.noticeLongEvaluations(root)
	}
	p.Notices, p.Unread = root.notices, root.unread()
	return p, root.error()
}

func (p *Plan) readAgents(root section, agents, envs []section, book bool, sources Sources) {
	worlds, frames := make([]agent.World, len(envs)), make([]int64, len(envs))
	for e, s := range envs {
		worlds[e], frames[e] = readWorld(s, sources, book)
		if w := worlds[e]; w.Env != nil && w.Env.Motions() != nil && len(envs) > 1 {
			s.fail("name", "%s must be the spec's only environment", w.Env.ID)
		}
		p.checkLogs(root, frames[e], worlds[e].NumEnvs)
	}
	for a, s := range agents {
		var plan Agent
		var mine []int // the agent's environments
		for number := range p.Bodies {
			if b := &p.Bodies[number]; b.A == a {
				if !slices.Contains(mine, b.E) {
					mine, plan.Worlds = append(mine, b.E), append(plan.Worlds, worlds[b.E])
				}
				b.Index, b.World, b.MaxFrame = len(plan.Places), worlds[b.E], frames[b.E]
				plan.Places = append(plan.Places, agent.Place{World: slices.Index(mine, b.E), Number: number})
			}
		}
		plan.Settings = readAgent(s, plan, book)
		for _, e := range mine {
			noticeZeroRate(s, plan.Settings.Actor.Rate, frames[e])
			m := plan.Settings.Memory
			first := m.Start + 1
			if m.Capacity == 0 && !m.Episodic {
				first = int64(m.Every * worlds[e].NumEnvs)
			}
			if first > frames[e] {
				s.notice("algorithm", "first trains at frame %d, but the run ends at %d and so learns nothing", first, frames[e])
			}
		}
		p.Agents = append(p.Agents, plan)
	}
}

// usualEpisodes is the size of an evaluation unless the spec sets it. An external environment's steps are most of the cost of
// training, so its evaluations take about as many at most.
func (p *Plan) usualEpisodes() int64 {
	episodes := int64(defaultEvalEpisodes)
	for _, b := range p.Bodies {
		if b.World.Env != nil && b.World.Env.External {
			episodes = min(episodes, p.EvalEvery/int64(max(1, b.World.MaxSteps)))
		}
	}
	return max(episodes, fewestEvalEpisodes)
}

// noticeLongEvaluations tells of a long run that would spend nearly all of its time on evaluations. SLM Lab's specs ask for
// them often, since it makes none without rigorous_eval.
func (p *Plan) noticeLongEvaluations(root section) {
	const manyTimes, manySteps = 10, 30_000_000
	for _, b := range p.Bodies {
		times := p.EvalEpisodes * int64(b.World.MaxSteps) / max(p.EvalEvery, int64(b.World.NumEnvs))
		if times >= manyTimes && float64(times)*float64(b.MaxFrame) >= manySteps {
			root.notice("meta.eval_frequency", "is %d, so evaluations may take %d times the steps of training: raise it to finish sooner", p.EvalEvery, times)
		}
	}
}

// checkLogs takes the length of a run, and how many frames each of its steps makes.
func (p *Plan) checkLogs(root section, frames int64, step int) {
	if rows := frames / max(min(p.LogEvery, p.EvalEvery), int64(step)); rows > maxLogRows {
		root.fail("meta", "asks for %d rows in a log, over the limit of %d: raise log_frequency and eval_frequency", rows, maxLogRows)
	}
}

func noticeZeroRate(s section, rate agent.LearningRate, frames int64) {
	if rate.FallsUntil > 0 && rate.Least == 0 && frames > rate.FallsUntil {
		s.notice("net.lr_scheduler_spec", "brings the learning rate to 0 at frame %d, so the frames after it change nothing", rate.FallsUntil)
	}
}

func (p *Plan) readMeta(meta section) {
	p.Sessions = meta.whole("max_session", 1, 1, maxSessions)
	p.LogEvery = int64(meta.whole("log_frequency", 10_000, 1, maxFrames))
	p.EvalEvery = int64(meta.whole("eval_frequency", 10_000, 1, maxFrames))
	if _, isSwitch := meta.get("rigorous_eval").(bool); !isSwitch {
		if n := meta.whole("rigorous_eval", 0, 0, 1_000_000); n > 1 {
			p.EvalEpisodes = int64(n)
		}
	}
	meta.oneOf("max_tick_unit", "total_t", "total_t")
	meta.refuse("distributed")
	if meta.has("search_scheduler") {
		meta.notice("search_scheduler", "is not supported, so every trial of a search runs to its end")
	}
	// How the work is spread, and what a run folder adds.
	meta.accept("max_trial", "search", "resources", "search_resources", "parallel_eval", "experiment", "trial", "session",
		"experiment_ts", "git_sha", "random_seed", "random_baseline", "resume", "prepath", "graph_prepath", "info_prepath",
		"log_prepath", "model_prepath", "ckpt", "eval_model_prepath", "cuda_offset", "dev_mode", "rollscope", "model_hash")
}

// readBodies lists the (agent, environment, body) triples.
func readBodies(root section, agents, envs int) (bodies []Body) {
	s := root.child("body")
	product := s.oneOf("product", "outer", "outer", "inner", "custom")
	list, isList := s.get("num").([]any)
	switch {
	case product == "custom":
		for _, item := range list {
			if n := s.wholes("num", item, 0, maxBodies); len(n) == 3 && n[0] < agents && n[1] < envs {
				bodies = append(bodies, Body{A: n[0], E: n[1], B: n[2]})
			} else {
				s.fail("num", "has %s, which is not [agent, env, body] for %d agents and %d environments", show(item), agents, envs)
			}
		}
	case product == "inner" && agents != envs:
		s.fail("product", "inner needs as many agents as environments, not %d and %d", agents, envs)
	case isList && len(list) != envs:
		s.fail("num", "needs a count for each of the %d environments", envs)
	default:
		var counts []int
		if isList {
			counts = s.wholes("num", list, 1, maxBodies)
		} else {
			counts = slices.Repeat([]int{s.whole("num", 1, 1, maxBodies)}, envs)
		}
		for a := range agents {
			for e, count := range counts {
				for b := 0; b < count && (product != "inner" || a == e); b++ {
					bodies = append(bodies, Body{A: a, E: e, B: b})
				}
			}
		}
	}

	if len(bodies) > maxBodies {
		root.fail("body", "makes more than the limit of %d bodies", maxBodies)
		bodies = bodies[:maxBodies]
	}
	order := func(x, y Body) int { return slices.Compare([]int{x.A, x.E, x.B}, []int{y.A, y.E, y.B}) }
	slices.SortFunc(bodies, order)
	if len(slices.CompactFunc(slices.Clone(bodies), func(x, y Body) bool { return order(x, y) == 0 })) < len(bodies) {
		s.fail("num", "lists a body twice")
	}
	for i := 0; i < max(agents, envs, 1) && len(root.faults) == 0; i++ {
		if i < max(agents, 1) && !slices.ContainsFunc(bodies, func(b Body) bool { return b.A == i }) {
			root.fail("body", "gives agent %d no body", i)
		}
		if i < envs && !slices.ContainsFunc(bodies, func(b Body) bool { return b.E == i }) {
			root.fail("body", "puts no body in environment %d", i)
		}
	}
	return bodies
}
