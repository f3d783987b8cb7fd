package frame

import (
	"encoding/json"
	"fmt"
)

// An Answer returns the body and data of a request's result. It may pass bodies to report as progress.
type Answer func(request Message, report func(body any)) (body any, data []byte, err error)

// Serve returns the function that takes a peer's frames, whose calls must not overlap and do not wait for the work.
// Requests are answered one at a time, in order, and cannot be cancelled. A ping is answered for the caller.
func Serve(answer Answer, send func(frame []byte) error) (receive func(frame []byte)) {
	var in Assembler
	out := &Sender{Send: send}
	before := make(chan struct{})
	close(before)
	return func(frame []byte) {
		request, refusal := in.Add(frame)
		if refusal != nil {
			_ = out.Write(Failed(refusal.ID, refusal.Err)) // the transport sees its own failures
		}
		if request == nil || request.Type == Cancel {
			return
		}
		wait, done := before, make(chan struct{})
		before = done
		go func() {
			defer close(done)
			<-wait
			if err := respond(answer, *request, out); err != nil {
				_ = out.Write(Failed(request.ID, err))
			}
		}()
	}
}

func respond(answer Answer, request Message, out *Sender) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = request.Fault(cause)
		}
	}()
	if request.Type == "ping" {
		return out.Reply(request.ID, Result, struct{}{}, nil)
	}
	body, data, err := answer(request, func(body any) { _ = out.Reply(request.ID, Progress, body, nil) })
	if err != nil {
		return err
	}
	return out.Reply(request.ID, Result, body, data)
}

// Reply sends progress or a result. It fails only if the body cannot be written: the transport sees its own failures.
func (s *Sender) Reply(id uint32, messageType string, body any, data []byte) error {
	text, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("the answer cannot be written: %w", err)
	}
	_ = s.Write(Message{id, messageType, text, data})
	return nil
}

// Fault is the error of a request whose work panicked.
func (m Message) Fault(cause any) error {
	return fmt.Errorf("the %s request met a fault in Rollscope: %v", m.Type, cause)
}
