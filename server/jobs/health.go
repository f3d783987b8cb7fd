package jobs

import (
	"errors"
	"fmt"
	"time"
)

// A setback is work that was put back because an external NATS stored nothing for as long as one waits.
type setback struct {
	error
	at time.Time
}

// Health says why jobs cannot go on, or returns nil.
func (s *Store) Health() error {
	if err := s.writable(); err != nil {
		return err
	}
	if !s.conn.IsConnected() {
		return errors.New("NATS cannot be reached")
	}
	// While the cause lasts, the next try fails within this time.
	if last := s.setback.Load(); last != nil && time.Since(last.at) < patience+3*attemptTime {
		return fmt.Errorf("NATS does not store what it is sent (%w): if its disk is full, make room and restart it", last.error)
	}
	return nil
}

// writable says why the embedded server cannot write, or returns nil.
func (s *Store) writable() error {
	if s.embedded == nil {
		return nil
	}
	if failure := s.embedded.broken.Load(); failure != nil {
		return *failure
	}
	return nil
}

// noteSetback is told why work was put back.
func (s *Store) noteSetback(err error) {
	if s.embedded == nil && !final(err) {
		s.setback.Store(&setback{err, time.Now()})
	}
}

// present returns a job as clients see it: with its place in the queue, and with the reason if it cannot go on.
func (s *Store) present(r record) Job {
	job := s.index.placed(r)
	if err := s.Health(); err != nil && !job.Over() {
		job.Stalled, job.Rate, job.SecondsLeft = err.Error(), 0, 0
	} else if r.Env != "" && !job.Over() && !s.staffed(r.Queue) {
		job.Stalled, job.Rate, job.SecondsLeft = "it waits for a worker that offers "+r.Env, 0, 0
	}
	return job
}
