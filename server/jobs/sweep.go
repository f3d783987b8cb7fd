package jobs

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"
)

const (
	sweepInterval = 10 * time.Minute
	// abandoned is the age past which an object with no job belongs to no submission either.
	abandoned = time.Hour
)

// Delete removes a job that is over, and all that it stored.
func (s *Store) Delete(ctx context.Context, id string) error {
	r, err := s.ended(ctx, id)
	if err = cmp.Or(err, s.writable()); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if _, err = retry(ctx, func(ctx context.Context) (any, error) { return nil, s.records.Purge(ctx, id) }); err != nil {
		return err
	}
	s.index.drop(id)
	slog.Info("job deleted", "job", id)
	return s.removeObjects(ctx, r)
}

func (s *Store) removeObjects(ctx context.Context, r record) error {
	defer s.freed()
	var group errgroup.Group
	group.SetLimit(8)
	remove := func(b *bucket, name string) { group.Go(func() error { return b.remove(ctx, name) }) }
	remove(s.files, inputObject(r.ID))
	remove(s.files, reportObject(r.ID))
	for i := range r.Policies {
		remove(s.files, policyObject(r.ID, i))
		remove(s.files, tallyObject(r.ID, i))
	}
	if r.Kind != Training {
		return group.Wait()
	}
	written, err := s.runs.list(ctx, r.ID+"/")
	for _, object := range written {
		remove(s.runs, object.Name)
	}
	return errors.Join(err, group.Wait())
}

func (s *Store) sweepOften(ctx context.Context) {
	for ok := true; ok; ok = sleep(ctx, sweepInterval) {
		if err := s.sweep(ctx, abandoned); err != nil && ctx.Err() == nil {
			slog.Warn("cannot sweep the store", "error", err)
		}
	}
}

// sweep mends what a process left half done when it died, at least age ago.
func (s *Store) sweep(ctx context.Context, age time.Duration) (err error) {
	for _, r := range s.index.records() {
		if !r.Over() {
			err = cmp.Or(err, s.enqueue(ctx, r.ID))
		}
	}
	err = cmp.Or(err, s.records.PurgeDeletes(ctx, jetstream.DeleteMarkersOlderThan(time.Minute)))
	told, failure := s.subjects(ctx, eventsStream, eventsSubject("*"))
	for subject := range told {
		if r, absent := s.record(ctx, strings.TrimPrefix(subject, eventsSubject(""))); r.Over() || errors.Is(absent, ErrNotFound) {
			err = cmp.Or(err, purge(ctx, s.events, subject))
		}
	}
	return errors.Join(err, failure, s.sweepBucket(ctx, s.files, age), s.sweepBucket(ctx, s.runs, age), s.sweepBucket(ctx, s.shares, age))
}

func (s *Store) subjects(ctx context.Context, name, filter string) (map[string]uint64, error) {
	return retry(ctx, func(ctx context.Context) (map[string]uint64, error) {
		stream, err := s.js.Stream(ctx, name) // Info changes its receiver
		if err != nil {
			return nil, err
		}
		info, err := stream.Info(ctx, jetstream.WithSubjectFilter(filter))
		if err != nil {
			return nil, err
		}
		return info.State.Subjects, nil
	})
}

// sweepBucket removes the objects of no job, and the chunks of no object.
func (s *Store) sweepBucket(ctx context.Context, b *bucket, age time.Duration) error {
	loose, err := s.subjects(ctx, "OBJ_"+b.name, b.chunks("*"))
	if err != nil {
		return err
	}
	objects, err := b.list(ctx, "")
	if err != nil {
		return err
	}
	for _, object := range objects {
		delete(loose, b.chunks(object.NUID))
		job, _, ofJob := strings.Cut(object.Name, "/")
		r, _, known := s.index.get(job)
		if !ofJob || time.Since(object.ModTime) < age {
			continue
		}
		if !known {
			_, absent := s.record(ctx, job)
			known = !errors.Is(absent, ErrNotFound)
		}
		if !known || r.Over() && strings.HasPrefix(object.Name, shardObjects(job)) {
			err = cmp.Or(err, b.remove(ctx, object.Name))
		}
	}
	for subject := range loose {
		if last, absent := b.stream.GetLastMsgForSubject(ctx, subject); absent == nil && time.Since(last.Time) >= age {
			err = cmp.Or(err, purge(ctx, b.stream, subject))
		}
	}
	return err
}
