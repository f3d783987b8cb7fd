package protocol

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/core/share"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

func readSample(f *testing.F, name string) []byte {
	file, err := os.ReadFile("../" + name)
	if err != nil {
		f.Fatal(err)
	}
	return file
}

func headerOf(requestType, body string, data []byte) string {
	return fmt.Sprintf(`{"v":1,"id":1,"type":%q,"size":%d,"body":%s}`, requestType, len(data), body)
}

func framed(header string, data ...byte) []byte {
	return append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(header))), header...), data...)
}

// deliver gives frames to a Conn, and waits for its work to end. It fails on an answer that tells of a panic or cannot be written.
func deliver(t *testing.T, host Host, frames ...[]byte) {
	var in frame.Assembler
	conn := NewConn(host, func(sent []byte) error {
		m, refusal := in.Add(sent)
		if refusal != nil {
			t.Errorf("the Conn sent a bad frame: %v", refusal.Err)
		} else if m != nil && m.Type == typeError && (bytes.Contains(m.Body, []byte("met a fault in")) || bytes.Contains(m.Body, []byte("cannot be written"))) {
			t.Errorf("%s", m.Body)
		}
		return nil
	})
	for _, frame := range frames {
		conn.Receive(frame)
	}
	conn.running.Wait()
}

// FuzzMessages sends a frame of a header and data, and then one of raw bytes. The host has no back end, so no request runs for long.
func FuzzMessages(f *testing.F) {
	policy := readSample(f, "policy/testdata/version1.safetensors")
	drop := fstest.MapFS{
		"ppo_1.csv": {Data: []byte("step,return\n1,2\n2,3\n")}, "ppo_2.csv": {Data: []byte("step,return\n1,3\n2,5\n")},
		"a.safetensors": {Data: policy}, "hopper.json": {Data: readSample(f, "sim/character/testdata/hopper.json")},
	}
	spec, err := train.Preset("ppo-cartpole")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []struct {
		kind, body string
		data       []byte
	}{
		{"ping", `{}`, nil}, {"cancel", `{}`, nil}, {"qr", `{"text":"a"}`, nil}, {"seal", `{"kind":"view","text":true}`, []byte("{}")},
		{"analyze", `{"source":"a","options":{"reps":100},"curves":{}}`, []byte("task,low,high\n,0,1\n")},
		{"draw", `{"source":"a","view":{"reps":100},"pixels":50,"sections":["curves"]}`, nil},
		{"pack", `{"source":"a","view":{"reps":100},"points":2}`, nil}, {"runs", `{"view":{"filter":"1"}}`, nil}, {"view", `{}`, []byte(`{"version":1}`)},
		{"plan", `{"seed":1,"set":["env.max_frame=10"]}`, spec.JSON()}, {"specs", `{}`, []byte("a: {agent: {}}")},
		{"inspect", `{}`, policy}, {"convert", `{"to":"onnx"}`, policy}, {"import", `{"path":"a.safetensors"}`, nil}, {"policies", `{}`, nil},
		{"motions", `{"character":"hopper.json","motions":[]}`, nil}, {"archive", `{"folder":"a"}`, nil},
		{"motion_file", `{"episode":true,"bvh":true}`, policy},
		{"learning_curve", `{"env":"CartPole-v1","eval_at":1,"checkpoints":[{}]}`, nil},
		{"pack_outcome", `{"kind":"replay","content":{"policy":"/a/b","episode":1}}`, policy},
		{"pack_outcome", `{"kind":"verdict","content":{"board":{"rows":[{}]}},"room":9}`, nil},
	} {
		f.Add(headerOf(seed.kind, seed.body, seed.data), seed.data, []byte{})
	}
	f.Add(`{"v":1,"id":1,"type":"view","size":2}`, []byte("{"), framed(`{"v":1,"id":1,"type":"chunk"}`, '}'))
	host := Host{Source: func(string) (fs.FS, error) { return drop, nil }}
	f.Fuzz(func(t *testing.T, head string, data, next []byte) {
		fuzztest.Bounded(t, 256e6, func() { deliver(t, host, framed(head, data...), next) }, []byte(head), data, next)
	})
}

// FuzzLinks tries bytes as the text of a link, as an envelope, as the body of one with the right checksum, and as a shared outcome.
func FuzzLinks(f *testing.F) {
	kinds := []share.Kind{share.Evaluation, share.Verdict, share.Replay}
	for _, kind := range kinds {
		text := readSample(f, "share/outcome/testdata/"+string(kind)+"1.txt")
		opened, err := share.Decode(string(text))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
		f.Add([]byte(strings.Replace(string(opened.Payload), "sha256", "a_note", 1)))
	}
	f.Add([]byte("\x01\x01\x00\x01\x02\x00\xfd\xff{}")) // a view, in a stored block
	f.Fuzz(func(t *testing.T, data []byte) {
		fuzztest.Bounded(t, 32e6, func() {
			_, _ = share.Decode(string(data))
			_, _ = share.Open(data)
			head := binary.LittleEndian.AppendUint32(binary.AppendUvarint([]byte{1}, uint64(len(data))), crc32.ChecksumIEEE(data))
			_, _ = share.Open(slices.Concat(head, data))
			for _, kind := range kinds {
				deliver(t, Host{}, framed(headerOf("open_outcome", `{"kind":"`+string(kind)+`"}`, data), data...))
			}
		}, data)
	})
}
