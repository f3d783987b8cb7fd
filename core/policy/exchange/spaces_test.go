package exchange

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/policy"
)

func TestObservationsThatAreNotOnlyFlattenedAreRefused(t *testing.T) {
	for space, want := range map[string]string{
		`"<class 'gymnasium.spaces.box.Box'>", "dtype": "uint8", "_shape": [3, 8, 8]`:   "images",
		`"<class 'gymnasium.spaces.box.Box'>", "dtype": "uint8", "_shape": [128]`:       "",
		`"<class 'gymnasium.spaces.box.Box'>", "dtype": "float32", "_shape": [3, 8, 8]`: "",
		`"<class 'gymnasium.spaces.discrete.Discrete'>"`:                                "",
		`"<class 'gymnasium.spaces.dict.Dict'>"`:                                        "",
		`"<class 'gymnasium.spaces.text.Text'>"`:                                        "is a Text",
	} {
		var m sb3Model
		if err := json.Unmarshal([]byte(`{"action_space": {":type:": "Box"}, "observation_space": {":type:": `+space+`}}`), &m); err != nil {
			t.Fatal(err)
		}
		if err := m.unsupported(&stateDict{}, &policy.Policy{}); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", space, err)
		}
	}
}
