// Package work spreads jobs over the processor's cores, with progress and cancellation.
package work

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Tick records that n more units of work are done. Its error means that the job should stop.
type Tick func(n int64) error

// Each runs job for 0 ≤ i < n and returns the first error. It calls report, with the units done so
// far, only on the calling goroutine. With one core the jobs run there too, because WebAssembly
// never preempts a goroutine and a browser can only cancel from within report.
func Each(ctx context.Context, n int, report func(done int64), job func(i int, tick Tick) error) error {
	var done, next atomic.Int64
	worker := func(ctx context.Context, notify func()) error {
		tick := func(n int64) error {
			done.Add(n)
			notify()
			return ctx.Err()
		}
		for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			if err := job(i, tick); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	workers := min(n, runtime.GOMAXPROCS(0))
	if workers <= 1 {
		return worker(ctx, func() { report(done.Load()) })
	}

	group, shared := errgroup.WithContext(ctx)
	advanced := make(chan struct{}, 1)
	for range workers {
		group.Go(func() error {
			return worker(shared, func() {
				select {
				case advanced <- struct{}{}:
				default:
				}
			})
		})
	}
	var err error
	go func() {
		err = group.Wait()
		close(advanced)
	}()
	for range advanced {
		report(done.Load())
	}
	return cmp.Or(err, ctx.Err()) // the last report may have cancelled it
}
