package jobs

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

func TestASmallNATSIsNamed(t *testing.T) {
	nats := must(server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: t.TempDir(), JetStreamMaxStore: 1e9,
	}))
	nats.Start()
	defer nats.Shutdown()
	nats.ReadyForConnections(patience)
	ctx, cancel := context.WithTimeout(t.Context(), patience/2) // it must not be tried again and again
	defer cancel()
	_, err := Open(ctx, Options{URL: nats.ClientURL(), Limit: 10e9})
	if said := fmt.Sprint(err); ctx.Err() != nil || !strings.Contains(said, "2.5 GB") || !strings.Contains(said, "max_file_store") {
		t.Errorf("it said %q", said)
	}
	must(Open(t.Context(), Options{URL: nats.ClientURL(), Limit: 2e9})).Close()
}

func TestAnEvictedUploadIsNamed(t *testing.T) {
	s := must(Open(t.Context(), Options{Dir: t.TempDir(), Limit: 4e6}))
	defer s.Close()
	ids := []string{NewID(), NewID(), NewID()}
	for _, id := range ids { // the third takes some of the first one's room
		must(0, s.uploads.put(t.Context(), id, make([]byte, 400_000)))
	}
	must(s.uploads.info(t.Context(), ids[0]))
	if _, err := s.Policy(t.Context(), ids[0]); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "evicted") {
		t.Errorf("the first gave %v", err)
	}
	if file := must(s.Policy(t.Context(), ids[1])); len(file) != 400_000 {
		t.Errorf("the second has %d bytes", len(file))
	}
}
