package train

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/rollscope/rollscope/internal/fuzztest"
)

// FuzzSpecs takes a spec file and an assignment as far as the plans of a run, and of a search.
func FuzzSpecs(f *testing.F) {
	for _, name := range []string{"ppo-cartpole", "dqn-cartpole", "sac-pendulum", "reinforce-cartpole", "cvae-mimic"} {
		var compact bytes.Buffer
		if err := json.Compact(&compact, must(Preset(name)).JSON()); err != nil {
			f.Fatal(err)
		}
		f.Add(compact.Bytes(), "agent.net.hid_layers=[8,8]")
	}
	f.Add([]byte(`_base: &b {name: Reinforce, gamma: 0.9}
a:
  agent: [{name: Reinforce, algorithm: {<<: *b}, memory: {name: OnPolicyReplay}, net: {type: MLPNet, hid_layers: [4]}}]
  env: [{name: "${env}", max_frame: 100}]
  meta: {max_trial: 2, max_session: 1}
  spec_params: {env: [CartPole-v0]}
  search: {agent: [{algorithm: {gamma__quniform: [0.1, 0.9, 0.1]}, net: {hid_layers__grid_search: [[2], [3]]}}]}
`), "env.0.max_frame=1e3")
	f.Add([]byte("// a note\n{a: {'agent': {name: \"${x}\",}, /* more */ env: {max_t: NaN}}}"), "x=True")
	f.Fuzz(func(t *testing.T, file []byte, assignment string) {
		fuzztest.Bounded(t, 1e9, func() { // for a search of the most trials
			names, _ := SpecNames(file)
			s, err := ParseSpec(file, append(names, "")[0])
			if err != nil {
				return
			}
			_ = s.Set(assignment)
			_, _ = NewRun(s, Options{})
			_, _ = NewRun(s, Options{Search: true})
			s.JSON()
		}, file, []byte(assignment))
	})
}
