package jobs

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// An eventReader reads one job's events in order.
//
// A cluster can lose a request for messages, or a consumer with its node. The client notices that by heartbeats, but only within
// one long wait. So after a silence the reader asks the stream itself whether it has missed anything.
type eventReader struct {
	store    *Store
	subject  string
	messages jetstream.MessagesContext
	sequence uint64 // of the last event that was read
	heard    time.Time
}

func (s *Store) readEvents(ctx context.Context, job string) (*eventReader, error) {
	r := &eventReader{store: s, subject: eventsSubject(job)}
	return r, r.subscribe(ctx)
}

func (r *eventReader) subscribe(ctx context.Context) error {
	consumer, err := retry(ctx, func(ctx context.Context) (jetstream.Consumer, error) {
		return r.store.js.OrderedConsumer(ctx, eventsStream, jetstream.OrderedConsumerConfig{
			FilterSubjects: []string{r.subject}, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: r.sequence + 1,
			InactiveThreshold: 2 * silence, MaxResetAttempts: 2,
		})
	})
	if err != nil {
		return err
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(16), jetstream.PullHeartbeat(2*beat), jetstream.PullExpiry(silence))
	if err == nil {
		r.messages, r.heard = messages, time.Now()
	}
	return err
}

func (r *eventReader) close() { r.messages.Stop() }

// next returns no message if none comes within the wait.
func (r *eventReader) next(ctx context.Context, wait time.Duration) (jetstream.Msg, *jetstream.MsgMetadata, error) {
	moment, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	m, err := r.messages.Next(jetstream.NextContext(moment))
	switch {
	case err != nil && moment.Err() == nil:
		return nil, nil, err
	case err != nil && ctx.Err() == nil && time.Since(r.heard) > silence:
		return nil, nil, r.catchUp(ctx)
	case err != nil:
		return nil, nil, ctx.Err()
	}
	about, err := m.Metadata()
	if err != nil {
		return nil, nil, fault{err}
	}
	r.sequence, r.heard = about.Sequence.Stream, time.Now()
	return m, about, nil
}

// catchUp subscribes again if the stream has an event that has not come.
func (r *eventReader) catchUp(ctx context.Context) error {
	last, err := retry(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return r.store.events.GetLastMsgForSubject(ctx, r.subject)
	})
	if r.heard = time.Now(); err != nil || last.Sequence <= r.sequence {
		return err
	}
	r.close()
	return r.subscribe(ctx)
}
