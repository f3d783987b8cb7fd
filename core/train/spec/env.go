package spec

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/agent"
)

// Sources are what a spec's environments are made from, besides its own keys.
type Sources struct {
	policy.Assets
	envs.Options
}

// An EnvBlock is a spec's block for an environment that is known.
type EnvBlock struct {
	Maker envs.Maker
	Keys  Tree
}

// EnvBlocks lists a spec's. Read names any others.
func EnvBlocks(t Tree) (blocks []EnvBlock) {
	for _, s := range newRoot(t).children("env") {
		id, _ := successor(s.text("name", ""))
		if maker, err := envs.Find(id); err == nil {
			blocks = append(blocks, EnvBlock{maker, s.values})
		}
	}
	return blocks
}

// OwnKeys are those of an env block that never reach the environment.
var OwnKeys = append([]string{
	"name", "num_envs", "max_t", "max_epi", "max_episode", "max_tick_unit", "frame_op", "frame_op_len", "save_frequency", "eval_frequency",
	"render_mode", "normalize_obs", "normalize_state", "clip_obs", "reward_scale", "normalize_reward", "clip_reward",
}, frameKeys...)

// keywords are the keys that go to the environment.
func (b EnvBlock) keywords() []string {
	if !b.Maker.AnyKeyword {
		return b.Maker.Keys()
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(b.Keys)), func(key string) bool { return slices.Contains(OwnKeys, key) })
}

// Definition has those of the block's keys that are the environment's keywords.
func (b EnvBlock) Definition() policy.Definition {
	d := policy.Definition{ID: b.Maker.ID, Args: map[string]any{}}
	for _, key := range b.keywords() {
		if value := b.Keys[key]; value != nil {
			d.Args[key] = value
		}
	}
	return d
}

// readEnv makes the environment that a block names. It is nil after a fault.
func readEnv(s section, sources Sources, book bool) *envs.Environment {
	if !s.has("name") {
		return nil
	}
	name := s.text("name", "")
	id, caveat := successor(name)
	maker, err := envs.Find(id)
	if err != nil {
		s.fail("name", "is not supported: %v", err)
		return nil
	}
	if maker.ID != name {
		s.notice("name", "%s is retired, so %s is used, %s", name, maker.ID, caveat)
	}
	block := EnvBlock{maker, s.values}
	s.accept(block.keywords()...)
	d := block.Definition()
	d.Assets = sources.Assets
	if maker.AnyKeyword && !book { // None need not be a keyword's default. Version 4 passed no keywords, and has stray nulls.
		for _, key := range block.keywords() {
			if key != "max_episode_steps" && s.values[key] == nil {
				d.Args[key] = nil
			}
		}
	}
	if s.has(envs.FrameOpKey) {
		d.Args[envs.FrameOpKey], d.Args[envs.FrameLenKey] = s.get(envs.FrameOpKey), s.get(envs.FrameLenKey)
	}
	e, err := envs.Make(d, sources.Options)
	if bad, ok := errors.AsType[*envs.ArgError](err); ok {
		s.fail(bad.Key, "%s", bad.Problem)
	} else if err != nil {
		s.fail("name", "%s cannot be made: %v", maker.ID, err)
	} else {
		for _, notice := range e.Notices {
			s.notice("name", "%s", notice)
		}
	}
	return e
}

// readTimeLimit gives 0 if there is no environment.
func readTimeLimit(s section, e *envs.Environment, most int) int {
	if e == nil {
		s.accept("max_t")
		return 0
	}
	steps := s.whole("max_t", e.MaxSteps, 1, most)
	if err := e.CheckLength(steps); err != nil {
		s.fail("max_t", "is too long: %v", err)
	}
	return steps
}

// refuseOthers names the keys that nothing has read. SLM Lab passes them to the environment, where they would change the task.
func refuseOthers(s section, e *envs.Environment) {
	for _, key := range slices.Sorted(maps.Keys(s.values)) {
		if s.read[join(s.path, key)] {
			continue
		}
		if value := s.get(key); e != nil && isOn(value) { // what an environment that cannot be made would take is not known
			maker, _ := envs.Find(e.ID) // it has just made e
			s.fail(key, "is not supported (it is %s): %s takes %s", show(value), e.ID, strings.Join(maker.Keys(), ", "))
		}
	}
}

func readWorld(s section, sources Sources, book bool) (w agent.World, frames int64) {
	s.require("name", s.first(frameKeys...))
	frames = int64(s.whole(s.first(frameKeys...), 1, 1, maxFrames))
	s.accept(frameKeys...)
	w.Frames, w.NumEnvs = frames, s.whole("num_envs", 1, 1, agent.MaxEnvs)
	w.Env = readEnv(s, sources, book)
	w.MaxSteps = readTimeLimit(s, w.Env, 1<<24)
	if w.Env != nil && len(w.Env.Motions()) > 1 && !mimic.SeesGoal(w.Env) {
		s.fail("motions", errNoEncoder)
	}
	s.accept(envs.FrameOpKey, envs.FrameLenKey) // readEnv has checked them, if it could
	s.refuse("max_epi", "max_episode")
	s.accept("save_frequency", "eval_frequency", "render_mode")
	s.oneOf("max_tick_unit", "total_t", "total_t")

	w.NormaliseObservations = s.flag(s.first("normalize_obs", "normalize_state"), false)
	if s.flag("normalize_obs", false) {
		w.ClipObservations = 10
	}
	w.ClipObservations = s.number("clip_obs", w.ClipObservations, 1e-30, 1e30)
	if w.RewardScale, w.RewardSign = 1, s.get("reward_scale") == "sign"; !w.RewardSign {
		w.RewardScale = s.number("reward_scale", 1, -unbounded, unbounded)
	}
	w.HighReward = unbounded
	if w.NormaliseRewards = s.flag("normalize_reward", false); w.NormaliseRewards {
		w.HighReward = 10
	}
	if bounds, ok := s.get("clip_reward").([]any); ok && len(bounds) == 2 {
		w.LowReward = s.within("clip_reward", bounds[0], -unbounded, unbounded)
		w.HighReward = s.within("clip_reward", bounds[1], w.LowReward, unbounded)
	} else {
		w.HighReward = s.number("clip_reward", w.HighReward, 0, unbounded)
		w.LowReward = -w.HighReward
	}
	refuseOthers(s, w.Env)
	return w, frames
}
