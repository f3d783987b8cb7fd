// Package protocol is the one set of messages that the page's workers and the server's websocket both speak,
// with the Conn that answers them and the Client that asks.
// docs/protocol.md describes it for clients in other languages.
package protocol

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

// MaxFrame is the size in bytes of the largest websocket message. Larger data continues in further frames.
const MaxFrame = 4_000_000

const (
	// maxData admits a request with a policy of 50 M float32 parameters and its header.
	maxData = 210_000_000
	// maxAnswer admits the largest recording of an evaluation, together with maxReturns numbers.
	maxAnswer = 1_000_000_000
)

// A request's type is a key of handlers or of Host.Requests. The messages below then carry its id, until a result or an error.
const (
	typeStep     = "step"
	typeCancel   = "cancel"
	typeProgress = "progress"
	typeResult   = "result"
	typeError    = "error"
	typeChunk    = "chunk"
)

// A message is a JSON body and, beside it, the bytes of an array or a policy file.
type message struct {
	ID   uint32
	Type string
	Body json.RawMessage
	Data []byte
}

type errorBody struct {
	Message string `json:"message"`
}

// failed returns the message that ends request id with err.
func failed(id uint32, err error) message {
	body, _ := json.Marshal(errorBody{err.Error()}) // a string always marshals
	return message{ID: id, Type: typeError, Body: body}
}

// header opens a frame, after four bytes that give its length. Size counts the data of the whole message.
type header struct {
	Version int             `json:"v"`
	ID      uint32          `json:"id"`
	Type    string          `json:"type"`
	Size    int64           `json:"size,omitempty"`
	Body    json.RawMessage `json:"body,omitempty"`
}

// A sender splits messages into frames. It is safe for concurrent use.
type sender struct {
	mu   sync.Mutex // keeps the frames of one message together
	send func(frame []byte) error
}

// write splits only the data, so the body has to fit the first frame wherever MaxFrame is enforced.
func (s *sender) write(m message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	head, data := header{version, m.ID, m.Type, int64(len(m.Data)), m.Body}, m.Data
	for {
		text, err := json.Marshal(head)
		if err != nil {
			return err
		}
		n := max(0, min(len(data), MaxFrame-4-len(text)))
		frame := binary.LittleEndian.AppendUint32(make([]byte, 0, 4+len(text)+n), uint32(len(text)))
		if err := s.send(append(append(frame, text...), data[:n]...)); err != nil || n == len(data) {
			return err
		}
		head, data = header{Version: version, ID: m.ID, Type: typeChunk}, data[n:]
	}
}

// An assembler puts the frames of one connection back together. Its zero value is ready to use.
type assembler struct {
	limit   int64   // on the data of a message; by default maxData
	open    message // the message whose data is arriving
	missing int64
	refused bool // open was refused, so its remaining frames are dropped without a word
}

// A frameError is a frame that was refused. ID names the request that it ends, or is 0 if none can be told.
type frameError struct {
	ID  uint32
	Err error
}

// add takes the next frame, and keeps it. It returns the message that the frame completes, or nil if there is none yet.
// After a refusal the assembler can go on with the next frame.
func (a *assembler) add(frame []byte) (*message, *frameError) {
	head, data, err := splitFrame(frame)
	if err != nil {
		return nil, &frameError{head.ID, err}
	}
	switch {
	case head.Type == typeChunk && (a.missing == 0 || head.ID != a.open.ID):
		return nil, &frameError{head.ID, errors.New("a chunk arrived with no message to continue")}
	case head.Type == typeChunk && a.refused:
		return nil, nil
	case head.Type == typeChunk:
		a.open.Data = append(a.open.Data, data...)
	case a.missing > 0 && !a.refused:
		a.refused = true
		return nil, &frameError{head.ID, fmt.Errorf("this message arrived between the chunks of message %d, and both are dropped", a.open.ID)}
	default:
		*a = assembler{limit: a.limit, open: message{head.ID, head.Type, head.Body, data}, missing: head.Size}
	}
	if limit := cmp.Or(a.limit, maxData); head.Size > limit {
		a.open.Data, a.refused = nil, true
		return nil, &frameError{head.ID, fmt.Errorf("the message holds %d MB, past the limit of %d MB", head.Size/1e6, limit/1e6)}
	}
	if a.missing -= int64(len(data)); a.missing > 0 {
		return nil, nil
	}
	whole, surplus := a.open, -a.missing
	*a = assembler{limit: a.limit}
	if surplus > 0 {
		return nil, &frameError{head.ID, fmt.Errorf("the message holds %d bytes more than its size says", surplus)}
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

// decode reads a request's body into v. A misspelt field would silently take its default, so it is refused.
func (m message) decode(v any) error {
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
