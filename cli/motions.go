package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/train"
)

// motionFlags give the references of a policy that mimics.
type motionFlags struct {
	Motion []string `sep:"none" placeholder:"FILE" help:"A motion to follow: DeepMimic, .npy, AMASS or BVH, or a shipped one (walk, backflip)."`
	retargetFlags
}

// retargetFlags say how a motion is read, and for whom.
type retargetFlags struct {
	Mask      string `placeholder:"NPY" help:"Where each motion of a .npy batch ends."`
	JointMap  string `placeholder:"JSON" help:"Which joints of a BVH file the character's bodies follow."`
	Character string `placeholder:"humanoid|smpl|FILE" help:"The character (default: the policy's or the trajectory's own, or the humanoid)."`
}

func (f motionFlags) given() bool { return f.Motion != nil || f.Mask+f.JointMap+f.Character != "" }

func (f motionFlags) check() error {
	if f.Motion == nil && f.Mask+f.JointMap != "" {
		return errors.New("--mask and --joint-map go with --motion")
	}
	return nil
}

// loadMotions reads the character and the clips. Without the flag the character is own or, if that is nil, the one that the
// trajectories among the motions were made for, or else the humanoid.
func (f motionFlags) loadMotions(c console, own *character.Character) (who *character.Character, clips []*motion.Clip, err error) {
	var options motion.Options
	for path, into := range map[*string]*[]byte{&f.Mask: &options.Mask, &f.JointMap: &options.JointMap} {
		if *path != "" {
			if *into, err = readFile(*path, motion.MaxBytes); err != nil {
				return nil, nil, err
			}
		}
	}
	if who, err = f.character(own); err != nil {
		return nil, nil, err
	}
	for _, path := range f.Motion {
		read, err := readMotion(c, path, who, options)
		if err != nil {
			return nil, nil, err
		}
		clips = append(clips, read...)
	}
	return who, clips, nil
}

func (f motionFlags) character(own *character.Character) (*character.Character, error) {
	if f.Character == "" && own != nil {
		return own, nil
	}
	if f.Character == "" {
		open := func(path string) ([]byte, error) { return readFile(path, motion.MaxBytes) }
		return motion.CharacterFor(character.Humanoid(), f.Motion, open), nil
	}
	file, err := readFile(f.Character, character.MaxBytes)
	if shipped := character.Named(f.Character); err != nil && shipped != nil { // a run's folder may have that name
		return shipped, nil
	} else if err != nil {
		return nil, err
	}
	who, err := character.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Character, err)
	}
	return who, nil
}

// readMotion reads a file or a shipped motion, and shows how its joints were matched.
func readMotion(c console, path string, who *character.Character, options motion.Options) ([]*motion.Clip, error) {
	file, err := readFile(path, motion.MaxBytes)
	if err != nil && slices.Contains(train.ShippedNames(), path) {
		policy, err := train.Shipped(path)
		if err != nil {
			return nil, err
		}
		return mimic.ClipsFor(who, policy.Task)
	} else if err != nil {
		return nil, err
	}
	clips, notices, err := motion.Read(filepath.Base(path), file, who, options)
	if err != nil {
		return nil, err
	}
	var pairs []string
	for _, pair := range clips[0].Match {
		pairs = append(pairs, pair.Body+" = "+pair.Joint)
	}
	if pairs != nil {
		c.tell("match", fmt.Sprintf("%s is retargeted to %s, with %s", filepath.Base(path), who.Name, strings.Join(pairs, ", ")))
	}
	for _, notice := range notices {
		c.warn("%s", notice)
	}
	return clips, nil
}
