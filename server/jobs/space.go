package jobs

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

var errFull = errors.New("delete old jobs or shares, or start the server with a larger --max-data")

// space is a recent measure of the store, with what this process has added since.
type space struct {
	sync.Mutex
	used, limit int64
	measured    time.Time
}

// Space returns the bytes that jobs and shares take, and may take.
func (s *Store) Space(ctx context.Context) (used, limit int64, err error) {
	s.space.Lock()
	defer s.space.Unlock()
	if time.Since(s.space.measured) < time.Second {
		return s.space.used, s.space.limit, nil
	}
	agreed, err := s.agree(ctx, 0)
	if err != nil {
		return 0, 0, err
	}
	for _, name := range []string{eventsStream, "KV_" + s.records.Bucket(), "OBJ_" + s.files.name, "OBJ_" + s.runs.name, "OBJ_" + s.shares.name} {
		stream, err := retry(ctx, func(ctx context.Context) (jetstream.Stream, error) { return s.js.Stream(ctx, name) })
		if err != nil {
			return 0, 0, err
		}
		used += int64(stream.CachedInfo().State.Bytes)
	}
	s.space.used, s.space.limit, s.space.measured = used, agreed.Limit, time.Now()
	return used, agreed.Limit, nil
}

// claim refuses to store size more bytes past the limit.
func (s *Store) claim(ctx context.Context, size int) error {
	if _, _, err := s.Space(ctx); err != nil {
		return err
	}
	s.space.Lock()
	defer s.space.Unlock()
	if s.space.used+int64(size) > s.space.limit {
		return fmt.Errorf("the server's data would pass its limit of %g GB: %w", float64(s.space.limit)/1e9, errFull)
	}
	s.space.used += int64(size)
	return nil
}

func (s *Store) freed() {
	s.space.Lock()
	defer s.space.Unlock()
	s.space.measured = time.Time{}
}
