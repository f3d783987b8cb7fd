package exchange

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

// importAndSave requires that whatever is imported can be read again from our own file.
func importAndSave(t *testing.T, source Source) {
	recognise(bytes.NewReader(source.File), int64(len(source.File)))
	if read, err := Read(source); err == nil {
		if _, err := policy.Decode(read.Policy.Encode()); err != nil {
			t.Fatalf("the imported policy cannot be read back: %v", err)
		}
	}
}

var fuzzedModels = []string{"ppo", "a2c", "dqn", "sde", "td3"}

func withStatistics(model string) fstest.MapFS {
	if model != "ppo" {
		return fstest.MapFS{}
	}
	return fstest.MapFS{"vecnormalize.pkl": {Data: sample("ppo_vecnormalize.pkl")}}
}

func FuzzONNX(f *testing.F) {
	for _, name := range fuzzedModels {
		policy := imported(name).Policy
		f.Add(must(ONNX(policy)))
		for activation := range operators {
			if policy.Activation = activation; name == "dqn" {
				f.Add(must(ONNX(policy)))
			}
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		fuzztest.Bounded(t, 16e6, func() { importAndSave(t, Source{File: file}) }, file)
	})
}

// FuzzStableBaselines3 puts a description, a pickle of tensors and one of statistics around the weights of a sample.
func FuzzStableBaselines3(f *testing.F) {
	var storages []map[string][]byte
	for i, name := range fuzzedModels {
		open := func(file []byte) *zip.Reader { return must(zip.NewReader(bytes.NewReader(file), int64(len(file)))) }
		outer := open(sample(name + ".zip"))
		inner := open(must(fs.ReadFile(outer, weightsEntry)))
		numbers := map[string][]byte{}
		for _, member := range inner.File {
			if path.Base(path.Dir(member.Name)) == "data" {
				numbers["archive/data/"+path.Base(member.Name)] = must(fs.ReadFile(inner, member.Name))
			}
		}
		storages = append(storages, numbers)
		model, _, _ := openSB3(sample(name + ".zip"))
		for _, part := range []fields{model.Class, model.Options, model.Observations, model.Actions} {
			delete(part, ":serialized:")
		}
		statistics, _ := withStatistics(name).ReadFile("vecnormalize.pkl")
		f.Add(uint8(i), must(json.Marshal(model)), must(readEntry(inner, "data.pkl", maxDescription)), statistics)
	}
	f.Add(uint8(len(storages)), sample("dqn.zip"), []byte{}, []byte{})
	f.Fuzz(func(t *testing.T, which uint8, description, tensors, statistics []byte) {
		source := Source{File: description, Name: "model.zip"} // one time in six the archive itself is fuzzed
		if i := int(which) % (len(storages) + 1); i < len(storages) {
			source.Env = sampleEnvs[fuzzedModels[i]]
			weights := maps.Clone(storages[i])
			weights["archive/data.pkl"] = tensors
			source.File = fuzztest.Zip(map[string][]byte{"data": description, weightsEntry: fuzztest.Zip(weights)})
		}
		if len(statistics) > 0 {
			source.Folder = fstest.MapFS{"vecnormalize.pkl": {Data: statistics}}
		}
		fuzztest.Bounded(t, 16e6, func() { importAndSave(t, source) }, description, tensors, statistics)
	})
}
