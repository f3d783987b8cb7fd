package train

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train/spec"
)

// ShippedNames lists the trained policies that come with Rollscope. Each carries a clip of the same name.
func ShippedNames() []string { return []string{"backflip", "walk"} }

// Shipped returns one of the policies that ShippedNames lists.
func Shipped(name string) (*policy.Policy, error) {
	if !slices.Contains(ShippedNames(), name) {
		return nil, fmt.Errorf("no motion or policy named %q comes with Rollscope; there are %s", name, strings.Join(ShippedNames(), ", "))
	}
	file, err := readShipped("shipped/" + name + policy.Extension)
	if err != nil {
		return nil, fmt.Errorf("the shipped %s did not load: %w", name, err)
	}
	return policy.Decode(file)
}

// SetMotions gives a spec that mimics its character and clips, in place of the humanoid and the shipped clips that it names.
func (s *Spec) SetMotions(c *character.Character, clips []*motion.Clip) {
	s.assets.Task = &policy.Task{Character: c, Clips: clips}
	// The saved spec must not name a shipped clip that was not used. A spec with no env to set is named by Check.
	var names []any
	for _, clip := range clips[:min(len(clips), 100)] {
		names = append(names, "file "+clip.Name)
	}
	if names != nil {
		_, _ = spec.Set(s.tree, "env.motions", names)
	}
}
