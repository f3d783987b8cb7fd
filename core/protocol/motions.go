package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/sim/scene"
)

func init() {
	handlers["motions"] = plain(func(r *request) (reply, error) { return r.conn.motions(r) })
}

const (
	// previewSeconds is how far a shorter clip with a cycle is continued.
	previewSeconds = 6
	// maxTaskBytes leaves room for a policy in the request that carries the task.
	maxTaskBytes = 100_000_000
)

// A motionsRequest names files of a source. Its data may be a policy, whose character then stands in for the humanoid.
type motionsRequest struct {
	Source    string   `json:"source"`
	Motions   []string `json:"motions"`
	Character string   `json:"character"`
	Mask      string   `json:"mask"`
	JointMap  string   `json:"joint_map"`
	Shipped   string   `json:"shipped"` // the name of a shipped character, for want of a file
}

type motionsResult struct {
	Scene       *scene.Scene    `json:"scene"`
	StepSeconds float64         `json:"step_seconds"`
	Clips       []previewedClip `json:"clips"`
	Rest        span            `json:"rest"` // the pose with every joint angle at 0
	Task        span            `json:"task"` // empty without a clip
	Notices     []string        `json:"notices"`
}

type previewedClip struct {
	Name   string        `json:"name"`
	Frames int           `json:"frames"`
	Cycle  int           `json:"cycle"`
	Poses  span          `json:"poses"`
	Match  []motion.Pair `json:"match,omitempty"` // if it was retargeted
}

// pose is the part of a state that is drawn: the bodies' positions, then their rotations.
func pose(state []float32) []float32 { return state[:len(state)/13*7] }

// motions reads a user's files into a task, and gives the poses with which to preview it.
func (c *Conn) motions(r *request) (reply, error) {
	var ask motionsRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := c.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	who, err := ask.character(folder, r.Data)
	if err != nil {
		return reply{}, err
	}
	clips, notices, err := ask.clips(folder, who)
	if err != nil {
		return reply{}, err
	}

	var data attachments
	result := motionsResult{
		Scene: who.Scene(), StepSeconds: who.World.Step, Clips: []previewedClip{}, Rest: attach(&data, restPose(who)),
		Notices: append([]string{}, notices...),
	}
	for _, clip := range clips {
		frames := len(clip.Frames)
		if clip.Cycle > 0 {
			frames = max(frames, int(previewSeconds/who.World.Step))
		}
		var poses []float32
		for t := range frames {
			poses = append(poses, pose(clip.Frame(t))...)
		}
		result.Clips = append(result.Clips, previewedClip{clip.Name, len(clip.Frames), clip.Cycle, attach(&data, poses), clip.Match})
	}
	if len(clips) > 0 {
		result.Task = attach(&data, policy.Assets{Task: &policy.Task{Character: who, Clips: clips}}.Encode())
	}
	return reply{result, data}, nil
}

func (ask motionsRequest) character(folder fs.FS, actor []byte) (*character.Character, error) {
	if ask.Character != "" {
		file, err := readNamed(folder, ask.Character, character.MaxBytes)
		if err != nil {
			return nil, err
		}
		who, err := character.Parse(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path.Base(ask.Character), err)
		}
		return who, nil
	}
	if who := character.Named(ask.Shipped); who != nil {
		return who, nil
	}
	usual := character.Humanoid()
	if len(actor) > 0 {
		p, err := policy.Decode(actor)
		if err != nil {
			return nil, err
		}
		if task, err := mimic.TaskOf(p); err == nil {
			usual = task.Character
		}
	}
	return motion.CharacterFor(usual, ask.Motions, func(name string) ([]byte, error) { return readNamed(folder, name, motion.MaxBytes) }), nil
}

// clips reads every motion, so that its error names each bad one on a line of its own.
func (ask motionsRequest) clips(folder fs.FS, who *character.Character) (clips []*motion.Clip, notices []string, err error) {
	mask, maskErr := readNamed(folder, ask.Mask, motion.MaxBytes)
	jointMap, mapErr := readNamed(folder, ask.JointMap, motion.MaxBytes)
	if err := cmp.Or(maskErr, mapErr); err != nil {
		return nil, nil, err
	}
	frames, most := 0, maxTaskBytes/4/who.Width()
	for _, name := range ask.Motions {
		file, fault := readNamed(folder, name, motion.MaxBytes)
		var read []*motion.Clip
		var noted []string
		if fault == nil {
			read, noted, fault = motion.Read(path.Base(name), file, who, motion.Options{JointMap: jointMap, Mask: mask})
		}
		clips, notices, err = append(clips, read...), append(notices, noted...), errors.Join(err, fault)
		for _, clip := range read {
			frames += len(clip.Frames)
		}
		if frames > most {
			return nil, nil, fmt.Errorf("the motions are past the page's limit of %d frames in all: use the command line for these", most)
		}
	}
	return clips, notices, err
}

// readNamed refuses a file of more than limit bytes unread. No name gives no bytes.
func readNamed(folder fs.FS, name string, limit int64) ([]byte, error) {
	if name == "" {
		return nil, nil
	}
	if info, err := fs.Stat(folder, name); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s: it is larger than the limit of %d MiB for such a file", path.Base(name), limit>>20)
	}
	file, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path.Base(name), cmp.Or(errors.Unwrap(err), err))
	}
	return file, nil
}

// restPose stands a character on the floor.
func restPose(who *character.Character) []float32 {
	state, n := make([]float32, who.Width()), len(who.Bodies)
	for body := range n {
		state[3*n+4*body] = 1
	}
	for _, j := range who.Joints {
		for axis, offset := range j.ParentOffset {
			state[3*j.Child+axis] = state[3*j.Parent+axis] + float32(offset)
		}
	}
	return pose(motion.FromStates("", slices.Repeat([][]float32{state}, 2), who).Frames[0])
}
