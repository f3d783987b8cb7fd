package cli

import (
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/logs"
)

const (
	// Folders are polled, since network file systems, where clusters keep logs, send no notice of changes.
	shortestRest = time.Second
	longestRest  = 30 * time.Second
	// restFactor keeps the share of time that following takes to about a fifth.
	restFactor = 4
	// atRestAfter is how long a last row waits for its newline, which a table saved by an editor never gets.
	atRestAfter = 2 * time.Minute
	// mostSurveyed is above the limit on files, which reading then reports.
	mostSurveyed = 200_000
	reportEvery  = 100 * time.Millisecond
)

// A follower reads some paths, and reads again what has changed for as long as anyone waits for that.
type follower struct {
	paths   []servedPath
	options analysis.LoadOptions
	stopped <-chan struct{}

	latest      atomic.Pointer[edition]
	wanted      chan struct{} // holds a token if a client has asked since the last look
	done, total atomic.Int64  // bytes of the reading in progress
}

// An edition is one reading. Number 0 stands for none yet.
type edition struct {
	number   int
	logs     *analysis.Logs
	err      error
	replaced chan struct{}
}

func follow(ctx context.Context, paths []servedPath, decimal string) *follower {
	f := &follower{paths: paths, stopped: ctx.Done(), wanted: make(chan struct{}, 1)}
	f.options = analysis.LoadOptions{Decimal: decimal, Cache: &analysis.Cache{}, Progress: func(_ string, done, total int64) {
		f.done.Store(done)
		f.total.Store(total)
	}}
	f.latest.Store(&edition{replaced: make(chan struct{})})
	go f.run(ctx)
	return f
}

func (f *follower) run(ctx context.Context) {
	for known := uint64(0); ; {
		start := time.Now()
		known = f.look(ctx, known)
		select {
		case <-time.After(min(max(shortestRest, restFactor*time.Since(start)), longestRest)):
		case <-ctx.Done():
		}
		select {
		case <-f.wanted:
		case <-ctx.Done():
			return
		}
	}
}

// look publishes a new edition unless the files are as they were known, and returns how they are.
func (f *follower) look(ctx context.Context, known uint64) uint64 {
	var sources []analysis.Source
	for _, p := range f.paths {
		source, release := p.open()
		defer release()
		sources = append(sources, source)
	}
	f.options.Following = time.Now().Add(-atRestAfter)
	state := survey(sources, f.options.Following)
	if state == known {
		return state
	}
	last := f.latest.Load()
	next := &edition{number: last.number + 1, replaced: make(chan struct{})}
	next.logs, next.err = analysis.Load(ctx, sources, f.options)
	f.latest.Store(next)
	close(last.replaced)
	if next.err == nil && last.number == 0 {
		_, _ = next.logs.List(ctx, analysis.View{}) // ready for the first page, which meets any error itself
	}
	return state
}

// survey returns a hash of the name, size and time of every file, and of whether it has changed since a time.
func survey(sources []analysis.Source, since time.Time) uint64 {
	state, seen := fnv.New64a(), 0
	for _, source := range sources {
		_ = fs.WalkDir(source.FS, source.Path, func(name string, entry fs.DirEntry, err error) error {
			if seen++; seen > mostSurveyed {
				return fs.SkipAll
			}
			if err != nil {
				fmt.Fprintln(state, name)
				return nil
			}
			if entry.IsDir() && name != "." && logs.Hidden(entry.Name()) {
				return fs.SkipDir
			}
			if info, err := entry.Info(); err == nil && !entry.IsDir() {
				fmt.Fprintln(state, name, info.Size(), info.ModTime().UnixNano(), info.ModTime().After(since))
			}
			return nil
		})
	}
	return state.Sum64()
}

// after waits for an edition other than the given one. A client that outlived the server may hold a later number.
func (f *follower) after(ctx context.Context, number int, progress analysis.Progress) (*analysis.Logs, int, error) {
	ticks := time.NewTicker(reportEvery)
	defer ticks.Stop()
	for {
		select {
		case f.wanted <- struct{}{}:
		default:
		}
		e := f.latest.Load()
		if e.number > 0 && e.number != number {
			return e.logs, e.number, e.err
		}
		select {
		case <-e.replaced:
		case <-ticks.C:
			if e.number == 0 && progress != nil {
				progress("reading", f.done.Load(), f.total.Load())
			}
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		case <-f.stopped:
			return nil, 0, context.Canceled
		}
	}
}
