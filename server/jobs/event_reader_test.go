package jobs

import (
	"slices"
	"testing"
	"time"
)

func TestEventsComeAlthoughTheirConsumerFallsSilent(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	r := must(s.readEvents(ctx, "job"))
	defer func() { r.close() }()
	var got []string
	readUntil := func(count int) {
		for tries := 0; len(got) < count && tries < 2000; tries++ {
			m, _, err := r.next(ctx, 10*time.Millisecond)
			if err != nil {
				t.Fatal(err)
			} else if m != nil {
				got = append(got, string(m.Data()))
			}
		}
	}
	must(s.publish(ctx, eventsSubject("job"), 1))
	readUntil(1)

	r.close()
	r.messages, r.heard = must(s.readEvents(ctx, "another")).messages, time.Now().Add(-silence)
	must(s.publish(ctx, eventsSubject("job"), 2))
	must(s.publish(ctx, eventsSubject("job"), 3))
	if readUntil(3); !slices.Equal(got, []string{"1", "2", "3"}) {
		t.Errorf("read %v", got)
	}
}
