package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/format/safetensors"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/sim/motion"
)

// Task is a character and the clips that it should follow. A policy carries its task, so its file is all that an evaluation needs.
type Task struct {
	Character *character.Character
	// Episode e follows clip e mod n, of n. It starts at the frame ⌊e/n⌋·WindowGap, counted round the clip.
	Clips     []*motion.Clip
	WindowGap int
}

// clipHeader is all of a clip but its frames.
type clipHeader struct {
	Name    string     `json:"name"`
	Cycle   int        `json:"cycle"`
	Travel  [2]float32 `json:"travel"`
	HeldOut bool       `json:"held_out,omitempty"`
}

// Check reports clips that do not fit the character.
func (t *Task) Check() error {
	if t.Character == nil || len(t.Clips) == 0 || t.WindowGap < 0 || t.WindowGap > motion.MaxFrames {
		return errors.New("a task needs a character, at least one motion, and a window gap that a clip can have")
	}
	for _, c := range t.Clips {
		frames := slices.Concat(c.Frames, c.Eased)
		switch {
		case len(c.Frames) < 2 || len(c.Frames) > motion.MaxFrames || c.Cycle < len(c.Eased) || c.Cycle > len(c.Frames):
			return fmt.Errorf("the motion %q needs from 2 to %d frames and a cycle no longer, not %d and %d", c.Name, motion.MaxFrames, len(c.Frames), c.Cycle)
		case slices.ContainsFunc(frames, func(frame []float32) bool { return len(frame) != t.Character.Width() }):
			return fmt.Errorf("the motion %q is not of a character with %d bodies", c.Name, len(t.Character.Bodies))
		case !finite(c.Travel[:]) || slices.ContainsFunc(frames, func(frame []float32) bool { return !finite(frame) }):
			return fmt.Errorf("the motion %q holds NaN or an infinity", c.Name)
		}
	}
	return nil
}

func (t *Task) put(f safetensors.File) {
	var headers []clipHeader
	for i, c := range t.Clips {
		headers = append(headers, clipHeader{c.Name, c.Cycle, c.Travel, c.HeldOut})
		put(f, fmt.Sprint("clips.", i), slices.Concat(c.Frames...), len(c.Frames), t.Character.Width())
		put(f, fmt.Sprint("clips.", i, ".eased"), slices.Concat(c.Eased...), len(c.Eased), t.Character.Width())
	}
	text, _ := json.Marshal(headers) // a checked task has only finite numbers
	f.Metadata["character"], f.Metadata["clips"], f.Metadata["window_gap"] = string(t.Character.JSON()), string(text), fmt.Sprint(t.WindowGap)
}

func (r *reader) task() *Task {
	t := &Task{}
	var headers []clipHeader
	var err error
	if t.Character, err = character.Parse([]byte(r.Metadata["character"])); err != nil {
		r.fail("the policy's character: %v", err)
	}
	if err := json.Unmarshal([]byte(r.Metadata["clips"]), &headers); err != nil {
		r.fail("the policy's list of clips: %v", err)
	}
	r.scan("window_gap", &t.WindowGap)
	frames := func(name ...any) [][]float32 {
		values, shape := r.take(fmt.Sprint(name...), 2)
		return slices.Collect(slices.Chunk(values, max(1, shape[1])))
	}
	for i, h := range headers {
		t.Clips = append(t.Clips, &motion.Clip{
			Name: h.Name, Frames: frames("clips.", i), Eased: frames("clips.", i, ".eased"), Cycle: h.Cycle, Travel: h.Travel, HeldOut: h.HeldOut,
		})
	}
	return t
}
