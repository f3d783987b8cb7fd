package protocol

import (
	"cmp"
	"context"
	"errors"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/core/train"
)

type trainRequest struct {
	Source string `json:"source"` // the run's folder
	train.SessionID
}

type stepRequest struct {
	Frames int64 `json:"frames"`
}

// trainState is both the progress and the result. Checkpoints and files are those that are new since the last message.
type trainState struct {
	train.Progress
	Bodies  []bodyState     `json:"bodies"`
	Files   map[string]span `json:"files"`
	Partial bool            `json:"partial,omitempty"`
	Failure string          `json:"failure,omitempty"` // why the session ended early, if it was not cancelled
}

type bodyState struct {
	Name      string        `json:"name"`
	Env       string        `json:"env"`
	Best      string        `json:"best"` // the paths of snapshots, or empty
	Last      string        `json:"last"`
	BestScore jsonnum.Float `json:"best_score"`
	Policy    *span         `json:"policy,omitempty"` // as it acts now, unless the session has failed
}

type training struct {
	*train.Recorder
	store  *outbox
	unsent train.Progress
	err    error
}

// train starts or resumes one session of a run. It reports, waits for a step, and so on to the end.
// The peer thereby sets the pace, and pauses by sending nothing.
func (c *Conn) train(ctx context.Context, r *request) (reply, error) {
	t, err := c.openSession(r)
	if err != nil {
		return reply{}, err
	}
	defer t.Close()
	for !t.Done() && t.err == nil {
		r.report(t.state(false))
		select {
		case step := <-r.steps:
			t.err = cmp.Or(t.err, t.step(step, r))
		case <-ctx.Done():
			t.err = cmp.Or(t.err, t.Stop())
			return t.state(true), nil
		}
	}
	return t.state(t.err != nil), nil
}

func (c *Conn) openSession(r *request) (*training, error) {
	if c.host.Backend == nil {
		return nil, errors.New("nothing is trained here: the page trains in the browser")
	}
	var ask trainRequest
	if err := r.Decode(&ask); err != nil {
		return nil, err
	}
	folder, err := c.source(ask.Source)
	if err != nil {
		return nil, err
	}
	run, err := train.OpenRun(folder)
	if err != nil {
		return nil, err
	}
	store := newOutbox(folder)
	recorder, err := run.Open(store, c.host.Backend, ask.SessionID)
	if err != nil {
		return nil, err
	}
	return &training{Recorder: recorder, store: store, unsent: recorder.History()}, nil
}

func (t *training) step(m frame.Message, r *request) error {
	var ask stepRequest
	if err := m.Decode(&ask); err != nil {
		return err
	}
	r.restartClock()
	for from := t.unsent.Frames; ; {
		reached, err := t.Advance()
		t.unsent.Frames, t.unsent.Checkpoints = reached.Frames, append(t.unsent.Checkpoints, reached.Checkpoints...)
		if err != nil || t.Done() || reached.Frames-from >= ask.Frames || r.due() {
			return err
		}
	}
}

// state takes what is unsent. A failure is part of it, so that the peer still gets the logs that lead up to it.
func (t *training) state(partial bool) reply {
	var data attachments
	state := trainState{Progress: t.unsent, Files: t.store.flush(&data), Partial: partial}
	t.unsent.Checkpoints = nil
	for i, o := range t.Outcomes() {
		body := bodyState{Name: o.Body, Env: o.Env, Best: o.Best, Last: o.Last, BestScore: o.BestScore}
		// Weights that are not finite fail here first, and the next Advance then ends the session.
		if policy, err := t.Policy(i); err == nil && t.err == nil {
			body.Policy = new(attach(&data, policy.Encode()))
		}
		state.Bodies = append(state.Bodies, body)
	}
	if t.err != nil {
		state.Failure = t.err.Error()
	}
	return reply{state, data}
}
