package jobs

import (
	"context"
	"reflect"
	"time"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/device"
)

const (
	// evaluationTurn is how long a worker plays a shard before it hands back the rest, so that jobs alternate.
	evaluationTurn = 250 * time.Millisecond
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

func (x *executor) stale(c *compiled) bool {
	_, open, _ := x.index.get(c.job)
	return open == nil || time.Since(c.used) > silence
}

func (x *executor) release(which func(*compiled) bool) {
	var kept []*compiled
	for _, c := range x.compiled {
		if which(c) {
			c.Close()
		} else {
			kept = append(kept, c)
		}
	}
	x.compiled = kept
}

func (x *executor) compile(ctx context.Context, sh shard) (*compiled, error) {
	for _, c := range x.compiled {
		if c.job == sh.Job && c.index == sh.Index && reflect.DeepEqual(c.settings, sh.Settings) {
			return c, nil
		}
	}
	began := time.Now()
	file, err := x.files.get(ctx, policyObject(sh.Job, sh.Index))
	if err != nil {
		return nil, err
	}
	p, err := policy.Decode(file)
	if err != nil {
		return nil, fault{err}
	}
	for _, c := range x.compiled {
		if c.job == sh.Job && c.Takes(p, sh.Settings, sh.Whole) {
			if err := c.Use(p, sh.Settings); err != nil {
				return nil, fault{err}
			}
			c.index, c.settings = sh.Index, sh.Settings
			return c, nil
		}
	}
	if len(x.compiled) == keptCompiled {
		oldest := x.compiled[0]
		x.release(func(c *compiled) bool { return c == oldest })
	}
	c := &compiled{job: sh.Job, index: sh.Index, settings: sh.Settings}
	if c.Evaluation, err = device.Prepare(sh.Backend, p, sh.Settings, sh.Whole); err != nil {
		return nil, fault{err}
	}
	c.turn = min(max(evaluationTurn, 4*time.Since(began)), 4*evaluationTurn) // it may have to be compiled for each turn
	x.compiled = append(x.compiled, c)
	return c, nil
}

func (x *executor) evaluate(ctx context.Context, sh shard) (event, error) {
	c, err := x.compile(ctx, sh)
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
	Steps.Add(reached.Steps)
	e := event{
		Backend: played.Where.Backend, Device: played.Where.Device, Tally: played.Tally.Encode(), Time: played.Time, Notices: played.Notices,
		Batch: c.Batch(), Turn: reached.Done * int64(c.turn) / int64(max(played.Time, time.Millisecond)),
	}
	if len(e.Tally) > maxInline {
		e.Object = shardObjects(sh.Job) + NewID()
		err = x.files.put(ctx, e.Object, e.Tally)
		e.Tally = nil
	}
	return e, err
}
