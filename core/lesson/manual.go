package lesson

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// manualState is where an episode that a student plays stands.
type manualState struct {
	State       demo.Numbers `json:"state"`
	Reward      float32      `json:"reward"`
	Return      float32      `json:"return"`
	Done        bool         `json:"done"`
	Ending      string       `json:"ending"`
	AgentReturn float32      `json:"agentReturn"`
}

// manualEpisode is kept so that a request that only adds actions need not play the earlier ones again.
type manualEpisode struct {
	manualState
	number   uint32
	snapshot *int // nil for the agent as it was when the episode began
	episode  demo.Episode
	actions  []float32
}

// continuedBy reports whether a request has this episode's actions, and perhaps more. One with no actions starts afresh.
func (m *manualEpisode) continuedBy(ask manualRequest) bool {
	sameAgent := m.snapshot == ask.Snapshot || m.snapshot != nil && ask.Snapshot != nil && *m.snapshot == *ask.Snapshot
	return sameAgent && m.number == ask.Episode &&
		len(ask.Actions) >= max(1, len(m.actions)) && slices.Equal(m.actions, ask.Actions[:len(m.actions)])
}

func (r *run) startManual(ask manualRequest) (*manualEpisode, error) {
	s, err := r.snapshot(ask.Snapshot)
	if err != nil {
		return nil, err
	}
	agents, err := play(s, ask.Episode)
	if err != nil {
		return nil, err
	}
	episode, err := s.Play(ask.Episode)
	return &manualEpisode{manualState: manualState{AgentReturn: agents.Return}, number: ask.Episode, snapshot: ask.Snapshot, episode: episode}, err
}

// playManually takes the actions from the start of an episode. Those that come after its end are ignored.
func (r *run) playManually(ask manualRequest) (_ manualState, err error) {
	if len(r.outline.Actions) == 0 {
		return manualState{}, fmt.Errorf("%s cannot be played by hand", r.outline.Scene)
	}
	for _, action := range ask.Actions {
		if !slices.ContainsFunc(r.outline.Actions, func(a demo.Action) bool { return a.Value == action }) {
			return manualState{}, fmt.Errorf("there is no action %v here", action)
		}
	}
	m := r.manual
	r.manual = nil // until the request has succeeded
	if m == nil || !m.continuedBy(ask) {
		if m, err = r.startManual(ask); err != nil {
			return manualState{}, err
		}
	}
	for len(m.actions) < len(ask.Actions) && !m.Done {
		action := ask.Actions[len(m.actions)]
		if m.Reward, m.Ending, err = m.episode.Step(action); err != nil {
			return manualState{}, err
		}
		m.actions = append(m.actions, action)
		m.Return += m.Reward
		m.Done = m.Ending != ""
	}
	m.State = m.episode.Now().State
	r.manual = m
	return m.manualState, nil
}
