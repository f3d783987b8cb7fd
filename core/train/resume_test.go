package train

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

func loaded(dirs ...string) *memory {
	store := newMemory()
	for _, dir := range dirs {
		for _, entry := range must(os.ReadDir(dir)) {
			if !entry.IsDir() {
				store.MapFS[entry.Name()] = &fstest.MapFile{Data: must(os.ReadFile(dir + "/" + entry.Name()))}
			}
		}
	}
	return store
}

// testdata/version2 has what differs from testdata/version1, which is the manifest.
func TestAnEditedSpecIsRefusedInEachVersion(t *testing.T) {
	for _, dirs := range [][]string{{"testdata/version1"}, {"testdata/version1", "testdata/version2"}} {
		for _, name := range []string{"sac_pendulum_spec.json", "sac_pendulum_t0_spec.json"} {
			store := loaded(dirs...)
			var tree map[string]any
			must(0, json.Unmarshal(store.MapFS[name].Data, &tree))
			store.MapFS[name].Data = must(json.Marshal(tree))
			if run, err := OpenRun(store); err != nil || strings.Contains(strings.Join(run.Notices(), ""), "edited") {
				t.Errorf("%v: %s in another layout gave %v", dirs, name, err)
			}
			store.MapFS[name].Data = []byte(strings.Replace(string(store.MapFS[name].Data), `"gamma":0.9`, `"gamma":0.5`, 1))
			if _, err := OpenRun(store); err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "was edited") {
				t.Errorf("%v: an edited %s gave %v", dirs, name, err)
			}
		}
	}
}

func TestAnEditedLengthIsNamed(t *testing.T) {
	store := create(small("ppo-cartpole"), Options{})
	file := store.MapFS["ppo_cartpole_t0_spec.json"]
	file.Data = []byte(strings.Replace(string(file.Data), `"max_frame": 240`, `"max_frame": 480`, 1))
	if notices := must(OpenRun(store)).Notices(); len(notices) != 1 || !strings.Contains(notices[0], "now end at frame 480, not 240") {
		t.Errorf("got %q", notices)
	}
}

func TestResultsWithoutAStateAreNotTrainedOver(t *testing.T) {
	for _, variant := range []*Spec{small("ppo-cartpole"), variants()["space"]} {
		whole := trained(t, variant, Options{})
		for lost, refused := range map[string]bool{"": false, ".state": true, ".state .csv": true, ".state .safetensors": true, ".state .csv .safetensors": false} {
			folder := maps.Clone(whole.MapFS)
			for suffix := range strings.FieldsSeq(lost) {
				maps.DeleteFunc(folder, func(name string, _ *fstest.MapFile) bool { return strings.HasSuffix(name, suffix) })
			}
			if err := must(OpenRun(folder)).CheckResumable(folder); (err != nil) != refused {
				t.Errorf("%s without %q: %v", variant.Name(), lost, err)
			}
		}
	}
}
