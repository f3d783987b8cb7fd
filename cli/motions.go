package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train"
)

// motionFlags give the references of a policy that mimics.
type motionFlags struct {
	Motion    []string `sep:"none" placeholder:"FILE" help:"A motion to follow: DeepMimic, .npy or BVH, or a shipped one (walk, backflip)."`
	Mask      string   `placeholder:"NPY" help:"Where each motion of a .npy batch ends."`
	JointMap  string   `placeholder:"JSON" help:"Which joints of a BVH file the character's bodies follow."`
	Character string   `placeholder:"JSON" help:"The character (default: the humanoid, or the policy's own)."`
}

func (f motionFlags) given() bool { return f.Motion != nil || f.Mask+f.JointMap+f.Character != "" }

func (f motionFlags) check() error {
	if f.Motion == nil && f.Mask+f.JointMap != "" {
		return errors.New("--mask and --joint-map go with --motion")
	}
	return nil
}

// loadMotions reads the character, which is otherwise the given one, and the clips.
func (f motionFlags) loadMotions(c console, who *character.Character) (_ *character.Character, clips []*motion.Clip, err error) {
	var options motion.Options
	var described []byte
	for path, into := range map[*string]*[]byte{&f.Mask: &options.Mask, &f.JointMap: &options.JointMap, &f.Character: &described} {
		if *path != "" {
			if *into, err = readFile(*path, motion.MaxBytes); err != nil {
				return nil, nil, err
			}
		}
	}
	if f.Character != "" {
		if who, err = character.Parse(described); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", f.Character, err)
		}
	}
	for _, path := range f.Motion {
		file, err := readFile(path, motion.MaxBytes)
		if errors.Is(err, fs.ErrNotExist) && slices.Contains(train.ShippedNames(), path) {
			policy, err := train.Shipped(path)
			if err != nil {
				return nil, nil, err
			}
			clips = append(clips, policy.Task.Clips...)
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		read, notices, err := motion.Read(filepath.Base(path), file, who, options)
		if err != nil {
			return nil, nil, err
		}
		for _, notice := range notices {
			c.warn("%s", notice)
		}
		clips = append(clips, read...)
	}
	return who, clips, nil
}
