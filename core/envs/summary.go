package envs

import "github.com/rollscope/rollscope/core/policy"

// Summary describes an environment as it is with its default arguments. docs/reference/environments.md gives its fields.
type Summary struct {
	ID            string         `json:"id"`
	Observations  int            `json:"observations"`
	Actions       int            `json:"actions"`
	Discrete      bool           `json:"discrete"`
	ActionLow     []float64      `json:"action_low,omitempty"`
	ActionHigh    []float64      `json:"action_high,omitempty"`
	MaxSteps      int            `json:"max_steps"`
	Metrics       []string       `json:"metrics"`
	Score         string         `json:"score"`
	LowerIsBetter bool           `json:"lower_is_better"`
	Keywords      map[string]any `json:"keywords"` // with their defaults
	// External is set for an environment that Python steps. It also takes keywords that are not listed.
	External bool `json:"external,omitempty"`
	Unpaired bool `json:"unpaired,omitempty"`
}

// Summarise makes an environment to describe it.
func Summarise(id string, options Options) (Summary, error) {
	m, err := Find(id)
	if err != nil {
		return Summary{}, err
	}
	e, err := Make(policy.Definition{ID: id, Args: m.Example}, options)
	if err != nil {
		return Summary{}, err
	}
	s := Summary{
		ID: id, Observations: e.Observations, Actions: e.ActionCount(), Discrete: e.Actions.Discrete > 0,
		ActionLow: e.Actions.Low, ActionHigh: e.Actions.High, MaxSteps: e.MaxSteps, Metrics: []string{},
		Score: e.Score.Metric, LowerIsBetter: e.Score.Direction == policy.Lower, Keywords: map[string]any{timeLimitKey: e.MaxSteps},
		External: e.External, Unpaired: e.Unpaired,
	}
	for _, metric := range e.Metrics {
		s.Metrics = append(s.Metrics, metric.Name)
	}
	for key, value := range m.Keywords {
		s.Keywords[key] = Storable(value)
	}
	return s, nil
}
