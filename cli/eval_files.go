package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// retarget gives a policy that mimics the character and the motions of the flags, in place of its own. They are read once for all
// policies of one character.
func (ev *evaluation) retarget(p *policy.Policy) error {
	if !ev.given() {
		return nil
	}
	own, err := mimic.TaskOf(p)
	if err != nil {
		return err
	}
	key := string(own.Character.JSON())
	task, known := ev.tasks[key]
	if !known {
		if task.Character, task.Clips, err = ev.loadMotions(ev.console, own.Character); err != nil {
			return err
		}
		ev.tasks[key] = task
	}
	if task.Clips == nil {
		if theirs, given := own.Character, task.Character; len(theirs.Bodies) != len(given.Bodies) {
			return fmt.Errorf("it moves %s, which has %d bodies, and %s has %d", theirs.Name, len(theirs.Bodies), given.Name, len(given.Bodies))
		}
		task.Clips, task.WindowGap = own.Clips, own.WindowGap
	}
	p.Task = &task
	return nil
}

var recording = outputKind{"a recording from eval", npy.Recording.IsOn}

// checkOutputs refuses, before any episode is played, what could not be saved after the last.
func (e *evalCommand) checkOutputs(policies []string) error {
	if len(policies) > 1 && e.States+e.Latents != "" {
		return wrongCall{fmt.Errorf("--states and --latents take one policy, not %d", len(policies))}
	}
	taken := map[string]bool{}
	for _, path := range []string{e.Out, e.States, e.Latents, e.Video} {
		if path != "" && taken[resolve(path)] {
			return wrongCall{fmt.Errorf("%s is named for two outputs", path)}
		}
		taken[resolve(path)] = true
	}
	inputs := slices.Concat(policies, e.Motion, []string{e.Mask})
	return cmp.Or(
		checkOutput("--out", e.Out, resultsTable, inputs...),
		checkArrayOutput("--states", e.States, recording, inputs...),
		checkOutput("--video", e.Video, videoFile, inputs...),
		checkArrayOutput("--latents", e.Latents, recording, inputs...),
	)
}

// saveRecording writes the states and the latents that were asked for.
func (e *evalCommand) saveRecording(result *rollout.Result) (err error) {
	for path, array := range map[*string]*rollout.Array{&e.States: result.States, &e.Latents: result.Latents} {
		switch {
		case *path == "":
		case array == nil:
			err = errors.Join(err, fmt.Errorf("%s was not written: only a policy with an encoder has latents", *path))
		default:
			err = errors.Join(err, saveFile(*path, npy.Recording.Encode(array.Shape, array.Values)))
		}
	}
	return err
}
