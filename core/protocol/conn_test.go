package protocol

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/protocol/frame"
)

const (
	typeStep     = frame.Step
	typeCancel   = frame.Cancel
	typeProgress = frame.Progress
	typeResult   = frame.Result
	typeError    = frame.Error
)

// A peer speaks to a Conn in raw messages, as a client in another language would.
type peer struct {
	t       *testing.T
	out     frame.Sender
	replies chan *frame.Message
}

func connect(t *testing.T, host Host) *peer {
	p := &peer{t: t, replies: make(chan *frame.Message, 1000)}
	var in frame.Assembler
	conn := NewConn(host, func(sent []byte) error {
		m, refusal := in.Add(sent)
		if refusal != nil {
			t.Errorf("the Conn sent a bad frame: %v", refusal.Err)
		}
		if m != nil {
			p.replies <- m
		}
		return nil
	})
	t.Cleanup(conn.Close)
	p.out.Send = func(frame []byte) error { conn.Receive(frame); return nil }
	return p
}

func (p *peer) send(id uint32, messageType, body string, data []byte) {
	p.t.Helper()
	if err := p.out.Write(frame.Message{ID: id, Type: messageType, Body: json.RawMessage(body), Data: data}); err != nil {
		p.t.Fatal(err)
	}
}

// end returns the next result or error.
func (p *peer) end() *frame.Message {
	for {
		if m := <-p.replies; m.Type != typeProgress {
			return m
		}
	}
}

// ask reads the result of a request into v, and returns its data.
func (p *peer) ask(requestType, body string, data []byte, v any) []byte {
	p.t.Helper()
	p.send(1, requestType, body, data)
	m := p.end()
	if err := m.Outcome(v); err != nil {
		p.t.Fatalf("%s %s: %v", requestType, body, err)
	}
	return m.Data
}

func (p *peer) wantError(id uint32, text string) {
	p.t.Helper()
	if m := p.end(); m.ID != id || m.Type != typeError || !strings.Contains(m.Outcome(nil).Error(), text) {
		p.t.Errorf("got %s %s for request %d, want an error with %q for request %d", m.Type, m.Body, m.ID, text, id)
	}
}

func TestABadRequestEndsOnlyItself(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	p := connect(t, Host{Source: func(string) (fs.FS, error) { panic("a bug") }})
	for _, c := range []struct{ requestType, body, want string }{
		{"evalute", `{}`, `no request of type "evalute"`},
		{"report", `{"sorce":"a"}`, `unknown field "sorce"`},
		{"report", `[]`, "the report request cannot be read"},
		{"report", `{"view":{"score":"worst"}}`, `score is "worst"`},
		{"report", `{}`, "a fault in Rollscope: a bug"},
		{"draw", `{}`, "a fault in Rollscope: a bug"}, // the panic has left no lock held
	} {
		p.send(5, c.requestType, c.body, nil)
		p.wantError(5, c.want)
		p.send(5, typeCancel, `{}`, nil) // too late, and so ignored
		p.ask("ping", `{}`, nil, new(struct{}))
	}
}

func TestOpenRequestsAreLimited(t *testing.T) {
	release := make(chan struct{})
	p := connect(t, Host{Devices: func() []Device { <-release; return nil }})
	for id := range uint32(maxRequests) {
		p.send(id+1, "devices", `{}`, nil)
	}
	p.send(99, "devices", `{}`, nil)
	p.wantError(99, fmt.Sprintf("limit is %d open requests", maxRequests))
	p.send(1, "ping", `{}`, nil)
	p.wantError(1, "still open")
	close(release)
	for range maxRequests {
		if m := p.end(); m.Type != typeResult {
			t.Errorf("request %d ended with %s", m.ID, m.Body)
		}
	}
}
