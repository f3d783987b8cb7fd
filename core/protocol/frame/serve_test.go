package frame

import (
	"errors"
	"fmt"
	"testing"
)

func TestServeAnswersInOrderAndOutlivesFaults(t *testing.T) {
	sent, release := make(chan []byte, 16), make(chan struct{})
	receive := Serve(func(m Message, report func(any)) (any, []byte, error) {
		switch m.Type {
		case "slow":
			<-release
			report(1)
			return len(m.Data), m.Data[:2], nil
		case "panic":
			panic("oops")
		}
		return nil, nil, errors.New("unknown")
	}, func(frame []byte) error { sent <- frame; return nil })

	long := Message{ID: 1, Type: "slow", Data: make([]byte, MaxSize+1)}
	for _, m := range []Message{long, {ID: 1, Type: Cancel}, {ID: 2, Type: "panic"}, {ID: 3, Type: "other"}, {ID: 4, Type: "ping"}} {
		for _, f := range framesOf(t, m) {
			receive(f)
		}
	}
	close(release)
	var in Assembler
	for _, want := range []string{
		`1 progress 1 []`,
		`1 result 4000001 [0 0]`,
		`2 error {"message":"the panic request met a fault in Rollscope: oops"} []`,
		`3 error {"message":"unknown"} []`,
		`4 result {} []`,
	} {
		m, refusal := in.Add(<-sent)
		if refusal != nil {
			t.Fatal(refusal.Err)
		}
		if got := fmt.Sprintf("%d %s %s %v", m.ID, m.Type, m.Body, m.Data); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
