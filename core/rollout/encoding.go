package rollout

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
)

// tallyVersion opens an encoded tally. A server keeps those of its unfinished jobs.
const tallyVersion = 2

var errBadTally = errors.New("the tally is damaged, or of another release")

// Encode gives the tally as bytes, so that a range can be played on another machine.
func (t *Tally) Encode() []byte {
	c := codec{data: []byte{tallyVersion}}
	t.walk(&c)
	return c.data
}

// DecodeTally undoes [Tally.Encode].
func DecodeTally(data []byte) (*Tally, error) {
	if len(data) == 0 || data[0] < 1 || data[0] > tallyVersion {
		return nil, errBadTally
	}
	t, c := &Tally{}, codec{data: data[1:], reading: true}
	t.walk(&c)
	if n := len(t.metrics); c.failed || len(c.data) > 0 || n == 0 || len(t.sums) != n || len(t.perStep) != n || len(t.listed) != n {
		return nil, errBadTally
	}
	if r := t.robustness; len(r.factors) >= len(t.metrics) || len(r.returns) != factorBins*len(r.factors) {
		return nil, errBadTally
	}
	if at := slices.Index(t.metrics, divergenceMetric); at >= 0 { // version 1 had it among the environment's metrics
		t.metrics, t.sums, t.perStep, t.listed = toEnd(t.metrics, at), toEnd(t.sums, at), toEnd(t.perStep, at), toEnd(t.listed, at)
	}
	return t, nil
}

func toEnd[T any](list []T, at int) []T { return slices.Concat(list[:at], list[at+1:], list[at:at+1]) }

// walk visits every field, so that one list serves for writing and for reading.
func (t *Tally) walk(c *codec) {
	// Version 1 has the first four.
	header := []any{&t.settings, &t.metrics, &t.notices, &t.training, &t.envArgs, &t.blewUp, &t.external, &t.unpaired, &t.robustness.factors}
	text, _ := json.Marshal(header) // none holds a bare NaN
	if numbers(c, &text); c.reading && json.Unmarshal(text, &header) != nil {
		c.failed = true
	}
	scale, r := int64(t.bins.scale), &t.ranking
	c.fixed(&t.episodes, &t.steps, &t.bins.low, &t.bins.high, &t.bins.fractional, &scale, &r.first, &r.next, &r.total, &r.sign, &r.worst, &r.best)
	t.bins.scale = int(scale)
	numbers(c, &t.bins.counts)
	numbers(c, &r.scores)
	numbers(c, &r.returned)
	c.moments(&t.lengths)
	for _, list := range []*[]moments{&t.sums, &t.perStep, &r.blocks} {
		each(c, list, c.moments)
	}
	each(c, &t.listed, func(values *[]float32) { numbers(c, values) })
	each(c, &t.trajectories, func(episode *trajectory) {
		numbers(c, &episode.states)
		numbers(c, &episode.latents)
	})
	if len(t.robustness.factors) > 0 {
		each(c, &t.robustness.returns, c.moments)
	}
}

// A codec appends values to data or, if it is reading, takes them from it.
type codec struct {
	data            []byte
	reading, failed bool
}

// fixed takes what package binary does.
func (c *codec) fixed(values ...any) {
	for _, v := range values {
		if !c.reading {
			c.data, _ = binary.Append(c.data, binary.LittleEndian, v) // it fails only for types of no fixed size
			continue
		}
		n, err := binary.Decode(c.data, binary.LittleEndian, v)
		c.data, c.failed = c.data[n:], c.failed || err != nil
	}
}

func length[T any](c *codec, list *[]T) {
	n := uint32(len(*list))
	c.fixed(&n)
	if c.reading {
		*list = nil
		if c.failed = c.failed || int64(n) > int64(len(c.data)); !c.failed && n > 0 {
			*list = make([]T, n)
		}
	}
}

func numbers[T byte | int64 | float32](c *codec, list *[]T) {
	length(c, list)
	c.fixed(*list)
}

func each[T any](c *codec, list *[]T, visit func(*T)) {
	length(c, list)
	for i := range *list {
		visit(&(*list)[i])
	}
}

func (c *codec) moments(m *moments) {
	c.fixed(&m.n, &m.special)
	for _, x := range []*big.Int{&m.sum, &m.squares} {
		digits, _ := x.GobEncode() // it cannot fail
		if numbers(c, &digits); c.reading && x.GobDecode(digits) != nil {
			c.failed = true
		}
	}
}
