package exchange

import (
	"bytes"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/internal/fuzztest"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func TestAZippedRunIsAFolder(t *testing.T) {
	own := imported("dqn").Policy.Encode()
	folder := fstest.MapFS{
		"a/run.zip":    {Data: fuzztest.Zip(map[string][]byte{"run/model/s0/params.safetensors": own, "run/._params.safetensors": {}, "../up.onnx": {}, "run/log.csv": {}})},
		"logs.zip":     {Data: fuzztest.Zip(map[string][]byte{"log.csv": {}})},
		"pipe.onnx":    {Mode: fs.ModeNamedPipe},
		"z.zip/m.onnx": {Data: own},
	}
	found := must(Find(folder, "."))
	if want := []File{{"a/run.zip/run/model/s0/params.safetensors", int64(len(own))}, {"z.zip/m.onnx", int64(len(own))}}; !reflect.DeepEqual(found, want) {
		t.Fatalf("found %v", found)
	}
	for _, file := range found {
		if im, err := Load(Source{Folder: folder, Name: file.Name}); err != nil || !bytes.Equal(im.Policy.Encode(), own) {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
}

func TestWeightsBesideAnONNXModel(t *testing.T) {
	dir := sharedtest.Path(t, "libraries/onnx-weights-beside")
	model, weights := must(os.ReadFile(dir+"/policy.onnx")), must(os.ReadFile(dir+"/policy.onnx.data"))
	read := func(model []byte, name string, weights []byte) (*Imported, error) {
		return Read(Source{File: model, Name: "a/m.onnx", Folder: fstest.MapFS{name: {Data: weights}}, Options: Options{Env: "CartPole-v1"}})
	}
	layers := must(read(model, "a/policy.onnx.data", weights)).Policy.Layers
	if got, want := slices.Concat(layers[1].Weights, layers[1].Bias), floats(weights[40:], 4); !reflect.DeepEqual(got, want) {
		t.Errorf("the last layer is %v, want %v", got, want)
	}
	outside := bytes.ReplaceAll(model, []byte("policy.onnx.data"), []byte("../icy.onnx.data"))
	for _, c := range []struct {
		model   []byte
		name    string
		weights []byte
		want    string
	}{
		{model, "policy.onnx.data", weights, "must come with it"},
		{model, "a/policy.onnx.data", weights[:60], "cut short"},
		{outside, "icy.onnx.data", weights, "outside its own folder"},
	} {
		if _, err := read(c.model, c.name, c.weights); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
