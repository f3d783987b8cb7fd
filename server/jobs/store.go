// Package jobs keeps evaluations, training runs and shares in NATS JetStream, and does the work.
//
// A job is a record, and a message in a work queue. Whichever process holds that message leads the job: it queues a few shards
// at a time, and reads what became of them from the job's events. Queued messages that are not kept alive are delivered again,
// so a leader or a worker can die at any point. The next leader reads the events from their start.
//
// The names of this package may change in any release.
package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/engine/ir"
)

const (
	// formatVersion covers the streams, the records, the objects and the messages.
	formatVersion = 1

	// defaultLimit holds until a server has set one.
	defaultLimit = 10e9

	queueStream  = "ROLLSCOPE_QUEUE"
	eventsStream = "ROLLSCOPE_EVENTS"
)

func queueSubject(queue, job string) string { return "rollscope.queue." + queue + "." + job }
func eventsSubject(job string) string       { return "rollscope.events." + job }

// ErrVersion is matched by the error for a store that this release must not work on.
var ErrVersion = errors.New("use the same release of Rollscope everywhere")

// Options say where the jobs are kept.
type Options struct {
	URL      string // of a NATS cluster; if empty, a server is embedded
	Dir      string // of the embedded server
	Replicas int    // of new streams; by default 3 in a cluster
	// Limit bounds the bytes of jobs and shares. A server sets it, with the version of the arithmetic. A worker leaves it 0.
	Limit int64
}

// Store is a connection to the jobs. It is safe for concurrent use.
type Store struct {
	embedded       *embedded // or nil
	conn           *nats.Conn
	js             jetstream.JetStream
	replicas       int
	queues, events jetstream.Stream
	self           atomic.Pointer[Worker] // that this process is, or nil
	cluster        *clusterHost

	settings, records, leases    jetstream.KeyValue
	uploads, files, runs, shares *bucket

	index    index
	registry registry
	space    space
	setback  atomic.Pointer[setback]
	stop     []func() // in the order of starting
}

// settings are what the server that started last decided.
type settings struct {
	Version  int   `json:"version"`
	Numerics int   `json:"numerics"`
	Limit    int64 `json:"limit"`
}

