package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const maxShare = 50_000_000 // bytes

// Share describes what a short link opens. Whoever knows its id can read it.
type Share struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"`
	Size    int64     `json:"size"`
	Created time.Time `json:"created"`
}

// Share stores data under a new id.
func (s *Store) Share(ctx context.Context, title string, data []byte) (string, error) {
	switch {
	case len(data) == 0 || len(data) > maxShare:
		return "", fmt.Errorf("a share holds from 1 byte to %d MB, not %d bytes", maxShare/1_000_000, len(data))
	case len(title) > maxTitle:
		return "", fmt.Errorf("a title is limited to %d bytes", maxTitle)
	}
	if err := s.writable(); err != nil {
		return "", err
	}
	if err := s.claim(ctx, len(data)); err != nil {
		return "", err
	}
	id := NewID()
	return id, s.shares.putDescribed(ctx, jetstream.ObjectMeta{Name: id, Description: title}, data)
}

// Shares lists the shares, newest first.
func (s *Store) Shares(ctx context.Context) ([]Share, error) {
	objects, err := s.shares.list(ctx, "")
	shares := []Share{}
	for _, o := range objects {
		shares = append(shares, Share{o.Name, o.Description, int64(o.Size), o.ModTime})
	}
	slices.SortFunc(shares, func(a, b Share) int { return b.Created.Compare(a.Created) })
	return shares, err
}

// Shared returns the data of a share.
func (s *Store) Shared(ctx context.Context, id string) ([]byte, error) {
	if !validID.MatchString(id) {
		return nil, missing("share", id)
	}
	data, err := s.shares.get(ctx, id)
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return nil, missing("share", id)
	}
	return data, err
}

// Unshare revokes a share. One that is gone already is no error.
func (s *Store) Unshare(ctx context.Context, id string) error {
	if !validID.MatchString(id) {
		return missing("share", id)
	}
	defer s.freed()
	return s.shares.remove(ctx, id)
}
