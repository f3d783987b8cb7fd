// Package unlinked stands for the environments that the browser's core leaves to the module of wasm/full.
package unlinked

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
)

// Host adds those environments to another's list, and has none of them. Each attempt to find one calls Needed, so that it can pass
// the work on, and then fails.
type Host struct {
	envs.Host
	Needed func()
}

// IDs implements envs.Host.
func (h Host) IDs() []string { return append(ids(), h.Host.IDs()...) }

func ids() []string {
	ids := []string{"Pusher-v5"}
	for _, name := range []string{
		"Ant", "HalfCheetah", "Hopper", "Humanoid", "HumanoidStandup", "InvertedDoublePendulum", "InvertedPendulum", "Reacher", "Swimmer", "Walker2d",
	} {
		ids = append(ids, name+"-v4", name+"-v5")
	}
	return ids
}

// Check implements envs.Host.
func (h Host) Check(id string) error {
	if !slices.Contains(ids(), id) {
		return h.Host.Check(id)
	}
	h.Needed()
	return fmt.Errorf("the code of %s was not loaded in time: try again", id)
}
