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

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// Evaluation is compiled for some devices, which share each range of episodes. It serves one goroutine at a time.
type Evaluation struct {
	policy   *policy.Policy
	settings rollout.Settings
	players  []*player
	notices  []string

	// These are for the range in play.
	progress func(rollout.Progress)
	until    time.Time
	mutex    sync.Mutex // guards the ledger, and each call of progress
	ledger   Ledger
}

// player is a compiled evaluation on a worker.
type player struct {
	worker
	evaluator *rollout.Evaluator
	episodes  int64 // that it has finished
	err       error
}

// Played is the start of a range of episodes, or all of it.
type Played struct {
	Tally   *rollout.Tally // nil if no episode was finished
	Where   ir.Info        // names every device that played
	Time    time.Duration
	Notices []string // tell of each device that failed
}

// hire compiles the evaluation for all the workers at once.
func (j *Evaluation) hire(workers []worker) {
	teams := make([][]*player, len(workers))
	var group sync.WaitGroup
	for i, w := range workers {
		group.Go(func() { teams[i] = j.load(w, len(workers)) })
	}
	group.Wait()
	j.players = append(j.players, slices.Concat(teams...)...)
}

// Close frees the devices' memory.
func (j *Evaluation) Close() {
	for _, p := range j.players {
		if p.evaluator != nil {
			_ = p.evaluator.Close() // its episodes are counted already
		}
	}
}

// Batch is how many episodes it takes to keep all the devices busy.
func (j *Evaluation) Batch() (episodes int64) {
	for _, p := range j.players {
		if p.err == nil {
			episodes += int64(p.evaluator.Batch())
		}
	}
	return episodes
}

// Play plays a range on the devices, and what they leave on the processor. Unless turn is 0, it starts no batch after so long.
func (j *Evaluation) Play(ctx context.Context, episodes Span, turn time.Duration, progress func(rollout.Progress)) (Played, error) {
	j.ledger, j.progress, j.until = NewLedger(episodes), progress, time.Time{}
	if turn > 0 {
		j.until = time.Now().Add(turn)
	}
	playing := j.share(ctx)
	if onProcessor := len(j.players) > 0 && j.players[len(j.players)-1].card == nil; j.open() && ctx.Err() == nil && !onProcessor {
		backend, err := Open(Auto, runtime.GOMAXPROCS(0))
		if err != nil {
			return Played{}, err
		}
		j.hire([]worker{{Backend: backend}})
		playing += j.share(ctx)
	}
	if !j.open() {
		return j.played(playing), nil
	}
	if err := ctx.Err(); err != nil {
		return j.played(playing), err
	}
	return j.played(playing), j.players[len(j.players)-1].err
}

// open reports whether there are episodes to hand out, and time for them.
func (j *Evaluation) open() bool {
	return j.ledger.Open() && (j.until.IsZero() || j.ledger.Tally == nil || time.Now().Before(j.until))
}

// share plays until the range is closed or cancelled, or all the players have failed.
func (j *Evaluation) share(ctx context.Context) time.Duration {
	start := time.Now()
	// A player may fail after the others have found nothing left to take.
	for j.open() && ctx.Err() == nil && j.Batch() > 0 {
		batches := make([]Span, len(j.players))
		for i, p := range j.players {
			if p.err == nil {
				batches[i] = j.take(p)
			}
		}
		var group sync.WaitGroup
		for i, p := range j.players {
			group.Go(func() { j.play(ctx, p, batches[i]) })
		}
		group.Wait()
	}
	for _, p := range j.players {
		if p.err != nil && p.card != nil {
			p.card.failed(p.err)
		}
	}
	return time.Since(start)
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
func (j *Evaluation) load(w worker, n int) []*player {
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

func (j *Evaluation) take(p *player) Span {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !j.open() {
		return Span{}
	}
	return j.ledger.Take(int64(p.evaluator.Batch()))
}

// play takes one batch at a time, so each either counts whole or goes back whole.
func (j *Evaluation) play(ctx context.Context, p *player, batch Span) {
	for ; batch.Count > 0; batch = j.take(p) {
		tally, err := p.evaluator.Play(ctx, batch.First, batch.Count, func(within rollout.Progress) {
			if within.Done < within.Total {
				j.update(func() {})
			}
		})
		if err != nil {
			j.update(func() { j.ledger.GiveBack(batch) })
			if !errors.Is(err, ctx.Err()) {
				p.err = err
			}
			return
		}
		j.update(func() { j.ledger.Settle(batch.First, tally) })
		p.episodes += batch.Count
	}
}

// update changes the job and reports its progress.
func (j *Evaluation) update(change func()) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	change()
	if j.progress != nil {
		j.progress(j.ledger.Progress())
	}
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func (j *Evaluation) played(playing time.Duration) Played {
	if j.ledger.Tally == nil {
		return Played{}
	}
	notices := slices.Clone(j.notices)
	var backends, devices []string
	var told []*card
	rest := "its episodes were played again on the GPUs that still work"
	if last := j.players[len(j.players)-1]; last.card == nil {
		rest = fmt.Sprintf("the remaining %d episodes ran on the processor", last.episodes)
	}
	for _, p := range j.players {
		info := p.Info()
		if p.episodes > 0 {
			backends, devices = appendNew(backends, info.Backend), appendNew(devices, info.Device)
		}
		if p.err != nil && p.card != nil && !slices.Contains(told, p.card) {
			told = append(told, p.card)
			notices = append(notices, fmt.Sprintf("%s failed on %s: %v; %s", info.Backend, info.Device, p.err, rest))
		}
	}
	where := ir.Info{Backend: strings.Join(backends, "+"), Device: strings.Join(devices, " + ")}
	return Played{j.ledger.Tally, where, playing, notices}
}
