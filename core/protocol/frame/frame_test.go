package frame

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func frame(header string, data ...byte) []byte {
	return append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header...), data...)
}

func framesOf(t rapid.TB, m Message) (frames [][]byte) {
	collect := Sender{Send: func(f []byte) error { frames = append(frames, f); return nil }}
	if err := collect.Write(m); err != nil {
		t.Fatal(err)
	}
	return frames
}

// The sample is spelt out, so that a change of the format cannot pass unnoticed.
func TestVersion1Sample(t *testing.T) {
	const sample = "\x3f\x00\x00\x00" + `{"v":1,"id":7,"type":"evaluate","size":3,"body":{"episodes":5}}` + "\x01\x02\x03"
	m, err := new(Assembler).Add([]byte(sample))
	if err != nil || m.ID != 7 || m.Type != "evaluate" || string(m.Body) != `{"episodes":5}` || !bytes.Equal(m.Data, []byte{1, 2, 3}) {
		t.Fatalf("read %+v, %v", m, err)
	}
	if frames := framesOf(t, *m); len(frames) != 1 || string(frames[0]) != sample {
		t.Errorf("wrote %q", frames)
	}
}

func TestDataOfAnySizeSurvivesChunking(t *testing.T) {
	pattern := make([]byte, 2*MaxSize+100)
	for i := range pattern {
		pattern[i] = byte(i % 251)
	}
	var a Assembler
	rapid.Check(t, func(t *rapid.T) {
		size := max(0, rapid.IntRange(0, 2).Draw(t, "frames")*MaxSize+rapid.IntRange(-150, 100).Draw(t, "beyond"))
		sent := Message{ID: rapid.Uint32().Draw(t, "id"), Type: "evaluate", Body: []byte(`{}`), Data: pattern[:size]}
		var got *Message
		for _, f := range framesOf(t, sent) {
			if len(f) > MaxSize || got != nil {
				t.Fatalf("a frame of %d bytes, after the end: %v", len(f), got != nil)
			}
			var err *Refusal
			if got, err = a.Add(f); err != nil {
				t.Fatal(err)
			}
		}
		if got == nil || got.ID != sent.ID || got.Type != sent.Type || !bytes.Equal(got.Data, sent.Data) {
			t.Fatal("the message changed")
		}
	})
}

func TestBadFramesEndOnlyTheirOwnRequest(t *testing.T) {
	for name, c := range map[string]struct {
		frames [][]byte
		id     uint32
		want   string
	}{
		"empty":         {[][]byte{nil}, 0, "length of its header"},
		"plain JSON":    {[][]byte{[]byte(`{"type":"ping"}`)}, 0, "length of its header"},
		"not JSON":      {[][]byte{frame(`ping`)}, 0, "header cannot be read"},
		"other version": {[][]byte{frame(`{"v":2,"id":4,"type":"ping"}`)}, 4, "version 2 met version 1"},
		"negative size": {[][]byte{frame(`{"v":1,"id":4,"type":"ping","size":-1}`)}, 4, "size -1"},
		"surplus":       {[][]byte{frame(`{"v":1,"id":4,"type":"ping","size":1}`, 1, 2, 3)}, 4, "2 bytes more"},
		"stray chunk":   {[][]byte{frame(`{"v":1,"id":4,"type":"chunk"}`, 1)}, 4, "no message to continue"},
		"too large": {[][]byte{
			frame(`{"v":1,"id":4,"type":"evaluate","size":900000000}`, 1),
			frame(`{"v":1,"id":4,"type":"chunk"}`, 2),
		}, 4, "900 MB, past the limit of 210 MB"},
		"interleaved": {[][]byte{
			frame(`{"v":1,"id":4,"type":"evaluate","size":2}`, 1),
			frame(`{"v":1,"id":5,"type":"ping"}`),
			frame(`{"v":1,"id":4,"type":"chunk"}`, 2),
		}, 5, "between the chunks of message 4"},
	} {
		t.Run(name, func(t *testing.T) {
			var a Assembler
			var refusals []*Refusal
			for _, f := range c.frames {
				m, err := a.Add(f)
				if m != nil {
					t.Fatalf("accepted %+v", m)
				}
				if err != nil {
					refusals = append(refusals, err)
				}
			}
			if len(refusals) != 1 || refusals[0].ID != c.id || !strings.Contains(refusals[0].Err.Error(), c.want) {
				t.Fatalf("refusals %v, want one of request %d with %q", refusals, c.id, c.want)
			}
			if m, err := a.Add(frame(`{"v":1,"id":9,"type":"ping"}`)); err != nil || m.ID != 9 {
				t.Errorf("the next message gave %+v, %v", m, err)
			}
		})
	}
}
