package train

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/mimic"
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
	s.task = &policy.Task{Character: c, Clips: clips}
	// The saved spec must not name a shipped clip that was not used. A spec with no env to set is named by Check.
	var names []any
	for _, clip := range clips[:min(len(clips), 100)] {
		names = append(names, "file "+clip.Name)
	}
	if names != nil {
		_, _ = spec.Set(s.tree, "env.motions", names)
	}
}

// findTask is what a plan that mimics trains on, and nil for any other.
func (s *Spec) findTask(plan *spec.Plan) (*policy.Task, error) {
	if plan.Mimic == nil && s.task != nil {
		return nil, fmt.Errorf("motions are for a spec in %s, such as apg-mimic", policy.MimicEnv)
	}
	if plan.Mimic == nil {
		return nil, nil
	}
	task := policy.Task{Character: character.Humanoid()}
	if s.task != nil {
		task = *s.task
	}
	given := len(task.Clips) > 0
	for i := 0; !given && i < len(plan.Mimic.Motions); i++ {
		policy, err := Shipped(plan.Mimic.Motions[i])
		if err != nil {
			return nil, fmt.Errorf("env.motions: %w", err)
		}
		task.Clips = append(task.Clips, policy.Task.Clips...)
	}
	switch task.WindowGap = plan.Mimic.WindowGap; {
	case len(task.Clips) == 0:
		return nil, errors.New("there is no motion to follow: give one (--motion), or name shipped ones in env.motions")
	case len(task.Clips) > 1 && plan.Mimic.Settings.Latents == 0:
		return nil, errors.New("a policy with no encoder cannot tell several motions apart: use cvae-mimic, or set agent.algorithm.latent_size")
	}
	if err := task.Check(); err != nil {
		return nil, err
	}
	length := max(plan.Mimic.Settings.Horizon, cmp.Or(plan.Bodies[0].World.MaxSteps, mimic.DefaultLength(&task)))
	return &task, mimic.CheckLength(&task, length)
}

// windows is how many episodes make an evaluation of a task, given how many the spec allows for each clip.
// Greedy episodes differ only by their clip and their first frame, which goes no further than the shortest clip.
func windows(task *policy.Task, most int64) int64 {
	for _, c := range task.Clips {
		if task.WindowGap == 0 {
			most = 1
		} else {
			most = min(most, int64((mimic.Period(c)+task.WindowGap-1)/task.WindowGap))
		}
	}
	return most * int64(len(task.Clips))
}
