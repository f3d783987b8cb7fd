// This test has one goroutine, and the race detector would make the reference take many minutes.

//go:build !race

package opencl

import "testing"

func TestHumanoidChecks(t *testing.T) { runChecks(t, `humanoid|training cvae-mimic`) }

func TestMuJoCoChecks(t *testing.T) { runChecks(t, `Hopper-v5`) }