// Open connects, and sets up what is missing. ctx limits only that.
func Open(ctx context.Context, o Options) (*Store, error) {
	s := &Store{}
	err := s.connect(o)
	if err == nil {
		err = s.setUp(ctx, o.Limit)
	}
	if err == nil {
		err = s.follow(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the connection, and any embedded server.
func (s *Store) Close() {
	for _, stop := range slices.Backward(s.stop) {
		stop()
	}
}

func (s *Store) connect(o Options) (err error) {
	options := []nats.Option{nats.Name("rollscope"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.PingInterval(5 * time.Second)}
	if o.URL == "" {
		server, stop, err := embed(o.Dir)
		if err != nil {
			return err
		}
		s.embedded, s.stop = server, append(s.stop, stop)
		options = append(options, nats.InProcessServer(server))
	}
	if s.conn, err = nats.Connect(o.URL, options...); err != nil {
		return fmt.Errorf("cannot connect to NATS: %w", err)
	}
	s.stop = append(s.stop, s.conn.Close)
	s.replicas = cmp.Or(o.Replicas, 1)
	if s.conn.ConnectedClusterName() != "" {
		s.replicas = cmp.Or(o.Replicas, 3)
	}
	s.cluster = newClusterHost(s)
	s.js, err = jetstream.New(s.conn)
	return err
}

func (s *Store) setUp(ctx context.Context, limit int64) (err error) {
	if s.settings, err = s.keyValue(ctx, "rollscope_settings"); err != nil {
		return fmt.Errorf("cannot keep %d copies of the jobs in JetStream: %w", s.replicas, err)
	}
	agreed, err := s.agree(ctx, limit)
	if err != nil {
		return err
	}
	for name, kv := range map[string]*jetstream.KeyValue{"rollscope_jobs": &s.records, "rollscope_leases": &s.leases} {
		if *kv, err = s.keyValue(ctx, name); err != nil {
			return err
		}
	}
	for name, b := range map[string]**bucket{"rollscope_files": &s.files, "rollscope_runs": &s.runs, "rollscope_shares": &s.shares} {
		if *b, err = s.bucket(ctx, name, func(*jetstream.StreamConfig) {}); err != nil {
			return err
		}
	}
	if err := s.setUpUploads(ctx, agreed.Limit); err != nil {
		return err
	}
	if s.queues, err = s.stream(ctx, queueStream, queueSubject("*", "*"), jetstream.WorkQueuePolicy); err != nil {
		return err
	}
	s.events, err = s.stream(ctx, eventsStream, eventsSubject("*"), jetstream.LimitsPolicy)
	return err
}

// agree refuses the data of a later release. Then a server, which gives a limit, stores its settings, and a worker checks its own.
func (s *Store) agree(ctx context.Context, limit int64) (settings, error) {
	own := settings{formatVersion, ir.TrainingVersion, cmp.Or(limit, defaultLimit)}
	stored := own
	entry, err := retry(ctx, func(ctx context.Context) (jetstream.KeyValueEntry, error) { return s.settings.Get(ctx, "settings") })
	if err == nil {
		err = json.Unmarshal(entry.Value(), &stored)
	}
	switch {
	case err != nil && !errors.Is(err, jetstream.ErrKeyNotFound):
		return own, err
	case stored.Version > formatVersion:
		return own, fmt.Errorf("a later Rollscope wrote these jobs (format %d): upgrade this one, and %w", stored.Version, ErrVersion)
	case limit == 0 && stored.Numerics != own.Numerics:
		return own, fmt.Errorf("the server has version %d of the arithmetic and this worker version %d: %w", stored.Numerics, own.Numerics, ErrVersion)
	case limit == 0:
		return stored, nil
	}
	_, err = retry(ctx, func(ctx context.Context) (uint64, error) { return s.settings.Put(ctx, "settings", encode(own)) })
	return own, err
}

func (s *Store) stream(ctx context.Context, name, subject string, retention jetstream.RetentionPolicy) (jetstream.Stream, error) {
	return retry(ctx, func(ctx context.Context) (jetstream.Stream, error) {
		stream, err := s.js.Stream(ctx, name)
		if errors.Is(err, jetstream.ErrStreamNotFound) {
			return s.js.CreateStream(ctx, jetstream.StreamConfig{Name: name, Subjects: []string{subject}, Retention: retention, Replicas: s.replicas})
		}
		return stream, err
	})
}

// behind sets up the stream of a bucket. Reads go to its leader, since a follower may not have the latest write.
func (s *Store) behind(ctx context.Context, name string, create func() error, adjust func(*jetstream.StreamConfig)) (jetstream.Stream, error) {
	stream, err := s.js.Stream(ctx, name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		failure := create() // harmless if another process was first
		if stream, err = s.js.Stream(ctx, name); err != nil {
			err = cmp.Or(failure, err)
		}
	}
	if err != nil {
		return nil, err
	}
	config := stream.CachedInfo().Config
	was := config
	config.AllowDirect = false
	adjust(&config)
	if was.AllowDirect || was.MaxBytes != config.MaxBytes {
		return s.js.UpdateStream(ctx, config)
	}
	return stream, nil
}

func (s *Store) keyValue(ctx context.Context, name string) (jetstream.KeyValue, error) {
	return retry(ctx, func(ctx context.Context) (jetstream.KeyValue, error) {
		create := func() error {
			_, err := s.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, Replicas: s.replicas})
			return err
		}
		if _, err := s.behind(ctx, "KV_"+name, create, func(*jetstream.StreamConfig) {}); err != nil {
			return nil, err
		}
		return s.js.KeyValue(ctx, name)
	})
}

// encode is for values that always have a JSON form.
func encode(v any) []byte {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return text
}
