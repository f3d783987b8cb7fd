package mimic

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/motion"
)

func TestHeldOutWindowsShareNoFrameWithTheOthers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		share, total, open := rapid.Float64Range(0, 0.5).Draw(t, "share"), 0, 0
		var clips []*motion.Clip
		for _, frames := range rapid.SliceOfN(rapid.IntRange(2, 400), 1, 30).Draw(t, "frames") {
			c := &motion.Clip{Cycle: rapid.IntRange(0, 1).Draw(t, "cycle")}
			for range frames {
				c.Frames, total = append(c.Frames, []float32{float32(total)}), total+1
			}
			clips, open = append(clips, c), open+1-c.Cycle
		}
		task := &policy.Task{Clips: holdOut(clips, share)}
		seen := map[float32]bool{}
		for i, c := range task.Clips {
			if c.HeldOut != (i >= Trained(task)) || c.HeldOut && c.Cycle > 0 || len(c.Frames) < 2 {
				t.Fatalf("clip %d, with %d for training, is %+v", i, Trained(task), c)
			}
			for _, frame := range c.Frames {
				if seen[frame[0]] {
					t.Fatalf("frame %v is in two clips", frame)
				}
				seen[frame[0]] = true
			}
		}
		if len(seen) != total || share*float64(open) >= 1 && Trained(task) == len(task.Clips) {
			t.Fatalf("%d of %d frames are left, and %d of %d clips are for training", len(seen), total, Trained(task), len(task.Clips))
		}
	})
}
