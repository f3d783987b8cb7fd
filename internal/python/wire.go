package python

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
)

// A request is three little-endian words (its operation, its group of copies, and how many bytes follow) and then those bytes.
// A reply has its kind and the place in the batch that it concerns in place of the first two.

// greeting ends whatever Python printed before the script took over its standard output.
const greeting = "rollscope-python 1\n"

type operation uint32

// The operations, in the order of serve.py.
const (
	opCheck    operation = iota // takes a query
	opDescribe                  // takes a query, and gives a description
	opOpen                      // takes a query
	opClose
	opReset  // takes the copies' numbers and then their seeds, and gives observations
	opStep   // takes the copies' numbers and then their actions, and gives outcomes
	opRender // gives the width, the height, the frames in a second and the pixels of copy 0
)

// The kinds of reply. All but the first hold text.
const (
	replyDone    = iota
	replyFailed  // with an exception
	replyPrinted // another reply follows
	replyUnknown // there is no such environment
)

const maxReplyBytes = 1 << 30

var errGarbled = errors.New("its messages are garbled")

// A query names an environment.
type query struct {
	Name     string         `json:"name"`
	Modules  []string       `json:"modules"`
	Args     map[string]any `json:"args"`
	MaxSteps int            `json:"max_steps"`
	Render   bool           `json:"render"`
}

func (q query) encode() []byte {
	text, _ := json.Marshal(q) // arguments are values of JSON
	return text
}

func appendRequest(buffer []byte, op operation, group uint32, payload []byte) []byte {
	for _, word := range [...]uint32{uint32(op), group, uint32(len(payload))} {
		buffer = binary.LittleEndian.AppendUint32(buffer, word)
	}
	return append(buffer, payload...)
}

type reply struct {
	kind    uint32
	place   int // or a negative number
	payload []byte
}

// readGreeting passes each line before it to other.
func readGreeting(r *bufio.Reader, other func(line string)) error {
	for {
		line, err := r.ReadSlice('\n')
		if string(line) == greeting {
			return nil
		}
		if other(string(line)); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// readReply reuses buffer, which it grows only as bytes arrive.
func readReply(r *bufio.Reader, buffer []byte) (reply, error) {
	const headerBytes, chunk = 12, 1 << 20
	header, err := r.Peek(headerBytes)
	if err != nil {
		return reply{}, err
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(header[4*i:]) }
	got, size := reply{kind: word(0), place: int(int32(word(1))), payload: buffer[:0]}, word(2)
	if got.kind > replyUnknown || size > maxReplyBytes {
		return reply{}, errGarbled
	}
	_, err = r.Discard(headerBytes)
	for left := int(size); left > 0 && err == nil; left -= chunk {
		at, n := len(got.payload), min(left, chunk)
		got.payload = slices.Grow(got.payload, n)[:at+n]
		_, err = io.ReadFull(r, got.payload[at:])
	}
	return got, err
}

// description is what the script says of an environment.
type description struct {
	envs.Description
	MakeSeconds float64 `json:"make_seconds"`
}

func decodeDescription(payload []byte) (d description, err error) {
	if json.Unmarshal(payload, &d) != nil || d.MakeSeconds < 0 {
		return d, errGarbled
	}
	return d, d.Check()
}

func decodeFrame(payload []byte) (envs.Frame, error) {
	const headerBytes, maxSide = 12, 1 << 14
	if len(payload) < headerBytes {
		return envs.Frame{}, errGarbled
	}
	width, height := binary.LittleEndian.Uint32(payload), binary.LittleEndian.Uint32(payload[4:])
	f := envs.Frame{
		Width: int(width), Height: int(height), RGB: payload[headerBytes:],
		PerSecond: float64(math.Float32frombits(binary.LittleEndian.Uint32(payload[8:]))),
	}
	if min(width, height) < 1 || max(width, height) > maxSide || len(f.RGB) != 3*f.Width*f.Height || !(f.PerSecond > 0 && f.PerSecond < 1e6) {
		return envs.Frame{}, fmt.Errorf("it renders %d by %d pixels, %g times a second, which makes no video", width, height, f.PerSecond)
	}
	return f, nil
}
