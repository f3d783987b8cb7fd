package rollout

import "slices"

// Array is an array of any shape, in row-major order.
type Array struct {
	Shape  []int     `json:"shape"`
	Values []float32 `json:"-"`
}

// trajectory is one episode's states and latents, decision after decision.
type trajectory struct{ states, latents []float32 }

// record plays the batch one decision at a time, to the time limit. It keeps the state before each, and the latent of each.
func (e *Evaluator) record(t *Tally, tick func() error) error {
	b := &e.batch
	latents := b.last.Slice(b.last.Len-e.policy.Latents(), e.policy.Latents())
	recorded := make([]trajectory, b.inFlight)
	if err := b.run(0); err != nil {
		return err
	}
	var state []float32
	for range b.settings.decisions() {
		words, err := b.read(b.state)
		if err != nil {
			return err
		}
		for lane := range recorded {
			state = appendLane(state[:0], words, b.state, lane)
			recorded[lane].states = append(recorded[lane].states, e.env.Record(state)...)
		}
		if err := b.run(1); err != nil {
			return err
		}
		if words, err = b.read(b.last); err != nil {
			return err
		}
		for lane := range recorded {
			recorded[lane].latents = appendLane(recorded[lane].latents, words, latents, lane)
		}
		if err := tick(); err != nil {
			return err
		}
	}
	if _, err := b.harvest(&e.results); err != nil {
		return err
	}
	e.results.flush(t)
	t.trajectories = append(t.trajectories, recorded...)
	return nil
}

// timeFirst arranges one part of each trajectory as [decision][episode][number]. It is nil if that part is empty.
func timeFirst(trajectories []trajectory, decisions int, part func(trajectory) []float32) *Array {
	if len(trajectories) == 0 || len(part(trajectories[0])) == 0 {
		return nil
	}
	width := len(part(trajectories[0])) / decisions
	a := &Array{Shape: []int{decisions, len(trajectories), width}}
	a.Values = slices.Grow(a.Values, decisions*len(trajectories)*width)
	for t := range decisions {
		for _, episode := range trajectories {
			a.Values = append(a.Values, part(episode)[t*width:][:width]...)
		}
	}
	return a
}
