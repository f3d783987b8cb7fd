//go:build js

// Package classroom serves the teaching page. It does without package protocol, whose handlers would add half to what a
// hall of students downloads at once.
package classroom

import (
	"runtime/debug"

	"github.com/rollscope/rollscope/core/asset"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/lesson"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

// Serve answers the requests of package lesson, and never returns.
func Serve() {
	debug.SetGCPercent(300) // the heap is small, and collecting it is a third of the time that tracing takes
	asset.Read = worker.Asset
	service := lesson.NewService(wasm.Browser())
	worker.Serve(func(m frame.Message, _ func(any)) (any, []byte, error) {
		result, err := service.Answer(m.Type, m.Body)
		return result, nil, err
	})
}
