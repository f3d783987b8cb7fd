package mimic

import (
	"cmp"
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/program"
	"github.com/rollscope/rollscope/core/graph"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/core/sim/physics"
)

// maxValues is how many numbers the frames of all clips may take, once those with a cycle are repeated to an episode's length.
const maxValues = 100_000_000

// Period is the number of frames after which the phase comes round.
func Period(c *motion.Clip) int { return cmp.Or(c.Cycle, len(c.Frames)-1) }

// Distinct is the number of frames from which an episode can start. A cycle's repeats differ from the clip itself at their seam.
func Distinct(c *motion.Clip) int {
	if c.Cycle == 0 {
		return len(c.Frames) - 1
	}
	return len(c.Frames) + c.Cycle
}

// defaultLength is the number of steps that takes the longest clip to its last frame.
func defaultLength(t *policy.Task) (steps int) {
	for _, c := range t.Clips {
		steps = max(steps, len(c.Frames)-1)
	}
	return steps
}

// kept is how many frames of c are needed for episodes of the given length.
func kept(c *motion.Clip, length int) int {
	if c.Cycle == 0 {
		return len(c.Frames)
	}
	return Distinct(c) + length + 1
}

// References holds the frames of a task's clips, one after the other. A cursor is a frame's place among them.
type References struct {
	Task   *policy.Task
	length int
	firsts []int // each clip's first cursor
	frames program.Table
	clips  program.Table // each clip's first cursor and period
}

// Frame is a reference frame.
type Frame struct {
	State  []graph.Float
	Bodies []physics.Body
	phase  graph.Float
	// resume is the cursor from which an episode goes on after this frame: its own, or the clip's first if the clip ends here.
	resume graph.Float
}

// NewReferences makes room for episodes of up to length steps.
func NewReferences(b *program.Builder, t *policy.Task, length int) *References {
	r, total := &References{Task: t, length: length}, 0
	for _, c := range t.Clips {
		r.firsts, total = append(r.firsts, total), total+kept(c, length)
	}
	r.frames, r.clips = b.Table("frames", total, t.Character.Width()+2), b.Table("clips", len(t.Clips), 2)
	return r
}

// Upload fills the tables.
func (r *References) Upload(m ir.Machine) error {
	var clips []float32
	for i, c := range r.Task.Clips {
		first, n := r.firsts[i], kept(c, r.length)
		clips = append(clips, float32(first), float32(Period(c)))
		values := make([]float32, 0, n*r.frames.Fields)
		for t := range n {
			values = append(append(values, c.Frame(t)...), float32(t%Period(c))/float32(Period(c)), float32(first+t%(n-1)))
			if t > 0 {
				followSigns(values[t*r.frames.Fields:], values[(t-1)*r.frames.Fields:], len(r.Task.Character.Bodies))
			}
		}
		if err := m.Write(r.frames.Buffer, first*r.frames.Fields, ir.Words(values)); err != nil {
			return err
		}
	}
	return m.Write(r.clips.Buffer, 0, ir.Words(clips))
}

// followSigns gives each rotation of frame the sign that is nearer to the frame before. See Outcome.Turn.
func followSigns(frame, before []float32, bodies int) {
	for at := 3 * bodies; at < 7*bodies; at += 4 {
		var dot float32
		for i := at; i < at+4; i++ {
			dot += float32(frame[i] * before[i])
		}
		for i := at; i < at+4 && dot < 0; i++ {
			frame[i] = -frame[i]
		}
	}
}

// Cursor is where an episode starts to follow a clip from the given frame, or from its like in an earlier cycle.
func (r *References) Cursor(clip, frame int) int {
	if c := r.Task.Clips[clip]; frame >= len(c.Frames) {
		frame = len(c.Frames) + (frame-len(c.Frames))%c.Cycle
	}
	return r.firsts[clip] + frame
}

// Locate gives the clip and the frame of a cursor.
func (r *References) Locate(cursor int) (clip, frame int) {
	clip, _ = slices.BinarySearch(r.firsts, cursor+1)
	return clip - 1, cursor - r.firsts[clip-1]
}

// At reads a frame.
func (r *References) At(cursor graph.Float) Frame {
	record := r.frames.Record(cursor.Uint())
	state := record[:len(record)-2]
	return Frame{state, physics.Bodies(state), record[len(state)], record[len(state)+1]}
}

// Start is the cursor at which an episode starts.
func (r *References) Start(episode graph.Uint) graph.Float {
	window, clip := divide(episode, graph.ConstUint(uint32(len(r.Task.Clips))))
	header := r.clips.Record(clip)
	_, frame := divide(window.Mul(graph.ConstUint(uint32(r.Task.WindowGap))), header[1].Uint())
	return header[0].Add(frame.Float())
}

// divide is long division by a number below 2³¹, since vector units cannot divide integers.
func divide(n, by graph.Uint) (quotient, remainder graph.Uint) {
	one, top := graph.ConstUint(1), graph.ConstUint(1<<31)
	for range 32 {
		remainder = remainder.Add(remainder).Add(graph.Where(n.Less(top), graph.Uint{}, one))
		fits := remainder.Less(by).Not()
		quotient = quotient.Add(quotient).Add(graph.Where(fits, one, graph.Uint{}))
		remainder, n = graph.Where(fits, remainder.Sub(by), remainder), n.Add(n)
	}
	return quotient, remainder
}
