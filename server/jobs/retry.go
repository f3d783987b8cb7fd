package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	attemptTime = 5 * time.Second
	// patience covers a cluster's election of new leaders.
	patience = 40 * time.Second
	pause    = 250 * time.Millisecond
)

// retry repeats a call to JetStream that finds no answer. The call must be harmless if it took effect after all.
func retry[T any](ctx context.Context, call func(context.Context) (T, error)) (T, error) {
	return retryWithin(ctx, attemptTime, call)
}

func retryWithin[T any](ctx context.Context, limit time.Duration, call func(context.Context) (T, error)) (T, error) {
	for began := time.Now(); ; {
		attempt, cancel := context.WithTimeout(ctx, limit)
		value, err := call(attempt)
		cancel()
		if err == nil || final(err) || time.Since(began) > patience {
			return value, err
		}
		if awake := sleep(ctx, pause); !awake {
			return value, err
		}
	}
}

// final reports whether an error is an answer, as opposed to the lack of one.
func final(err error) bool {
	const storeFailed = 10077 // a stream is at a limit
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.Code < 500 || api.ErrorCode == storeFailed || lacksStorage(err)
	}
	answers := []error{jetstream.ErrKeyNotFound, jetstream.ErrObjectNotFound, nats.ErrConnectionClosed, nats.ErrMaxPayload}
	return slices.ContainsFunc(answers, func(answer error) bool { return errors.Is(err, answer) })
}

// lacksStorage reports whether JetStream could not reserve room for a stream, on a single server or on any node of a cluster.
func lacksStorage(err error) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && strings.Contains(api.Description, "insufficient storage")
}

// conflict reports whether a write was refused because its subject had changed, or was changing in a cluster.
func conflict(err error) bool {
	const wrongSequence, sequenceInFlight = 10071, 10164
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (api.ErrorCode == wrongSequence || api.ErrorCode == sequenceInFlight)
}

// sleep reports whether ctx outlasted it.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (s *Store) publish(ctx context.Context, subject string, v any, options ...jetstream.PublishOpt) (sequence uint64, err error) {
	ack, err := retry(ctx, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, subject, encode(v), options...)
	})
	if err != nil {
		return 0, err
	}
	return ack.Sequence, nil
}

func purge(ctx context.Context, stream jetstream.Stream, subject string) error {
	_, err := retry(ctx, func(ctx context.Context) (any, error) {
		return nil, stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
	})
	return err
}
