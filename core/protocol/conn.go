package protocol

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/protocol/frame"
)

const (
	maxRequests      = 16 // at once, on one connection
	maxStepsAhead    = 4  // that wait for a training or a simulation; further ones are dropped
	progressInterval = 100 * time.Millisecond
)

// A Conn answers the requests of one peer, each in a goroutine of its own.
type Conn struct {
	host      Host
	handlers  map[string]handler
	in        frame.Assembler
	out       frame.Sender
	workspace workspace

	mu      sync.Mutex
	open    map[uint32]*request
	running sync.WaitGroup
}

// NewConn returns a Conn that does its work on host and answers through send.
// The Conn ignores a failure to send: the transport, which has seen it too, should close the Conn.
func NewConn(host Host, send func(frame []byte) error) *Conn {
	c := NewLeanConn(host, send)
	maps.Copy(c.handlers, trainingHandlers())
	return c
}

// NewLeanConn is NewConn without the requests that set up, train and pack runs.
func NewLeanConn(host Host, send func(frame []byte) error) *Conn {
	return &Conn{host: host, handlers: maps.Clone(handlers), out: frame.Sender{Send: send}, open: map[uint32]*request{}}
}

// A request is one message being answered.
type request struct {
	frame.Message
	conn     *Conn
	cancel   context.CancelFunc
	steps    chan frame.Message
	reported time.Time
}

// A handler answers one type of request.
type handler func(*Conn, context.Context, *request) (reply, error)

// handlers holds a handler for each type but those of training. The file that answers a request enters it.
var handlers = map[string]handler{}

// plain is the handler of a request that is quick and needs nothing of its connection.
func plain(answer func(*request) (reply, error)) handler {
	return func(_ *Conn, _ context.Context, r *request) (reply, error) { return answer(r) }
}

// A reply is the body and data of a progress or result message.
type reply struct {
	body any
	data []byte
}

// Receive takes the peer's next frame, and keeps it. It does not wait for the work. Calls must not overlap.
func (c *Conn) Receive(received []byte) {
	m, refusal := c.in.Add(received)
	switch {
	case refusal != nil:
		c.fail(refusal.ID, refusal.Err)
	case m != nil:
		if err := c.dispatch(*m); err != nil {
			c.fail(m.ID, err)
		}
	}
}

// Close cancels every open request and waits for them to end. No call of Receive may overlap or follow it.
func (c *Conn) Close() {
	c.mu.Lock()
	for _, r := range c.open {
		r.cancel()
	}
	c.mu.Unlock()
	c.running.Wait()
}

func (c *Conn) dispatch(m frame.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.open[m.ID]
	switch {
	case r == nil && (m.Type == frame.Cancel || m.Type == frame.Step): // it crossed the request's result on the way
	case m.Type == frame.Cancel:
		r.cancel()
	case m.Type == frame.Step:
		select {
		case r.steps <- m:
		default:
		}
	case r != nil:
		r.cancel() // the peer takes the error for the end of both
		return fmt.Errorf("request %d is still open: give each request an id of its own", m.ID)
	case len(c.open) == maxRequests:
		return fmt.Errorf("the limit is %d open requests on one connection", maxRequests)
	default:
		ctx, cancel := context.WithCancel(context.Background())
		r = &request{Message: m, conn: c, cancel: cancel, steps: make(chan frame.Message, maxStepsAhead), reported: time.Now()}
		c.open[m.ID] = r
		c.running.Go(func() { c.serve(ctx, r) })
	}
	return nil
}

func (c *Conn) serve(ctx context.Context, r *request) {
	last, err := c.answer(ctx, r)
	r.cancel()
	c.mu.Lock()
	delete(c.open, r.ID) // before the answer, on which the peer may use the id again
	c.mu.Unlock()
	if err == nil {
		err = r.send(frame.Result, last)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("the request was cancelled before it had a result")
	}
	if err != nil {
		c.fail(r.ID, err)
	}
}

func (c *Conn) answer(ctx context.Context, r *request) (last reply, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a request panicked", "type", r.Type, "cause", cause, "stack", string(debug.Stack()))
			err = r.Fault(cause)
		}
	}()
	if handle, ok := c.host.Requests[r.Type]; ok {
		body, data, err := handle(ctx, Request{r})
		return reply{body, data}, err
	}
	handle, ok := c.handlers[r.Type]
	if !ok {
		return reply{}, fmt.Errorf("there is no request of type %q", r.Type)
	}
	return handle(c, ctx, r)
}

func (c *Conn) fail(id uint32, err error) { _ = c.out.Write(frame.Failed(id, err)) }

func (r *request) send(messageType string, content reply) error {
	return r.conn.out.Reply(r.ID, messageType, content.body, content.data)
}

// due says whether the last report of progress is old enough for another.
func (r *request) due() bool { return time.Since(r.reported) >= progressInterval }

// report sends progress, and lets the peer's messages in.
func (r *request) report(content reply) {
	_ = r.send(frame.Progress, content) // the result matters, and a lost report does not
	if r.conn.host.Yield != nil {
		r.conn.host.Yield()
	}
	r.restartClock()
}

func (r *request) restartClock() { r.reported = time.Now() }
