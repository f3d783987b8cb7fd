package device

import (
	"context"
	"errors"
	"fmt"
	"math"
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
	backend  string
	wantsGPU bool
	external bool // its environment has processes of its own
	among    int  // runners that divide those
	policy   *policy.Policy
	settings rollout.Settings
	runners  []*runner
	notices  []string

	// These are for the range in play.
	progress func(rollout.Progress)
	until    time.Time
	mutex    sync.Mutex // guards the queue, the runners' errors, and each call of progress
	queue    EpisodeQueue
	reported int64 // episodes
}

// runner is a compiled evaluation on a worker.
type runner struct {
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

// compile compiles the evaluation for all the workers at once.
func (e *Evaluation) compile(workers []worker) {
	loaded := make([][]*runner, len(workers))
	var group sync.WaitGroup
	for i, w := range workers {
		group.Go(func() { loaded[i] = e.load(w, len(workers)) })
	}
	group.Wait()
	e.runners = append(e.runners, slices.Concat(loaded...)...)
}

// Close frees the devices' memory.
func (e *Evaluation) Close() {
	for _, r := range e.runners {
		if r.evaluator != nil {
			_ = r.evaluator.Close() // its episodes are counted already
		}
	}
}

// Batch is how many episodes it takes to keep all the devices busy.
func (e *Evaluation) Batch() (episodes int64) {
	for _, r := range e.runners {
		if r.err == nil {
			episodes += int64(r.evaluator.Batch())
		}
	}
	return episodes
}

// Play plays a range on the devices, and what they leave on the processor. Unless turn is 0, it starts no episode after so long, but for its first batch.
func (e *Evaluation) Play(ctx context.Context, episodes Span, turn time.Duration, progress func(rollout.Progress)) (Played, error) {
	e.queue, e.progress, e.until = NewEpisodeQueue(episodes), progress, time.Time{}
	e.reported = 0
	if turn > 0 {
		e.until = time.Now().Add(turn)
	}
	playing := e.share(ctx)
	if onProcessor := len(e.runners) > 0 && e.runners[len(e.runners)-1].card == nil; e.open() && ctx.Err() == nil && !onProcessor {
		backend, err := Open(Auto, runtime.GOMAXPROCS(0))
		if err != nil {
			return Played{}, err
		}
		e.compile([]worker{{Backend: backend}})
		playing += e.share(ctx)
	}
	if !e.open() {
		return e.played(playing), nil
	}
	if err := ctx.Err(); err != nil {
		return e.played(playing), err
	}
	return e.played(playing), e.processorError()
}

// processorError is that of the first runner on the processor that failed. Unlike a GPU's, it ends the evaluation, once the
// others have finished their batches.
func (e *Evaluation) processorError() error {
	for _, r := range e.runners {
		if r.card == nil && r.err != nil {
			return r.err
		}
	}
	return nil
}

// open reports whether there are episodes to hand out, and time for them.
func (e *Evaluation) open() bool {
	return e.queue.Open() && (e.queue.Tally == nil || e.inTime())
}

func (e *Evaluation) inTime() bool { return e.until.IsZero() || time.Now().Before(e.until) }

// share plays until the range is closed or cancelled, the processor has failed, or all the GPUs have.
func (e *Evaluation) share(ctx context.Context) time.Duration {
	start := time.Now()
	// A runner may fail after the others have found nothing left to take.
	for e.open() && ctx.Err() == nil && e.Batch() > 0 && e.processorError() == nil {
		batches := make([]Span, len(e.runners))
		for i, r := range e.runners {
			if r.err == nil {
				batches[i] = e.take(r)
			}
		}
		var group sync.WaitGroup
		for i, r := range e.runners {
			group.Go(func() { e.play(ctx, r, batches[i]) })
		}
		group.Wait()
	}
	for _, r := range e.runners {
		if r.err != nil && r.card != nil {
			r.card.failed(r.err)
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

// load compiles the job for one of n workers. A GPU with several batches to play gets two runners, if there is room, so that it
// works for one while the host adds up the results of the other.
func (e *Evaluation) load(w worker, n int) []*runner {
	part := narrowed{w.Backend, (e.settings.Episodes-1)/int64(n) + 1}
	first := &runner{worker: w}
	if first.evaluator, first.err = rollout.NewEvaluatorAmong(e.among, part, e.policy, e.settings); first.err != nil {
		return []*runner{first}
	}
	if w.card != nil && part.lanes > int64(first.evaluator.Batch()) {
		if second, err := rollout.NewEvaluator(part, e.policy, e.settings); err == nil {
			return []*runner{first, {worker: w, evaluator: second}}
		}
	}
	return []*runner{first}
}

func (e *Evaluation) take(r *runner) Span {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if !e.open() || e.processorError() != nil {
		return Span{}
	}
	if len(e.runners) == 1 { // so that its lanes never wait for the longest episode of a batch
		return e.queue.Take(math.MaxInt64)
	}
	return e.queue.Take(int64(r.evaluator.Batch()))
}

// play takes one range after another. Whatever it does not finish goes back to the queue.
func (e *Evaluation) play(ctx context.Context, r *runner, span Span) {
	for ; span.Count > 0; span = e.take(r) {
		tally, err := r.evaluator.PlayWhile(ctx, span.First, span.Count, func(within rollout.Progress) { e.report(span, within) }, e.inTime)
		if !errors.Is(err, ctx.Err()) {
			e.mutex.Lock()
			r.err = err
			e.mutex.Unlock()
		}
		r.episodes += e.settle(span, tally)
		e.report(span, rollout.Progress{})
		if err != nil {
			return
		}
	}
}

// settle takes the finished start of a range, and returns its length.
func (e *Evaluation) settle(span Span, tally *rollout.Tally) int64 {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	done := tally.Progress().Done
	e.queue.GiveBack(Span{span.First + done, span.Count - done})
	if done > 0 {
		e.queue.Settle(span.First, tally)
	}
	return done
}

// report counts what a partial result would hold: the settled episodes, and those of a range in play that follows them.
func (e *Evaluation) report(span Span, within rollout.Progress) {
	if e.progress == nil {
		return
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	reached := e.queue.Progress()
	if span.First == e.queue.gap() {
		reached.Done, reached.Steps = reached.Done+within.Done, reached.Steps+within.Steps
	}
	if reached.Done >= e.reported {
		e.reported = reached.Done
		e.progress(reached)
	}
}

func appendNew(list []string, text string) []string {
	if slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func (e *Evaluation) played(playing time.Duration) Played {
	if e.queue.Tally == nil {
		return Played{}
	}
	notices := slices.Clone(e.notices)
	var backends, devices []string
	var told []*card
	rest := "its episodes were played again on the GPUs that still work"
	if last := e.runners[len(e.runners)-1]; last.card == nil {
		rest = fmt.Sprintf("the remaining %d episodes ran on the processor", last.episodes)
	}
	for _, r := range e.runners {
		info := r.Info()
		if r.episodes > 0 {
			backends, devices = appendNew(backends, info.Backend), appendNew(devices, info.Device)
		}
		if r.err != nil && r.card != nil && !slices.Contains(told, r.card) {
			told = append(told, r.card)
			notices = append(notices, fmt.Sprintf("%s failed on %s: %v; %s", info.Backend, info.Device, r.err, rest))
		}
	}
	where := ir.Info{Backend: strings.Join(backends, "+"), Device: strings.Join(devices, " + ")}
	return Played{e.queue.Tally, where, playing, notices}
}
