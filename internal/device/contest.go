package device

import (
	"context"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
)

// A Player evaluates one candidate with a cache. Several may run at once, of which one is in the foreground and may show its progress.
type Player func(cache *Cache, e race.Evaluation, foreground bool) (*rollout.Result, error)

// RunContest plays a contest on the named back end, and returns what was played. Policies whose round is too small to fill the devices
// play side by side. A candidate whose evaluation fails is withdrawn, unless ctx is done.
func RunContest(ctx context.Context, backend string, c *race.Contest, play Player) (race.Totals, error) {
	began, caches := time.Now(), make([]Cache, Streams)
	defer func() {
		for i := range caches {
			caches[i].Close()
		}
	}()
	_, episodes := c.Progress()
	var mutex sync.Mutex // guards the contest and the round
	err := c.Run(func(round []race.Evaluation) error {
		job := Job{Episodes: episodes, Policies: len(round)}
		playNext := func(stream int) (more bool) {
			mutex.Lock()
			defer mutex.Unlock()
			if len(round) == 0 || ctx.Err() != nil {
				return false
			}
			e := round[0]
			round, caches[stream].Backend, caches[stream].Job = round[1:], backend, job
			mutex.Unlock()
			result, err := play(&caches[stream], e, stream == 0)
			mutex.Lock()
			if result != nil {
				e.Show(result)
			}
			if err != nil && ctx.Err() == nil {
				e.Fail(err)
			}
			return true
		}
		// The first plays alone. That picks the devices, and leaves their kernels compiled for the others.
		streams := 1
		if playNext(0); caches[0].evaluation != nil {
			streams = caches[0].evaluation.sideBySide(job)
		}
		var group sync.WaitGroup
		for stream := range caches {
			if stream >= streams {
				caches[stream].Close()
				continue
			}
			group.Go(func() {
				for playNext(stream) {
				}
			})
		}
		group.Wait()
		return context.Cause(ctx)
	})
	played, _ := c.Progress()
	played.Seconds = min(played.Seconds, time.Since(began).Seconds())
	return played, err
}
