package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/internal/device"
)

// Each queue has its own executors, so that none waits for another. Each back end also has a queue, of its name.
const (
	jobQueue   = "jobs"
	quickQueue = "quick" // evaluations of a second or two
	autoQueue  = device.Auto
	trainQueue = "train"
	// narrow ends the name of a second queue for each that can reach a GPU. It has the shards that a GPU takes several of at once.
	narrow = "-narrow"
)

// enqueue offers a job to the leaders, unless it is on offer or being led.
func (s *Store) enqueue(ctx context.Context, id string) error {
	_, err := s.publish(ctx, queueSubject(jobQueue, id), id, jetstream.WithExpectLastSequencePerSubject(0))
	if conflict(err) {
		return nil
	}
	return err
}

func (s *Store) consumer(ctx context.Context, name string) (jetstream.Consumer, error) {
	return retry(ctx, func(ctx context.Context) (jetstream.Consumer, error) {
		return s.js.CreateOrUpdateConsumer(ctx, queueStream, jetstream.ConsumerConfig{
			Durable: name, FilterSubject: queueSubject(name, "*"), AckWait: silence, MaxAckPending: -1, MaxWaiting: 10_000,
		})
	})
}

// receive waits a moment for a message, and returns nil if none comes. A longer request could be lost with a node.
func (s *Store) receive(ctx context.Context, consumer jetstream.Consumer) jetstream.Msg {
	if s.writable() != nil { // the work would fail, and each delivery counts against it
		sleep(ctx, pause)
		return nil
	}
	moment, cancel := context.WithTimeout(ctx, 2*beat)
	defer cancel()
	m, err := consumer.Next(jetstream.FetchContext(moment))
	if err != nil && !errors.Is(err, nats.ErrTimeout) {
		sleep(moment, pause)
	}
	return m
}

// hold keeps a message from others while work runs. If that fails, the message is delivered again.
func (s *Store) hold(ctx context.Context, m jetstream.Msg, work func() error) error {
	held, release := context.WithCancel(context.Background())
	go func() {
		for sleep(held, beat) {
			_ = m.InProgress() // if several are lost, the work is done twice, which is harmless
		}
	}()
	err := work()
	release()
	switch {
	case err == nil:
		_ = m.Ack() // likewise
	case errors.Is(err, errSuperseded): // the message is another's by now
	case ctx.Err() != nil:
		_ = m.Nak()
	default:
		slog.Warn("work is put back", "subject", m.Subject(), "error", err)
		s.noteSetback(err)
		_ = m.NakWithDelay(beat)
	}
	return err
}

// A fault ends a job, or one policy's or session's part in it. Any other error only puts the work back in the queue.
type fault struct{ error }

// guarded turns a panic into a fault.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a job panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fault{fmt.Errorf("it met a fault in Rollscope: %v", cause)}
		}
	}()
	return work()
}

// lasting is for what must be saved although the work was stopped.
func lasting(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 3 * time.Second
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return longer, func() { stop(); cancel() }
}
