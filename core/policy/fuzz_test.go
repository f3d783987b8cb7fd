package policy

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"testing"

	"github.com/rollscope/rollscope/internal/fuzztest"
)

// FuzzPolicies puts the length before a header. The seeds have no checksum, which a file may lack.
func FuzzPolicies(f *testing.F) {
	for _, name := range []string{"version1.safetensors", "version1_task.bin"} {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		files := [][]byte{file}
		if assets, err := DecodeAssets(file); err == nil {
			p := sample()
			p.Env, p.Task, p.Encoder = "Mimic-v0", assets.Task, &Encoder{Layers: p.Layers}
			files = append(files, p.Encode())
		}
		for _, file := range files {
			end := 8 + binary.LittleEndian.Uint64(file)
			f.Add(bytes.Replace(file[8:end], []byte("sha256"), []byte("note"), 1), file[end:])
		}
	}
	f.Fuzz(func(t *testing.T, header, data []byte) {
		file := slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
		fuzztest.Bounded(t, 4e6, func() {
			_, _ = Decode(data)
			if assets, err := DecodeAssets(file); err == nil {
				if _, err := DecodeAssets(assets.Encode()); err != nil {
					t.Fatalf("a task that was read cannot be saved: %v", err)
				}
			}
			if p, err := Decode(file); err == nil {
				if _, err := Decode(p.Encode()); err != nil {
					t.Fatalf("a policy that was read cannot be saved: %v", err)
				}
			}
		}, file)
	})
}
