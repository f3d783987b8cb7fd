package train

import (
	"reflect"
	"testing"
)

func TestTrialSettingsAreThoseThatDiffer(t *testing.T) {
	s := must(Preset("reinforce-cartpole"))
	must(0, s.Set(`search={"agent.algorithm.gamma__grid_search": [0.9], "agent.net.hid_layers__grid_search": [[8], [4, 4]]}`))
	want := []map[string]string{{"agent.net.hid_layers": "[8]"}, {"agent.net.hid_layers": "[4,4]"}}
	if got := must(NewRun(s, Options{Search: true})).TrialSettings(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
