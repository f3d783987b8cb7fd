// Package unlinked stands for the environments that the browser's core leaves to the module of wasm/full.
package unlinked

import (
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// Host is an envs.Host that lists those environments and has none. Each attempt to find one calls it, so that it can pass the work
// on, and then fails.
type Host func()

// IDs implements envs.Host.
func (Host) IDs() []string {
	ids := []string{"Pusher-v5"}
	for _, name := range []string{
		"Ant", "HalfCheetah", "Hopper", "Humanoid", "HumanoidStandup", "InvertedDoublePendulum", "InvertedPendulum", "Reacher", "Swimmer", "Walker2d",
	} {
		ids = append(ids, name+"-v4", name+"-v5")
	}
	return ids
}

// Check implements envs.Host.
func (needed Host) Check(id string) error {
	if !slices.Contains(needed.IDs(), id) {
		return envs.ErrUnknown
	}
	needed()
	return fmt.Errorf("the code of %s was not loaded in time: try again", id)
}

// Describe implements envs.Host.
func (h Host) Describe(d policy.Definition) (envs.Description, error) {
	return envs.Description{}, h.Check(d.ID)
}

// Open implements envs.Host.
func (h Host) Open(d policy.Definition, _ envs.Use) (envs.Copies, error) { return nil, h.Check(d.ID) }
