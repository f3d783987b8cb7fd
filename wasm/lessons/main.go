//go:build js

// Lessons is the module of the teaching page. It speaks the protocol's frames without package protocol, whose handlers would
// add half to what a hall of students downloads at once. Each request here has one result, and no data.
package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/rollscope/rollscope/core/asset"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/lesson"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

const version = 1

type header[Body any] struct {
	Version int    `json:"v"`
	ID      uint32 `json:"id"`
	Type    string `json:"type"`
	Body    Body   `json:"body"`
}

func main() {
	debug.SetGCPercent(300) // the heap is small, and collecting it is a third of the time that tracing takes
	asset.Read = worker.Asset
	player := lesson.NewPlayer(wasm.Browser())
	// A request may wait for an asset, which the listener must not. So each waits in a goroutine for the one before.
	before := make(chan struct{})
	close(before)
	worker.Listen(func(frame []byte) {
		wait, done := before, make(chan struct{})
		before = done
		go func() {
			defer close(done)
			<-wait
			serve(player, frame)
		}()
	})
}

func serve(player *lesson.Player, frame []byte) {
	var request header[json.RawMessage]
	fail := func(err error) { _ = send(request.ID, "error", map[string]string{"message": err.Error()}) }
	defer func() {
		if cause := recover(); cause != nil {
			fail(fmt.Errorf("the %s request met a fault in Rollscope: %v", request.Type, cause))
		}
	}()
	if err := json.Unmarshal(frame[4:4+binary.LittleEndian.Uint32(frame)], &request); err != nil || request.Version != version {
		fail(errors.New("the page and its lessons are of different releases: reload it"))
		return
	}
	if request.Type == "cancel" { // its request has been answered by now
		return
	}
	result, err := player.Answer(request.Type, request.Body)
	if err == nil {
		err = send(request.ID, "result", result)
	}
	if err != nil {
		fail(err)
	}
}

func send(id uint32, messageType string, body any) error {
	text, err := json.Marshal(header[any]{version, id, messageType, body})
	if err != nil {
		return err
	}
	return worker.Send(append(binary.LittleEndian.AppendUint32(nil, uint32(len(text))), text...))
}
