package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/protocol/frame"
)

// cancelGrace is how long a cancelled request may take to send what it has.
const cancelGrace = 10 * time.Second

// maxAnswer admits the largest recording of an evaluation, together with maxReturns numbers.
const maxAnswer = 1_000_000_000

// A Client sends requests to a Conn at the other end of some transport. It is safe for concurrent use.
type Client struct {
	in   frame.Assembler
	out  frame.Sender
	link context.Context // ends with the connection
	lose context.CancelCauseFunc

	mu     sync.Mutex
	lastID uint32
	open   map[uint32]call
}

// A call holds the replies that its request has not taken yet. Neither channel can hold up the transport.
type call struct{ progress, end chan *frame.Message }

// NewClient returns a Client that sends its frames through send. The transport calls Receive and Lose.
func NewClient(send func(frame []byte) error) *Client {
	c := &Client{in: frame.Assembler{Limit: maxAnswer}, out: frame.Sender{Send: send}, open: map[uint32]call{}}
	c.link, c.lose = context.WithCancelCause(context.Background())
	return c
}

// Receive takes the next frame from the other end, and keeps it. Calls must not overlap.
func (c *Client) Receive(received []byte) {
	m, refusal := c.in.Add(received)
	if refusal != nil {
		c.Lose(refusal.Err)
	}
	if m == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	replies := c.open[m.ID].end
	if m.Type == frame.Progress {
		replies = c.open[m.ID].progress
	}
	select {
	case replies <- m:
	default: // nobody waits for it
	}
}

// Lose ends every open and later request with cause.
func (c *Client) Lose(cause error) { c.lose(cause) }

// Ask sends a request, reads the body of its result into result, and returns its data. When ctx ends, it cancels the request.
func (c *Client) Ask(ctx context.Context, requestType string, body any, data []byte, progress func(json.RawMessage), result any) ([]byte, error) {
	text, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	id, replies := c.begin()
	defer c.forget(id)
	if err := c.out.Write(frame.Message{ID: id, Type: requestType, Body: text, Data: data}); err != nil {
		c.Lose(err)
	}
	cancelled := ctx.Done()
	var overdue <-chan time.Time
	for {
		select {
		case m := <-replies.progress:
			if progress != nil {
				progress(m.Body)
			}
		case m := <-replies.end:
			return m.Data, m.Outcome(result)
		case <-cancelled:
			cancelled, overdue = nil, time.After(cancelGrace)
			_ = c.out.Write(frame.Message{ID: id, Type: frame.Cancel}) // a failure shows as a lost link
		case <-overdue:
			return nil, fmt.Errorf("no answer came to the cancelling: %w", ctx.Err())
		case <-c.link.Done():
			if len(replies.end) == 0 {
				return nil, context.Cause(c.link)
			}
		}
	}
}

func (c *Client) begin() (uint32, call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.open[c.lastID] = call{make(chan *frame.Message, 1), make(chan *frame.Message, 1)}
	return c.lastID, c.open[c.lastID]
}

func (c *Client) forget(id uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.open, id)
}
