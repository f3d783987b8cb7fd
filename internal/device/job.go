package device

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/engine/ir"
)

// job is an evaluation that several workers can share.
type job struct {
	policy   *snapshot.Policy
	settings rollout.Settings
	progress func(rollout.Progress)
	began    time.Time
	playing  time.Duration

	mutex   sync.Mutex // guards the rest, and each call of progress
	ledger  ledger
	notices []string
}

// player is a compiled evaluation on a worker.
type player struct {
	worker
	evaluator *rollout.Evaluator
	episodes  int64 // that it has finished
	err       error
}

// run plays the job on workers, and what they leave on the processor.
func (j *job) run(ctx context.Context, workers []worker) (*rollout.Result, error) {
	j.ledger = newLedger(j.settings.Episodes)
	players := j.share(ctx, workers)
	onProcessor := len(workers) == 1 && workers[0].card == nil
	if j.ledger.open() && ctx.Err() == nil && !onProcessor {
		backend, err := Open(Auto, runtime.GOMAXPROCS(0))
		if err != nil {
			return nil, err
		}
		players = append(players, j.share(ctx, []worker{{Backend: backend}})...)
	}
	var err error
	if j.ledger.open() {
		if err = ctx.Err(); err == nil {
			err = players[len(players)-1].err
		}
	}
	return j.result(players), err
}

// share plays until the job is done or cancelled, or all the workers have failed.
func (j *job) share(ctx context.Context, workers []worker) []*player {
	teams := make([][]*player, len(workers))
	var group sync.WaitGroup
	for i, w := range workers {
		group.Go(func() { teams[i] = j.load(w, len(workers)) })
	}
	group.Wait()
	players := slices.Concat(teams...)

	start := time.Now()
	// A player may fail after the others have found nothing left to take.
	for j.ledger.open() && ctx.Err() == nil && slices.ContainsFunc(players, func(p *player) bool { return p.err == nil }) {
		batches := make([]span, len(players))
		for i, p := range players {
			if p.err == nil {
				batches[i] = j.take(p)
			}
		}
		for i, p := range players {
			group.Go(func() { j.play(ctx, p, batches[i]) })
		}
		group.Wait()
	}
	j.playing += time.Since(start)

	for _, p := range players {
		if p.evaluator != nil {
			_ = p.evaluator.Close() // its episodes are counted already
		}
		if p.err != nil && p.card != nil {
			p.card.failed(p.err)
		}
	}
	return players
}

// narrowed is a back end that takes no more than its part of a job at once.
type narrowed struct {
	ir.Backend
	lanes int64
}

func (n narrowed) Info() ir.Info {
	info := n.Backend.Info()
	info.Lanes = int(min(int64(info.Lanes), n.lanes))
	return info
}

// load compiles the job for one of n workers. A GPU with several batches to play gets two players, if there is room, so that it
// works for one while the host adds up the results of the other.
func (j *job) load(w worker, n int) []*player {
	part := narrowed{w.Backend, (j.settings.Episodes-1)/int64(n) + 1}
	first := &player{worker: w}
	if first.evaluator, first.err = rollout.NewEvaluator(part, j.policy, j.settings); first.err != nil {
		return []*player{first}
	}
	if w.card != nil && part.lanes > int64(first.evaluator.Batch()) {
		if second, err := rollout.NewEvaluator(part, j.policy, j.settings); err == nil {
			return []*player{first, {worker: w, evaluator: second}}
		}
	}
	return []*player{first}
}

func (j *job) take(p *player) span {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.ledger.take(int64(p.evaluator.Batch()))
}

// play takes one batch at a time, so each either counts whole or goes back whole.
func (j *job) play(ctx context.Context, p *player, batch span) {
	for ; batch.count > 0; batch = j.take(p) {
		tally, err := p.evaluator.Play(ctx, batch.first, batch.count, func(within rollout.Progress) {
			if within.Done < within.Total {
				j.update(func() {})
			}
		})
		if err != nil {
			j.update(func() { j.ledger.giveBack(batch) })
			if !errors.Is(err, ctx.Err()) {
				p.err = err
			}
			return
		}
		j.update(func() { j.ledger.settle(batch, tally) })
		p.episodes += batch.count
	}
}

// update changes the job and reports its progress.
func (j *job) update(change func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	change()
	if j.progress != nil {
		j.progress(j.ledger.progress())
	}
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

// result names every worker that played, and tells of each that failed.
func (j *job) result(players []*player) *rollout.Result {
	if j.ledger.tally == nil {
		return nil
	}
	var backends, devices []string
	var told []*card
	rest := "its episodes were played again on the GPUs that still work"
	if last := players[len(players)-1]; last.card == nil {
		rest = fmt.Sprintf("the remaining %d episodes ran on the processor", last.episodes)
	}
	for _, p := range players {
		info := p.Info()
		if p.episodes > 0 {
			backends, devices = appendNew(backends, info.Backend), appendNew(devices, info.Device)
		}
		if p.err != nil && p.card != nil && !slices.Contains(told, p.card) {
			told = append(told, p.card)
			j.notices = append(j.notices, fmt.Sprintf("%s failed on %s: %v; %s", info.Backend, info.Device, p.err, rest))
		}
	}
	where := ir.Info{Backend: strings.Join(backends, "+"), Device: strings.Join(devices, " + ")}
	result := j.ledger.tally.Result(where, j.playing, time.Since(j.began))
	result.Notices = slices.Concat(j.notices, result.Notices)
	return result
}
