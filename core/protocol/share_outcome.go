package protocol

import (
	"encoding/json"
	"fmt"

	"github.com/rollscope/rollscope/core/share"
	"github.com/rollscope/rollscope/core/share/outcome"
)

func init() {
	handlers["pack_outcome"] = plain(packOutcome)
	handlers["open_outcome"] = plain(openOutcome)
}

// A packOutcomeRequest for a replay has the policy's file as its data.
type packOutcomeRequest struct {
	Kind share.Kind `json:"kind"`
	// Content may have further fields, which are left out of the payload.
	Content json.RawMessage `json:"content"`
	Room    int             `json:"room"`
}

type packOutcomeResult struct {
	Rows int `json:"rows,omitempty"` // that a verdict lists, if it is reduced
}

type openOutcomeResult struct {
	Evaluation *outcome.Evaluation `json:"evaluation,omitempty"`
	Figure     *figure             `json:"figure,omitempty"` // drawn here, since a link may not choose a chart's options
	Robustness []*figure           `json:"robustness,omitempty"`

	Verdict *outcome.Contest `json:"verdict,omitempty"`

	Replay    *outcome.Replay `json:"replay,omitempty"`
	Described *inspectResult  `json:"described,omitempty"` // the policy, whose file is the data
}

func packOutcome(r *request) (answer reply, err error) {
	var ask packOutcomeRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	var result packOutcomeResult
	switch ask.Kind {
	case share.Evaluation:
		var e outcome.Evaluation
		if err = json.Unmarshal(ask.Content, &e); err == nil {
			answer.data, err = e.Pack()
		}
	case share.Verdict:
		var c outcome.Contest
		if err = json.Unmarshal(ask.Content, &c); err == nil {
			answer.data, result.Rows, err = c.Pack(ask.Room)
		}
	case share.Replay:
		var episode outcome.Replay
		if err = json.Unmarshal(ask.Content, &episode); err == nil {
			answer.data, err = episode.Pack(r.Data)
		}
	default:
		err = noOutcome(ask.Kind)
	}
	answer.body = result
	return answer, err
}

func openOutcome(r *request) (reply, error) {
	var ask struct {
		Kind share.Kind `json:"kind"`
	}
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	switch ask.Kind {
	case share.Evaluation:
		e, err := outcome.OpenEvaluation(r.Data)
		if err != nil {
			return reply{}, err
		}
		var data attachments
		drawn, robustness, err := attachResultFigures(&data, &e.Result)
		return reply{openOutcomeResult{Evaluation: e, Figure: drawn, Robustness: robustness}, data}, err
	case share.Verdict:
		c, err := outcome.OpenContest(r.Data)
		return reply{body: openOutcomeResult{Verdict: c}}, err
	case share.Replay:
		episode, policy, file, err := outcome.OpenReplay(r.Data)
		if err != nil {
			return reply{}, err
		}
		return reply{openOutcomeResult{Replay: episode, Described: new(describe(policy))}, file}, nil
	}
	return reply{}, noOutcome(ask.Kind)
}

func noOutcome(kind share.Kind) error {
	return fmt.Errorf("a link of kind %q holds no evaluation, verdict or replay", kind)
}
