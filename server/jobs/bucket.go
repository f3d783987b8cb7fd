package jobs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A bucket is an object store whose calls outlast an election.
type bucket struct {
	name    string
	objects jetstream.ObjectStore
	stream  jetstream.Stream
}

func (s *Store) bucket(ctx context.Context, name string, adjust func(*jetstream.StreamConfig)) (*bucket, error) {
	return retry(ctx, func(ctx context.Context) (_ *bucket, err error) {
		b := &bucket{name: name}
		create := func() error {
			_, err := s.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: name, Replicas: s.replicas})
			return err
		}
		if b.stream, err = s.behind(ctx, "OBJ_"+name, create, adjust); err == nil {
			b.objects, err = s.js.ObjectStore(ctx, name)
		}
		return b, err
	})
}

// NATS's ADR-20 gives the subjects of an object.
func (b *bucket) chunks(id string) string { return "$O." + b.name + ".C." + id }
func (b *bucket) meta(name string) string {
	return "$O." + b.name + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

// transferTime allows for 2 MB a second.
func transferTime(size int) time.Duration {
	return attemptTime + time.Duration(size/2)*time.Microsecond
}

func (b *bucket) put(ctx context.Context, name string, data []byte) error {
	return b.putDescribed(ctx, jetstream.ObjectMeta{Name: name}, data)
}

func (b *bucket) putDescribed(ctx context.Context, meta jetstream.ObjectMeta, data []byte) error {
	meta.Opts = &jetstream.ObjectMetaOptions{ChunkSize: uint32(min(1+len(data), 128<<10))} // a buffer of that size is made for each call
	_, err := retryWithin(ctx, transferTime(len(data)), func(ctx context.Context) (*jetstream.ObjectInfo, error) {
		return b.objects.Put(ctx, meta, bytes.NewReader(data))
	})
	return err
}

func (b *bucket) info(ctx context.Context, name string) (*jetstream.ObjectInfo, error) {
	return retry(ctx, func(ctx context.Context) (*jetstream.ObjectInfo, error) { return b.objects.GetInfo(ctx, name) })
}

func (b *bucket) get(ctx context.Context, name string) ([]byte, error) {
	info, err := b.info(ctx, name)
	if err != nil {
		return nil, err
	}
	return retryWithin(ctx, transferTime(int(info.Size)), func(ctx context.Context) ([]byte, error) {
		return b.read(ctx, name)
	})
}

// read is one try.
func (b *bucket) read(ctx context.Context, name string) ([]byte, error) {
	object, err := b.objects.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(object)
}

func (b *bucket) getJSON(ctx context.Context, name string, v any) error {
	text, err := b.get(ctx, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, v)
}

// list reads the names of the whole bucket, to find those with a prefix.
func (b *bucket) list(ctx context.Context, prefix string) ([]*jetstream.ObjectInfo, error) {
	all, err := retryWithin(ctx, 3*attemptTime, func(ctx context.Context) ([]*jetstream.ObjectInfo, error) {
		all, err := b.objects.List(ctx)
		if errors.Is(err, jetstream.ErrNoObjectsFound) {
			err = nil
		}
		return all, cmp.Or(err, ctx.Err()) // a list that is cut short has no error of its own
	})
	// An object that is replaced meanwhile is listed twice.
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b *jetstream.ObjectInfo) int { return strings.Compare(a.Name, b.Name) })
	all = slices.CompactFunc(all, func(a, b *jetstream.ObjectInfo) bool { return a.Name == b.Name })
	return slices.DeleteFunc(all, func(o *jetstream.ObjectInfo) bool { return !strings.HasPrefix(o.Name, prefix) }), err
}

// remove does without Delete, which leaves a marker for ever. A missing object is no error.
func (b *bucket) remove(ctx context.Context, name string) error {
	info, err := b.info(ctx, name)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil
	}
	if err == nil {
		err = purge(ctx, b.stream, b.meta(name))
	}
	if err != nil {
		return err
	}
	return purge(ctx, b.stream, b.chunks(info.NUID))
}
