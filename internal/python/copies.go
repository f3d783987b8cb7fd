package python

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/flat"
	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// shareSeconds is the least work in a step that repays a message to one more process.
const shareSeconds = 150e-6

// copies deals an environment's copies out to processes: copy c is number c/n in process c%n.
type copies struct {
	host  *Host
	id    string
	query query
	about envs.Description
	use   envs.Use
	group uint32

	shares   []*share // nil until the first reset, whose size says how many are worth having
	playing  []playing
	begun    int64 // episodes
	outcomes []float32
}

// A share is one process's part of a batch.
type share struct {
	*process
	places           []int // in the whole batch
	copies           []int
	numbers, payload []uint32 // of the request
	answer           []byte
}

// playing is where a copy is.
type playing struct {
	episode int64
	seed    uint32
	steps   int
}

// Open implements envs.Host.
func (h *Host) Open(d policy.Definition, use envs.Use) (envs.Copies, error) {
	about, err := h.Describe(d)
	if err != nil {
		return nil, err
	}
	q, err := h.query(d)
	q.MaxSteps, q.Render = use.MaxSteps, use.Film != nil
	return &copies{host: h, id: d.ID, query: q, about: about, use: use, group: h.groups.Add(1)}, err
}

func (c *copies) open(count int) error {
	worth := int(min(float64(count)*c.about.StepSeconds/shareSeconds, float64(min(count, c.host.Cores))))
	if c.use.OneProcess {
		worth = 1
	}
	processes, err := c.host.pool(c.id).take(max(1, worth))
	if err != nil {
		return err
	}
	for _, p := range processes {
		c.shares = append(c.shares, &share{process: p})
	}
	return c.tellAll(opOpen, c.query.encode())
}

func (c *copies) tellAll(op operation, payload []byte) (err error) {
	for _, s := range c.shares {
		s.copies = nil
		s.send(op, c.group, payload)
	}
	for _, s := range c.shares {
		err = cmp.Or(err, c.receive(s))
	}
	return err
}

func (c *copies) Close() {
	if c.shares == nil {
		return
	}
	_ = c.tellAll(opClose, nil) // their results are in
	var processes []*process
	for _, s := range c.shares {
		processes = append(processes, s.process)
	}
	c.host.pool(c.id).giveBack(processes)
	c.shares = nil
}

func (c *copies) Reset(episodes []envs.Episode) ([]float32, error) {
	if c.shares == nil {
		if err := c.open(len(episodes)); err != nil {
			return nil, err
		}
	}
	numbers, seeds := make([]int, len(episodes)), make([]uint32, len(episodes))
	for i, e := range episodes {
		numbers[i], seeds[i] = e.Copy, e.Seed
		c.playing = append(c.playing, make([]playing, max(0, e.Copy+1-len(c.playing)))...)
		c.playing[e.Copy] = playing{episode: int64(e.Number), seed: e.Seed}
		if c.use.Training {
			c.playing[e.Copy].episode = c.begun
		}
		c.begun++
	}
	return c.exchange(opReset, numbers, seeds, c.about.Observations)
}

func (c *copies) Step(numbers []int, actions []float32) ([]float32, error) {
	for _, number := range numbers {
		c.playing[number].steps++
	}
	return c.exchange(opStep, numbers, ir.Words(actions), envs.OutcomeFields+c.about.Observations)
}

// exchange sends each copy its part of words, and gathers so many numbers from each.
func (c *copies) exchange(op operation, numbers []int, words []uint32, width int) ([]float32, error) {
	for _, s := range c.shares {
		s.places, s.copies, s.numbers, s.payload = s.places[:0], s.copies[:0], s.numbers[:0], s.payload[:0]
	}
	each := len(words) / len(numbers)
	for place, number := range numbers {
		s := c.shares[number%len(c.shares)]
		s.places, s.copies = append(s.places, place), append(s.copies, number)
		s.numbers, s.payload = append(s.numbers, uint32(number/len(c.shares))), append(s.payload, words[place*each:][:each]...)
	}
	for _, s := range c.shares {
		if s.numbers = append(s.numbers, s.payload...); len(s.places) > 0 {
			s.send(op, c.group, flat.Bytes(s.numbers))
		}
	}
	c.outcomes = append(c.outcomes[:0], make([]float32, len(numbers)*width)...)
	var err error
	for _, s := range c.shares {
		if len(s.places) > 0 {
			err = cmp.Or(err, c.gather(s, 4*width))
		}
	}
	if err == nil && c.use.Film != nil {
		err = c.film()
	}
	return c.outcomes, err
}

func (c *copies) gather(s *share, rowBytes int) error {
	if err := c.receive(s); err != nil {
		return err
	}
	if len(s.answer) != len(s.places)*rowBytes {
		return failure(c.id, c.when(s, 0), errors.New("its copies do not all have the same spaces"))
	}
	into := flat.Bytes(ir.Words(c.outcomes))
	for i, place := range s.places {
		copy(into[place*rowBytes:], s.answer[i*rowBytes:][:rowBytes])
	}
	return nil
}

func (c *copies) film() error {
	s := c.shares[0]
	s.send(opRender, c.group, nil)
	if err := c.receive(s); err != nil {
		return err
	}
	frame, err := decodeFrame(s.answer)
	if err != nil {
		return failure(c.id, c.when(s, 0), err)
	}
	return c.use.Film(frame)
}

func (c *copies) receive(s *share) error {
	got, err := s.receive(s.answer, func(printed reply) {
		if !c.host.printed.Swap(true) {
			c.host.Warn(fmt.Sprintf("%s printed to standard output %s, which does no harm:\n%v", c.id, c.when(s, printed.place), printed.failure()))
		}
	})
	if crashed, ok := errors.AsType[*crash](err); ok {
		got.place = crashed.place
	}
	if s.answer, err = got.payload, cmp.Or(err, got.failure()); err != nil {
		return failure(c.id, c.when(s, got.place), err)
	}
	return nil
}

// when says where the copy at a place in a share's batch is, so that its user can play that episode again.
func (c *copies) when(s *share, place int) string {
	if len(s.copies) == 0 {
		return "while it was being made"
	}
	at, step := c.playing[s.copies[0]], "between two steps of"
	if place >= 0 && place < len(s.copies) {
		at, step = c.playing[s.copies[place]], "at the reset of"
		if at.steps > 0 {
			step = fmt.Sprintf("at step %d of", at.steps)
		}
	}
	kind := ""
	if c.use.Training {
		kind = "training "
	}
	return fmt.Sprintf("%s %sepisode %d (reset with seed=%d)", step, kind, at.episode, at.seed)
}
