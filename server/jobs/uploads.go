package jobs

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/core/policy"
)

const uploadsLast = 24 * time.Hour

// setUpUploads gives uploads a quarter of the limit, which JetStream reserves at once.
func (s *Store) setUpUploads(ctx context.Context, limit int64) (err error) {
	s.uploads, err = s.bucket(ctx, "rollscope_uploads", func(c *jetstream.StreamConfig) {
		c.MaxAge, c.MaxBytes, c.Discard = uploadsLast, limit/4, jetstream.DiscardOld
	})
	if lacksStorage(err) {
		return fmt.Errorf("NATS has too little storage to reserve %g GB for uploads, which is a quarter of --max-data: "+
			"raise its max_file_store, or start the server with a smaller --max-data", float64(limit/4)/1e9)
	}
	return err
}

// Upload keeps a policy for a day, or until later uploads need its room, and returns its id. A job takes a copy.
func (s *Store) Upload(ctx context.Context, p *policy.Policy) (string, error) {
	if err := s.writable(); err != nil {
		return "", err
	}
	id, file := NewID(), p.Encode()
	if _, limit, err := s.Space(ctx); err != nil {
		return "", err
	} else if int64(len(file)) > limit/5 {
		return "", fmt.Errorf("a policy may take a fifth of the server's limit of %g GB: start it with a larger --max-data", float64(limit)/1e9)
	}
	return id, s.uploads.put(ctx, id, file)
}

func policyID(job string, index int) string { return fmt.Sprint(job, "-", index) }

// Policy returns the file of a policy that was uploaded, or that a job has.
func (s *Store) Policy(ctx context.Context, id string) (file []byte, err error) {
	owner, number, ofJob := strings.Cut(id, "-")
	index, _ := strconv.Atoi(number)
	switch {
	case !validID.MatchString(owner) || ofJob && id != policyID(owner, index):
		err = jetstream.ErrObjectNotFound
	case ofJob:
		file, err = s.files.get(ctx, policyObject(owner, index))
	default:
		file, err = s.uploaded(ctx, id)
	}
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil, fmt.Errorf("%w; an upload is evicted after a day, or when later ones fill a quarter of --max-data: "+
			"send it again, with fewer others or to a server with a larger --max-data", missing("policy", id))
	}
	return file, err
}

// uploaded counts an upload's chunks before each try to read it, since the oldest are evicted one by one and its description last.
func (s *Store) uploaded(ctx context.Context, id string) ([]byte, error) {
	info, err := s.uploads.info(ctx, id)
	if err != nil {
		return nil, err
	}
	subject := s.uploads.chunks(info.NUID)
	return retryWithin(ctx, transferTime(int(info.Size)), func(ctx context.Context) ([]byte, error) {
		counts, err := s.subjects(ctx, "OBJ_"+s.uploads.name, subject)
		if err != nil {
			return nil, err
		}
		if counts[subject] < uint64(info.Chunks) {
			return nil, jetstream.ErrObjectNotFound
		}
		return s.uploads.read(ctx, id)
	})
}
