package rollout

import (
	"cmp"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// NewTally starts the tally of episodes that another program's policy plays, from episode 0 on. It fills in the settings'
// defaults, and refuses those past a limit.
func NewTally(s Settings, e *envs.Environment) (*Tally, error) {
	s.Env, s.Episodes, s.EpisodeLength, s.ActionRepeat = e.ID, cmp.Or(s.Episodes, defaultEpisodes), cmp.Or(s.EpisodeLength, e.MaxSteps), 1
	return newTally(s, e, &policy.Policy{}, 0), s.checkLimits()
}

// Add counts the next episodes, given their lengths and, by metric, their sums: those of the reward, and then the environment's own.
func (t *Tally) Add(lengths []float32, sums [][]float32, blewUp int64) {
	t.add(lengths, func(metric int) []float32 { return sums[metric] })
	t.blewUp += blewUp
}
