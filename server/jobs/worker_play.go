package jobs

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	// playTurn is how long a worker plays a shard before it hands back the rest, so that jobs alternate.
	playTurn = 250 * time.Millisecond
	// keptCompiled evaluations wait for their next shard.
	keptCompiled = 4
	// maxInline keeps an event under NATS's default limit of 1 MiB, in base64.
	maxInline = 512 << 10
)

type compiled struct {
	*device.Evaluation
	job      string
	index    int
	settings rollout.Settings
	turn     time.Duration
	used     time.Time
}

func (h *hand) stale(c *compiled) bool {
	_, open, _ := h.index.get(c.job)
	return open == nil || time.Since(c.used) > silence
}

func (h *hand) release(which func(*compiled) bool) {
	h.compiled = slices.DeleteFunc(h.compiled, func(c *compiled) bool {
		gone := which(c)
		if gone {
			c.Close()
		}
		return gone
	})
}

func (h *hand) compile(ctx context.Context, sh shard) (*compiled, error) {
	for _, c := range h.compiled {
		if c.job == sh.Job && c.index == sh.Index && reflect.DeepEqual(c.settings, sh.Settings) {
			return c, nil
		}
	}
	began := time.Now()
	file, err := h.files.get(ctx, policyObject(sh.Job, sh.Index))
	if err != nil {
		return nil, err
	}
	p, err := policy.Decode(file)
	if err != nil {
		return nil, fault{err}
	}
	for _, c := range h.compiled {
		if c.job == sh.Job && c.Takes(p, sh.Settings) {
			if err := c.Use(p, sh.Settings); err != nil {
				return nil, fault{err}
			}
			c.index, c.settings = sh.Index, sh.Settings
			return c, nil
		}
	}
	if len(h.compiled) == keptCompiled {
		oldest := h.compiled[0]
		h.release(func(c *compiled) bool { return c == oldest })
	}
	c := &compiled{job: sh.Job, index: sh.Index, settings: sh.Settings}
	if c.Evaluation, err = device.Prepare(sh.Backend, p, sh.Settings); err != nil {
		return nil, fault{err}
	}
	c.turn = min(max(playTurn, 4*time.Since(began)), 4*playTurn) // it may have to be compiled for each turn
	h.compiled = append(h.compiled, c)
	return c, nil
}

func (h *hand) play(ctx context.Context, sh shard) (event, error) {
	c, err := h.compile(ctx, sh)
	if err != nil {
		return event{}, err
	}
	played, err := c.Play(ctx, device.Span{First: sh.First, Count: sh.Count}, c.turn, nil)
	c.used = time.Now()
	if ctx.Err() != nil {
		return event{}, ctx.Err()
	} else if err != nil {
		return event{}, fault{err}
	}
	reached := played.Tally.Progress()
	Played.Add(reached.Steps)
	e := event{
		Backend: played.Where.Backend, Device: played.Where.Device, Tally: played.Tally.Encode(), Time: played.Time, Notices: played.Notices,
		Batch: c.Batch(), Turn: reached.Done * int64(c.turn) / int64(max(played.Time, time.Millisecond)),
	}
	if len(e.Tally) > maxInline {
		e.Object = shardObjects(sh.Job) + NewID()
		err, e.Tally = h.files.put(ctx, e.Object, e.Tally), nil
	}
	return e, err
}
