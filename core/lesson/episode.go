package lesson

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/lesson/internal/demo"
)

// episode is one that an agent has played. It has a state before each step and after the last.
type episode struct {
	States     []demo.Numbers `json:"states"`
	References []demo.Numbers `json:"references,omitempty"`
	Actions    demo.Numbers   `json:"actions"`
	Rewards    demo.Numbers   `json:"rewards"`
	Returns    demo.Numbers   `json:"returns"`
	Return     float32        `json:"return"`
	Outputs    []demo.Numbers `json:"outputs"`
	OutputKind string         `json:"outputKind"`
	Ending     string         `json:"ending"`
}

func play(s demo.Snapshot, number uint32) (e episode, _ error) {
	game, err := s.Play(number)
	for err == nil {
		now := game.Now()
		if e.States = append(e.States, now.State); now.Reference != nil {
			e.References = append(e.References, now.Reference)
		}
		if e.Ending != "" {
			break
		}
		var d demo.Decision
		if d, err = game.Decide(); err != nil {
			break
		}
		var reward float32
		reward, e.Ending, err = game.Step(d.Action)
		e.Return, e.OutputKind = e.Return+reward, d.Kind
		e.Actions, e.Rewards, e.Returns = append(e.Actions, d.Action), append(e.Rewards, reward), append(e.Returns, e.Return)
		e.Outputs = append(e.Outputs, d.Outputs)
	}
	return e, err
}

// handState is where a student's episode stands.
type handState struct {
	State       demo.Numbers `json:"state"`
	Reward      float32      `json:"reward"`
	Return      float32      `json:"return"`
	Done        bool         `json:"done"`
	Ending      string       `json:"ending"`
	AgentReturn float32      `json:"agentReturn"`
}

// hand is a student's episode. It is kept so that a request that only adds actions need not play the earlier ones again.
type hand struct {
	handState
	number   uint32
	opponent int // the snapshot's index, or −1 for the agent as it was when the episode began
	game     demo.Game
	actions  []float32
}

// playByHand takes the actions from the start of an episode. Those that come after its end are ignored.
func (r *run) playByHand(snapshot *int, number uint32, actions []float32) (handState, error) {
	if len(r.outline.Actions) == 0 {
		return handState{}, fmt.Errorf("%s cannot be played by hand", r.outline.Scene)
	}
	for _, action := range actions {
		if !slices.ContainsFunc(r.outline.Actions, func(a demo.Action) bool { return a.Value == action }) {
			return handState{}, fmt.Errorf("there is no action %v here", action)
		}
	}
	opponent := -1
	if snapshot != nil {
		opponent = *snapshot
	}
	h := r.hand
	r.hand = nil // until the request has succeeded
	if h == nil || len(actions) == 0 || h.number != number || h.opponent != opponent || !slices.Equal(h.actions, actions[:min(len(actions), len(h.actions))]) {
		s, err := r.snapshot(snapshot)
		if err != nil {
			return handState{}, err
		}
		agents, err := play(s, number)
		if err != nil {
			return handState{}, err
		}
		h = &hand{handState: handState{AgentReturn: agents.Return}, number: number, opponent: opponent}
		if h.game, err = s.Play(number); err != nil {
			return handState{}, err
		}
	}
	for len(h.actions) < len(actions) && !h.Done {
		action := actions[len(h.actions)]
		var err error
		if h.Reward, h.Ending, err = h.game.Step(action); err != nil {
			return handState{}, err
		}
		h.actions, h.Return, h.Done = append(h.actions, action), h.Return+h.Reward, h.Ending != ""
	}
	h.State, r.hand = h.game.Now().State, h
	return h.handState, nil
}
