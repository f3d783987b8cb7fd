package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/rollscope/rollscope/server/jobs"
	"github.com/rollscope/rollscope/server/token"
)

func (s *serveCommand) dataDir() (string, error) {
	if s.Data != "" {
		return s.Data, nil
	}
	home, err := token.Home()
	return filepath.Join(home, "server"), err
}

// openJobs falls back on a temporary folder, and then on no jobs at all, since showing logs needs neither.
func (s *serveCommand) openJobs(ctx context.Context, c console) (_ *jobs.Store, release func(), err error) {
	options := jobs.Options{URL: s.NATS, Replicas: s.Replicas, Limit: int64(s.MaxData * 1e9)}
	var store *jobs.Store
	if options.Dir, err = s.dataDir(); err == nil || s.NATS != "" {
		store, err = jobs.Open(ctx, options)
	}
	if err == nil {
		return store, store.Close, nil
	} else if s.NATS != "" || errors.Is(err, jobs.ErrVersion) || ctx.Err() != nil {
		return nil, nil, err
	}
	c.warn("%v; jobs and shares go to a temporary folder, and are lost when this server stops", err)
	if options.Dir, err = os.MkdirTemp("", "rollscope-"); err == nil {
		store, err = jobs.Open(ctx, options)
	}
	remove := func() { _ = os.RemoveAll(options.Dir) } // the system clears it in time
	if err != nil {
		c.warn("%v; this server takes no jobs", err)
		return nil, remove, nil
	}
	return store, func() { store.Close(); remove() }, nil
}

func (s *serveCommand) keepToken(c console) string {
	if s.Token != "" {
		return s.Token
	}
	dir, err := s.dataDir()
	kept := jobs.NewID()
	if err == nil {
		kept, err = token.Keep(dir)
	}
	if err != nil {
		c.warn("the token will change when the server starts again: %v", err)
	}
	return kept
}
