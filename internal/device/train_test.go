package device

import (
	"runtime"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/train"
	gpu "github.com/rollscope/rollscope/gpu-bridge"
)

func TestAutoTrainsOnAGPUOnlyARunThatIsWideAndLong(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	install(t, []gpu.Device{(&fake{name: "T4", lanes: 256}).device()}, nil)
	for assignments, want := range map[string]bool{
		"env.num_envs=4096 env.max_frame=1e8": true, "env.num_envs=64 env.max_frame=1e8": false, "env.num_envs=4096 env.max_frame=1e6": false,
	} {
		spec, err := train.Preset("ppo-halfcheetah")
		for assignment := range strings.FieldsSeq(assignments) {
			if err == nil {
				err = spec.Set(assignment)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		run, err := train.NewRun(spec, train.Options{})
		if err != nil {
			t.Fatal(err)
		}
		backend, err := OpenForTraining(Auto, 1, run.Workload())
		if err != nil || (backend.Info().Device == "T4") != want {
			t.Errorf("%s: got %v, %v", assignments, backend, err)
		}
	}
}
