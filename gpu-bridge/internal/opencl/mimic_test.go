// This test has one goroutine, and the race detector would make the reference take many minutes.

//go:build !race

package opencl

import (
	"testing"

	"github.com/rollscope/rollscope/gpu-bridge/internal/gputest"
)

// The short unroll of the check is divided here, as a preset's is on any GPU.
func TestHumanoidChecks(t *testing.T) {
	runChecks(t, gputest.Hurried{Device: pocl(t), Burst: 50_000}, `humanoid|training cvae-mimic`)
}

func TestMuJoCoChecks(t *testing.T) { runChecks(t, pocl(t), `Hopper-v5`) }
