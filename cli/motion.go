package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/format/plain"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/internal/device"
)

type motionCommand struct {
	Source        string `arg:"" optional:"" name:"motion" help:"A DeepMimic, .npy, AMASS or BVH file, or a shipped motion (walk, backflip)."`
	Out           string `required:"" placeholder:"FILE" help:"The .npy or .bvh file to write."`
	Policy        string `placeholder:"FILE" help:"Write the episode in which this policy follows the motion, or else its own."`
	EpisodeLength int    `placeholder:"L" help:"The steps of that episode (default: to the clip's end)."`
	Clip          *int   `placeholder:"N" help:"Which clip of several, from 0."`
	retargetFlags
}

// writtenMotions are the files that the command writes, by extension.
var writtenMotions = map[string]outputKind{
	".npy": {"a trajectory from motion", npy.Trajectory.IsOn},
	".bvh": {"a BVH file from motion", motion.IsOwnBVH},
}

func (m *motionCommand) extension() string { return strings.ToLower(filepath.Ext(m.Out)) }

func (m *motionCommand) Validate() error {
	switch _, known := writtenMotions[m.extension()]; {
	case m.Out != "" && !known:
		return errors.New("--out must end in .npy or .bvh")
	case m.Source == "" && m.Policy == "":
		return errors.New("name a motion, or give --policy")
	case m.Source == "" && m.Mask+m.JointMap != "":
		return errors.New("--mask and --joint-map go with a motion")
	case m.EpisodeLength < 0 || m.EpisodeLength >= motion.MaxFrames || m.EpisodeLength > 0 && m.Policy == "":
		return fmt.Errorf("--episode-length goes with --policy, and must be from 1 to %d", motion.MaxFrames-1)
	}
	return nil
}

func (m *motionCommand) Run(ctx context.Context, c console) error {
	if err := checkOutput("--out", m.Out, writtenMotions[m.extension()], m.Source, m.Policy, m.Mask); err != nil {
		return err
	}
	actor, task, err := m.read(c)
	if err != nil {
		return err
	}
	clip, err := m.pick(task.Clips)
	if err != nil {
		return wrongCall{err}
	}
	if actor != nil {
		backend, err := device.Open(device.Auto, 1)
		if err != nil {
			return err
		}
		actor.Task = task
		if clip, err = rollout.Follow(ctx, backend, actor, clip, m.EpisodeLength); err != nil {
			return fmt.Errorf("%s: %w", m.Policy, err)
		}
	}
	file := clip.NPY
	if m.extension() == ".bvh" {
		file = func() []byte { return clip.BVH(task.Character) }
	}
	if err := saveFile(m.Out, file()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(c.out, "Wrote %s: %d frames of %s, %g s apart.\n",
		plain.Visible(m.Out), len(clip.Frames), plain.Visible(task.Character.Name), task.Character.World.Step)
	return err
}

// read gives the policy, if there is one, and the character with its clips.
func (m *motionCommand) read(c console) (actor *policy.Policy, task *policy.Task, err error) {
	flags := motionFlags{retargetFlags: m.retargetFlags}
	if m.Source != "" {
		flags.Motion = []string{m.Source}
	}
	if m.Policy == "" {
		who, clips, err := flags.loadMotions(c, nil)
		return nil, &policy.Task{Character: who, Clips: clips}, err
	}
	read, err := readPolicy(m.Policy, exchange.Options{})
	if err == nil {
		task, err = mimic.TaskOf(read.Policy)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", m.Policy, err)
	}
	who, clips, err := flags.loadMotions(c, task.Character)
	if clips == nil {
		clips = task.Clips
	}
	return read.Policy, &policy.Task{Character: who, Clips: clips}, err
}

func (m *motionCommand) pick(clips []*motion.Clip) (*motion.Clip, error) {
	switch {
	case m.Clip == nil && len(clips) == 1:
		return clips[0], nil
	case m.Clip == nil || *m.Clip < 0 || *m.Clip >= len(clips):
		return nil, fmt.Errorf("choose a clip with --clip, from 0 to %d", len(clips)-1)
	}
	return clips[*m.Clip], nil
}
