package train

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/format/safetensors"
)

// The files are sessions of testdata/pinned.json at frame 120, when each has experience that it has not trained on.
func TestStatesOfEachVersionOpenWhole(t *testing.T) {
	pinned := must(os.ReadFile("testdata/pinned.json"))
	for file, name := range map[string]string{
		"states1/ppo": "ppo", "states1/a2c": "a2c, gae", "states1/dqn": "double dqn, per", "states2/ppo": "ppo",
	} {
		state, s := must(os.ReadFile("testdata/"+file+".state")), must(NewSession(fastest(), must(ParseSpec(pinned, name)), 0))
		must(0, s.Restore(state))
		again := must(s.Save())
		before, after := must(safetensors.Decode(state)), must(safetensors.Decode(again))
		for key, value := range after.Metadata {
			if before.Metadata[key] != value && key != "version" && key != "numerics" {
				t.Errorf("%s: %s was %q and is %q", file, key, before.Metadata[key], value)
			}
		}
		for key, tensor := range after.Tensors {
			want := before.Tensors[key].Words
			if memory, ok := strings.CutSuffix(key, "memory/rows"); ok && file == "states1/ppo" { // 4 steps of 2 copies
				track := func(lane int) []uint32 { return before.Tensors[fmt.Sprint(memory, "memory/track", lane)].Words }
				for step, width := 0, len(track(0))/4; step < 4; step++ {
					want = slices.Concat(want, track(0)[step*width:][:width], track(1)[step*width:][:width])
				}
			}
			if strings.HasSuffix(key, "/squares") || strings.HasSuffix(key, "/mean") && tensor.Type == safetensors.U32 { // now float32
				if !floats.EqualApprox(doubles(again, key), doubles(state, key), 1e-7) {
					t.Errorf("%s: %s was %v and is %v", file, key, doubles(state, key), doubles(again, key))
				}
			} else if !slices.Equal(tensor.Words, want) {
				t.Errorf("%s: %s has changed", file, key)
			}
		}
		if updates := s.bodies[0].Report().Updates; finish(s).bodies[0].Report().Updates <= updates {
			t.Errorf("%s does not go on", file)
		}
		must(0, s.Close())
	}
}

func doubles(file []byte, name string) (values []float64) {
	must(0, archive.Load(file, func(ar archive.Archive) { ar.Doubles(name, &values, archive.Rows(1)) }))
	return values
}
