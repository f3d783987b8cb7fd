// Package frame is the protocol's wire format: the length of a header, the JSON header, then data. It imports nothing
// of the core, so the page's small modules can speak it. Its names may change between releases.
package frame

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
)

// version is carried by every frame. A frame of another version is refused.
const version = 1

// MaxSize is the size in bytes of the largest websocket message. Larger data continues in further frames.
const MaxSize = 4_000_000

// maxData admits a request with a policy of 50 M float32 parameters and its header.
const maxData = 210_000_000

// The types of the messages that follow a request. They carry its id, until a result or an error.
const (
	Step     = "step"
	Cancel   = "cancel"
	Progress = "progress"
	Result   = "result"
	Error    = "error"
	chunk    = "chunk"
)

// A Message is a JSON body and, beside it, the bytes of an array or a policy file.
type Message struct {
	ID   uint32
	Type string
	Body json.RawMessage
	Data []byte
}

type errorBody struct {
	Message string `json:"message"`
}

// Failed returns the message that ends request id with err.
func Failed(id uint32, err error) Message {
	body, _ := json.Marshal(errorBody{err.Error()}) // a string always marshals
	return Message{ID: id, Type: Error, Body: body}
}

// header opens a frame, after four bytes that give its length. Size counts the data of the whole message.
type header struct {
	Version int             `json:"v"`
	ID      uint32          `json:"id"`
	Type    string          `json:"type"`
	Size    int64           `json:"size,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
}

// A Sender splits messages into frames. It is safe for concurrent use.
type Sender struct {
	mu   sync.Mutex // keeps the frames of one message together
	Send func(frame []byte) error
}

// Write splits only the data, so the body has to fit the first frame wherever MaxSize is enforced.
func (s *Sender) Write(m Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	head, data := header{version, m.ID, m.Type, int64(len(m.Data)), m.Body}, m.Data
	for {
		text, err := json.Marshal(head)
		if err != nil {
			return err
		}
		n := max(0, min(len(data), MaxSize-4-len(text)))
		frame := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(text)+n), uint32(len(text)))
		if err := s.Send(append(append(frame, text...), data[:n]...)); err != nil || n == len(data) {
			return err
		}
		head, data = header{Version: version, ID: m.ID, Type: chunk}, data[n:]
	}
}

// An Assembler puts the frames of one connection back together. Its zero value is ready to use.
type Assembler struct {
	Limit   int64   // on the data of a message; by default enough for a request
	open    Message // the message whose data is arriving
	missing int64
	refused bool // open was refused, so its remaining frames are dropped without a word
}

// A Refusal is a frame that was refused. ID names the request that it ends, or is 0 if none can be told.
type Refusal struct {
	ID  uint32
	Err error
}

// Add takes the next frame, and keeps it. It returns the message that the frame completes, or nil if there is none yet.
// After a refusal the Assembler can go on with the next frame.
func (a *Assembler) Add(frame []byte) (*Message, *Refusal) {
	head, data, err := splitFrame(frame)
	if err != nil {
		return nil, &Refusal{head.ID, err}
	}
	switch {
	case head.Type == chunk && (a.missing == 0 || head.ID != a.open.ID):
		return nil, &Refusal{head.ID, errors.New("a chunk arrived with no message to continue")}
	case head.Type == chunk && a.refused:
		return nil, nil
	case head.Type == chunk:
		a.open.Data = append(a.open.Data, data...)
	case a.missing > 0 && !a.refused:
		a.refused = true
		return nil, &Refusal{head.ID, fmt.Errorf("this message arrived between the chunks of message %d, and both are dropped", a.open.ID)}
	default:
		*a = Assembler{Limit: a.Limit, open: Message{head.ID, head.Type, head.Body, data}, missing: head.Size}
	}
	if limit := cmp.Or(a.Limit, maxData); head.Size > limit {
		a.open.Data, a.refused = nil, true
		return nil, &Refusal{head.ID, fmt.Errorf("the message holds %d MB, past the limit of %d MB", head.Size/1e6, limit/1e6)}
	}
	if a.missing -= int64(len(data)); a.missing > 0 {
		return nil, nil
	}
	whole, surplus := a.open, -a.missing
	*a = Assembler{Limit: a.Limit}
	if surplus > 0 {
		return nil, &Refusal{head.ID, fmt.Errorf("the message holds %d bytes more than its size says", surplus)}
	}
	return &whole, nil
}

func splitFrame(frame []byte) (head header, data []byte, err error) {
	if len(frame) < 4 || uint64(binary.LittleEndian.Uint32(frame)) > uint64(len(frame)-4) {
		return head, nil, errors.New("the frame does not start with the length of its header")
	}
	end := 4 + int(binary.LittleEndian.Uint32(frame))
	if err := json.Unmarshal(frame[4:end], &head); err != nil {
		return head, nil, fmt.Errorf("the frame's header cannot be read: %w", err)
	}
	if head.Version != version {
		return head, nil, fmt.Errorf("protocol version %d met version %d: use the same release of Rollscope on both sides, or reload the page", head.Version, version)
	}
	if head.Size < 0 {
		return head, nil, fmt.Errorf("the frame's header gives the size %d", head.Size)
	}
	return head, frame[end:], nil
}

// Decode reads a request's body into v. A misspelt field would silently take its default, so it is refused.
func (m Message) Decode(v any) error {
	if len(m.Body) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(m.Body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return fmt.Errorf("the %s request cannot be read: %w", m.Type, err)
	}
	return nil
}

// Outcome reads a result into v, or returns an error message as an error.
func (m Message) Outcome(v any) error {
	var failure errorBody
	if m.Type == Error {
		v = &failure
	}
	if err := json.Unmarshal(m.Body, v); err != nil {
		return fmt.Errorf("the answer cannot be read: %w", err)
	}
	if m.Type == Error {
		return errors.New(failure.Message)
	}
	return nil
}
