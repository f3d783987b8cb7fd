// Package share is the envelope of everything that Rollscope shares: the text of a link's fragment, the content of an
// HTML file and the bytes behind a short link. docs/formats.md describes the layout.
package share

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// envelope is the first byte, and the version of the layout of the rest.
const envelope = 1

// What stops a link from opening. The errors of Open and Decode wrap these.
var (
	ErrCut     = errors.New("the link is cut short")
	ErrDamaged = errors.New("the link is damaged")
	ErrNewer   = errors.New("a newer Rollscope made this link")
)

// A Link is an opened envelope.
type Link struct {
	Kind    Kind
	Version int // of the payload's format, from 1 to this release's
	Payload []byte
	// Notice is for the reader, if the link replays seeds under an older arithmetic.
	Notice string
}

// Seal returns the envelope that holds a payload.
func Seal(kind Kind, payload []byte) ([]byte, error) {
	f, ok := formats[kind]
	if !ok {
		return nil, fmt.Errorf("there is no link of kind %q", kind)
	}
	if len(payload) > f.limit {
		return nil, fmt.Errorf("this %s holds %s, past the limit of %s", kind, size(len(payload)), size(f.limit))
	}
	return seal([3]byte{f.code, f.version, f.numerics}, payload), nil
}

func seal(head [3]byte, payload []byte) []byte {
	level := flate.BestCompression
	if len(payload) > 1e6 {
		level = flate.BestSpeed // no link's length is at stake, and the best level takes a browser many seconds
	}
	body := bytes.NewBuffer(head[:])
	w, _ := flate.NewWriter(body, level) // the level is valid, and a buffer takes every write
	_, _ = w.Write(payload)
	_ = w.Close()
	sealed := binary.AppendUvarint([]byte{envelope}, uint64(body.Len()))
	sealed = binary.LittleEndian.AppendUint32(sealed, crc32.ChecksumIEEE(body.Bytes()))
	return append(sealed, body.Bytes()...)
}

// Open reads an envelope, and ignores whatever follows it.
func Open(sealed []byte) (Link, error) {
	body, err := checked(sealed)
	if err != nil {
		return Link{}, err
	}
	kind, f, known := formatOf(body[0])
	version, numerics := body[1], body[2]
	if !known || version > f.version || numerics > max(f.numerics, ir.NumericsVersion) {
		return Link{}, fmt.Errorf("%w: open it in an up-to-date Rollscope", ErrNewer)
	}
	payload, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(body[3:])), int64(f.limit)+1))
	if err != nil || version == 0 {
		return Link{}, fmt.Errorf("%w: its content cannot be read", ErrDamaged)
	}
	if len(payload) > f.limit {
		return Link{}, fmt.Errorf("the link expands past the limit of %s for this kind (%s)", size(f.limit), kind)
	}
	opened := Link{Kind: kind, Version: int(version), Payload: payload}
	if numerics < f.numerics {
		opened.Notice = fmt.Sprintf("An older Rollscope made this link (arithmetic %d, now %d), so its seeds may give other results here.",
			numerics, f.numerics)
	}
	return opened, nil
}

// checked returns the part of an envelope that its length and its checksum cover.
func checked(sealed []byte) ([]byte, error) {
	const advice = "Copy the whole of it, or ask for it again"
	if len(sealed) == 0 {
		return nil, fmt.Errorf("%w. %s", ErrCut, advice)
	}
	switch first := sealed[0]; {
	case first > envelope && first <= lastEnvelope:
		return nil, fmt.Errorf("%w: open it in an up-to-date Rollscope", ErrNewer)
	case first != envelope:
		return nil, fmt.Errorf("%w, or is not one of Rollscope's. %s", ErrDamaged, advice)
	}
	length, n := binary.Uvarint(sealed[1:])
	if n < 0 {
		return nil, fmt.Errorf("%w. %s", ErrDamaged, advice)
	}
	rest := sealed[1+n:]
	if n == 0 || len(rest) < 4 {
		return nil, fmt.Errorf("%w. %s", ErrCut, advice)
	}
	sum, body := binary.LittleEndian.Uint32(rest), rest[4:]
	if uint64(len(body)) < length {
		return nil, fmt.Errorf("%w: only %d%% of it arrived. %s", ErrCut, 100*uint64(len(body))/length, advice)
	}
	body = body[:length]
	if length < 3 || crc32.ChecksumIEEE(body) != sum {
		return nil, fmt.Errorf("%w: its checksum does not match. %s", ErrDamaged, advice)
	}
	return body, nil
}

// lastEnvelope bounds the first byte of future layouts, so that most other text is not taken for one.
const lastEnvelope = 15

func size(n int) string {
	if n < 1e6 {
		return fmt.Sprintf("%d kB", (n+999)/1e3)
	}
	return fmt.Sprintf("%d MB", (n+999_999)/1e6)
}
