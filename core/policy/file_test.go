package policy

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/format/safetensors"
)

func sample() *Policy {
	return &Policy{
		Env: "Pendulum-v1", Activation: "relu", OutputActivation: "tanh", Head: TanhNormal, Rescale: true,
		Normaliser: &Normaliser{Mean: []float32{0.1, 0.2, 0.3}, Std: []float32{1, 2, 3}, Clip: 10},
		Layers: []Layer{
			{In: 3, Out: 1, Weights: []float32{1, -2, 0.5}, Bias: []float32{0.25}},
			{In: 1, Out: 2, Weights: []float32{3, 4}, Bias: []float32{-1, 1e-40}},
		},
		Score: -151.625, Iteration: 7, Frames: 12_345_678_901, Numerics: 1,
	}
}

func TestVersion1Opens(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.safetensors")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Decode(file); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, %v", got, err)
	}
	if !bytes.Equal(sample().Encode(), file) {
		t.Error("the format has changed: give it a new version and a new sample")
	}
}

// A policy written by hand from the format's documentation, with only what it must have.
func TestAnotherProgramsFileOpens(t *testing.T) {
	header := `{"layers.0.weight":{"dtype":"F32","shape":[2,1],"data_offsets":[8,16]},"layers.0.bias":{"dtype":"F32","shape":[2],"data_offsets":[0,8]},` +
		`"__metadata__":{"format":"rollscope-policy","version":"1","env":"Line-v0","head":"argmax"}}`
	file, _ := binary.Append(append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...), binary.LittleEndian, []float32{1, 2, 3, 4})
	got, err := Decode(file)
	if err != nil || !reflect.DeepEqual(got.Layers, []Layer{{1, 2, []float32{3, 4}, []float32{1, 2}}}) || !math.IsNaN(got.Score) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryCutIsNamed(t *testing.T) {
	file := sample().Encode()
	for n := 1; n < len(file); n++ {
		if _, err := Decode(file[:n]); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d of %d: %v", n, len(file), err)
		}
	}
}

func TestDamageNeverGivesAnotherPolicy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := sample().Encode()
		for range rapid.IntRange(1, 3).Draw(t, "flips") {
			file[rapid.IntRange(0, len(file)-1).Draw(t, "at")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		}
		if got, err := Decode(file); err == nil && !reflect.DeepEqual(got, sample()) {
			t.Fatalf("read %+v", got)
		}
	})
}

func TestFaultsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(safetensors.File){
		"no Rollscope policy":                                func(f safetensors.File) { delete(f.Metadata, "format") },
		"format version 3, and this Rollscope reads up to 2": func(f safetensors.File) { f.Metadata["version"] = "3" },
		`score cannot be "high"`:                             func(f safetensors.File) { f.Metadata["score"] = "high" },
		`tensor "layers.1.bias"`:                             func(f safetensors.File) { delete(f.Tensors, "layers.1.bias") },
		`"extra" that is no part`:                            func(f safetensors.File) { f.Tensors["extra"] = f.Tensors["layers.0.bias"] },
		"layer 1 of the policy takes 2": func(f safetensors.File) {
			copy(f.Tensors["layers.1.weight"].Shape, []int{1, 2})
			f.Tensors["layers.1.bias"] = f.Tensors["layers.0.bias"]
		},
		"layer 0 of the policy holds NaN": func(f safetensors.File) { f.Tensors["layers.0.bias"].Words[0] = 0x7fc00000 },
		"positive deviations":             func(f safetensors.File) { f.Tensors["normaliser.std"].Words[1] = 0 },
		`has the type "F16"`:              func(f safetensors.File) { f.Tensors["half"] = safetensors.Tensor{Type: "F16"} },
		"has the shape [4611686018427387904 4]": func(f safetensors.File) {
			f.Tensors["vast"] = safetensors.Tensor{Type: "F32", Shape: []int{1 << 62, 4}}
		},
	} {
		f, _ := safetensors.Decode(sample().Encode())
		spoil(f)
		if _, err := Decode(f.Encode()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for file, want := range map[string]string{"": "empty", "step,return\n1,2\n": "not a safetensors file"} {
		if _, err := Decode([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
