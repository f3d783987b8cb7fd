package lesson

import "github.com/rollscope/rollscope/core/lesson/internal/demo"

// trajectory is an episode that an agent has played. It has a state before each step and after the last.
type trajectory struct {
	States     []demo.Numbers  `json:"states"`
	References []demo.Numbers  `json:"references,omitempty"`
	Actions    demo.Numbers    `json:"actions"`
	Rewards    demo.Numbers    `json:"rewards"`
	Returns    demo.Numbers    `json:"returns"`
	Return     float32         `json:"return"`
	Outputs    []demo.Numbers  `json:"outputs"`
	OutputKind demo.OutputKind `json:"outputKind"`
	Ending     string          `json:"ending"`
}

func (t *trajectory) observe(now demo.Moment) {
	t.States = append(t.States, now.State)
	if now.Reference != nil {
		t.References = append(t.References, now.Reference)
	}
}

func play(s demo.Snapshot, number uint32) (trajectory, error) {
	var t trajectory
	episode, err := s.Play(number)
	if err != nil {
		return t, err
	}
	t.observe(episode.Now())
	for t.Ending == "" {
		decision, err := episode.Decide()
		if err != nil {
			return t, err
		}
		reward, ending, err := episode.Step(decision.Action)
		if err != nil {
			return t, err
		}
		t.observe(episode.Now())
		t.Return += reward
		t.Actions = append(t.Actions, decision.Action)
		t.Rewards = append(t.Rewards, reward)
		t.Returns = append(t.Returns, t.Return)
		t.Outputs = append(t.Outputs, decision.Outputs)
		t.OutputKind, t.Ending = decision.Kind, ending
	}
	return t, nil
}
