package protocol

import (
	"context"
	"errors"
	"math"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/lab"
	"github.com/rollscope/rollscope/internal/jsonnum"
)

type trainRequest struct {
	Preset string `json:"preset"`
	Seed   uint32 `json:"seed"`
}

type stepRequest struct {
	Frames int64 `json:"frames"`
}

// trainState is both the progress and the result. Scores are those of evaluations, and NaN before the first.
type trainState struct {
	Frames    int64         `json:"frames"`
	Total     int64         `json:"total"`
	Score     jsonnum.Float `json:"score"`
	BestScore jsonnum.Float `json:"best_score"`
	Policy    span          `json:"policy"`
	Best      *span         `json:"best,omitempty"`  // the policy with the best score, once the training has finished
	Curve     *figure       `json:"curve,omitempty"` // if it has changed
	Partial   bool          `json:"partial,omitempty"`
}

// A training is a session with one body, as every preset has.
type training struct {
	*lab.Session
	frames int64
	drawn  int // how many checkpoints the last curve had
}

// train reports, waits for a step, and so on to the end. The peer thereby sets the pace, and pauses by sending nothing.
func (c *Conn) train(ctx context.Context, r *request) (reply, error) {
	if c.host.Backend == nil {
		return reply{}, errors.New("nothing is trained here: the page trains in the browser")
	}
	var ask trainRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	spec, err := lab.Preset(ask.Preset)
	if err != nil {
		return reply{}, err
	}
	session, err := lab.NewSession(c.host.Backend, spec, ask.Seed)
	if err != nil {
		return reply{}, err
	}
	defer session.Close()

	t := &training{Session: session, drawn: -1}
	for !t.Done() {
		state, err := t.state(false)
		if err != nil {
			return reply{}, err
		}
		r.report(state)
		select {
		case step := <-r.steps:
			if err := t.step(step, r); err != nil {
				return reply{}, err
			}
		case <-ctx.Done():
			return t.state(true)
		}
	}
	return t.state(false)
}

func (t *training) step(m message, r *request) error {
	var ask stepRequest
	if err := m.decode(&ask); err != nil {
		return err
	}
	r.restartClock()
	for from := t.frames; ; {
		reached, err := t.Advance()
		if t.frames = reached.Frames; err != nil || t.Done() || t.frames-from >= ask.Frames || r.due() {
			return err
		}
	}
}

func (t *training) state(partial bool) (reply, error) {
	policy, err := t.Policy(0)
	if err != nil {
		return reply{}, err
	}
	var data attachments
	history, none := t.History(), jsonnum.Float(math.NaN())
	state := trainState{
		Frames: history.Frames, Total: history.Total, Score: none, BestScore: none,
		Policy: attach(&data, policy.Encode()), Partial: partial,
	}
	for _, point := range history.Checkpoints {
		if point.Eval {
			state.Score = point.Return
		}
	}
	if best := t.Best(0); best != nil {
		if state.BestScore = jsonnum.Float(best.Score); t.Done() {
			state.Best = new(attach(&data, best.Encode()))
		}
	}
	if len(history.Checkpoints) != t.drawn {
		t.drawn = len(history.Checkpoints)
		state.Curve, err = attachFigure(&data, learningCurve(history.Checkpoints))
	}
	return reply{state, data}, err
}

func learningCurve(checkpoints []lab.Checkpoint) chart.Figure {
	exploring, greedy := chart.NewLine(0, "Training episodes", nil, nil), chart.NewLine(1, "Greedy evaluation", nil, nil)
	for _, point := range checkpoints {
		line := &exploring
		if point.Eval {
			line = &greedy
		}
		line.X, line.Y = append(line.X, float64(point.Frame)), append(line.Y, float64(point.Return))
	}
	return chart.Figure{
		Title: "Learning curve", XLabel: "environment steps", YLabel: "mean return",
		Lines: []chart.Line{exploring.Thin(chart.MaxPoints), greedy.Thin(chart.MaxPoints)},
	}
}
