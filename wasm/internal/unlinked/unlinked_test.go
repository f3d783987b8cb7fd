package unlinked

import (
	"slices"
	"testing"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks"
)

func TestTheListIsThatOfTheTasks(t *testing.T) {
	listed := slices.Sorted(slices.Values(append(ids(), env.IDs()...)))
	if !slices.Equal(listed, envs.IDs()) {
		t.Errorf("with the plain environments the list is %v, but the registry holds %v", listed, envs.IDs())
	}
}
