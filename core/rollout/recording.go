package rollout

import (
	"slices"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/sim/motion"
)

// Array is an array of any shape, in row-major order.
type Array struct {
	Shape  []int     `json:"shape"`
	Values []float32 `json:"-"`
}

// track is one episode's states and latents, decision after decision.
type track struct{ states, latents []float32 }

// record plays a batch one decision at a time. It keeps the state before each, and the latent of each.
func (e *Evaluator) record(batch int, tick func() error) error {
	u, mimics := e.unroll, e.policy.Task != nil
	latents := u.last.Slice(u.last.Len-mimic.Latents(e.policy), mimic.Latents(e.policy))
	e.tracks = make([]track, batch)
	for range e.settings.decisions() {
		words, err := e.read(u.state, batch)
		if err != nil {
			return err
		}
		for lane := range e.tracks {
			state := appendLane(e.values[:0], words, u.state, lane)
			if e.values = state; mimics {
				state = motion.WithFloor(state[:len(state)-1])
			}
			e.tracks[lane].states = append(e.tracks[lane].states, state...)
		}
		if err := e.machine.Run(u.advance, ir.Blocks(batch)); err != nil {
			return err
		}
		if words, err = e.read(u.last, batch); err != nil {
			return err
		}
		for lane := range e.tracks {
			e.tracks[lane].latents = appendLane(e.tracks[lane].latents, words, latents, lane)
		}
		if err := tick(); err != nil {
			return err
		}
	}
	return nil
}

// timeFirst arranges one part of each track as [decision][episode][number]. It is nil if that part is empty.
func timeFirst(tracks []track, decisions int, part func(track) []float32) *Array {
	if len(tracks) == 0 || len(part(tracks[0])) == 0 {
		return nil
	}
	width := len(part(tracks[0])) / decisions
	a := &Array{Shape: []int{decisions, len(tracks), width}}
	a.Values = slices.Grow(a.Values, decisions*len(tracks)*width)
	for t := range decisions {
		for _, track := range tracks {
			a.Values = append(a.Values, part(track)[t*width:][:width]...)
		}
	}
	return a
}
