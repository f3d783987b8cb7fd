// Package rollout evaluates policies on batches of episodes.
//
// An episode is a function of the policy, the settings and its number. It does not depend on the back end, the batch or the
// threads, so any range of episodes can be played anywhere, and any one replayed.
package rollout

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/envs"
	_ "github.com/rollscope/rollscope/core/mimic" // shipped policies act in it
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const (
	defaultEpisodes = 1000

	maxSteps         = 100_000_000_000
	maxEpisodes      = math.MaxUint32 // an episode's number is a coordinate of its random numbers
	maxListed        = 100_000_000    // episodes whose returns are kept
	maxRecorded      = 100_000_000    // numbers in the states and latents of a recording
	maxEpisodeLength = 1 << 24        // a float32 counts no further
	maxActionRepeat  = 10_000         // a step cannot be interrupted
)

// Settings say what to evaluate. A zero field takes its default.
type Settings struct {
	Env           string         `json:"env,omitempty"`            // by default the policy's own
	EnvArgs       map[string]any `json:"env_args,omitempty"`       // in place of the policy's own of the same keywords
	Episodes      int64          `json:"episodes,omitempty"`       // by default 1,000
	EpisodeLength int            `json:"episode_length,omitempty"` // in the environment's steps; by default its time limit
	ActionRepeat  int            `json:"action_repeat,omitempty"`  // how many of those steps each action lasts; by default 1
	Seed          uint32         `json:"seed,omitempty"`
	Stochastic    bool           `json:"stochastic,omitempty"`  // sample actions instead of taking the likeliest
	PerEpisode    bool           `json:"per_episode,omitempty"` // keep each episode's return and metrics
	Record        bool           `json:"record,omitempty"`      // keep the state before each decision, and its latent
}

// Resolve fills in the defaults. It refuses settings past a limit, and a policy that does not fit the environment.
func (s Settings) Resolve(p *policy.Policy) (Settings, error) {
	s, _, err := s.ResolveEnv(p)
	return s, err
}

// ResolveEnv is Resolve, and also gives the environment in which the policy then plays.
func (s Settings) ResolveEnv(p *policy.Policy) (Settings, *envs.Environment, error) {
	s.Env = cmp.Or(s.Env, p.Env)
	if _, err := envs.Find(s.Env); err != nil {
		return s, nil, err
	}
	e, err := envs.Make(p.Definition().With(s.Env, s.EnvArgs), envs.Options{Encoder: p.Encoder != nil})
	if err != nil && s.Env != p.Env {
		err = fmt.Errorf("a policy for %s cannot act in %s: %w", p.Env, s.Env, err)
	}
	if err != nil {
		return s, nil, err
	}
	s, err = s.resolveIn(e, p)
	return s, e, err
}

func (s Settings) resolveIn(e *envs.Environment, p *policy.Policy) (Settings, error) {
	s.Env = e.ID
	s.Episodes = cmp.Or(s.Episodes, defaultEpisodes)
	s.EpisodeLength = cmp.Or(s.EpisodeLength, e.MaxSteps)
	s.ActionRepeat = cmp.Or(s.ActionRepeat, 1)
	if err := cmp.Or(s.checkLimits(), nn.CheckFit(p, e)); err != nil {
		return s, err
	}
	return s, cmp.Or(e.CheckLength(s.EpisodeLength), s.checkRecording(e.Simulator.StateSize()+p.Latents()))
}

func (s Settings) checkRecording(width int) error {
	if values := s.Episodes * int64(s.decisions()) * int64(width); s.Record && values > maxRecorded {
		return fmt.Errorf("recording these episodes takes %d numbers, over the limit of %d: play fewer or shorter ones", values, maxRecorded)
	}
	return nil
}

func (s Settings) checkLimits() error {
	switch {
	case s.Episodes < 1 || s.Episodes > maxEpisodes:
		return fmt.Errorf("the number of episodes must be between 1 and %d, not %d", int64(maxEpisodes), s.Episodes)
	case s.EpisodeLength < 1 || s.EpisodeLength > maxEpisodeLength:
		return fmt.Errorf("the episode length must be between 1 and %d, not %d", maxEpisodeLength, s.EpisodeLength)
	case s.ActionRepeat < 1 || s.ActionRepeat > min(s.EpisodeLength, maxActionRepeat):
		return fmt.Errorf("the action repeat must be between 1 and %d, not %d", min(s.EpisodeLength, maxActionRepeat), s.ActionRepeat)
	case s.Episodes*int64(s.EpisodeLength) > maxSteps:
		return fmt.Errorf("%d episodes of up to %d steps are over the limit of 10¹¹ steps for a job", s.Episodes, s.EpisodeLength)
	case s.PerEpisode && s.Episodes > maxListed:
		return fmt.Errorf("returns can be listed for at most %d episodes, not %d", maxListed, s.Episodes)
	}
	return nil
}

// decisions is how many actions the policy picks in an episode that runs to its limit.
func (s Settings) decisions() int { return s.EpisodeLength / s.ActionRepeat }
