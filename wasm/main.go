//go:build js

// Wasm is the browser's shell. It runs in a Web Worker and answers the protocol through web/worker/main.ts.
package main

import (
	"context"
	"fmt"
	"syscall/js"
	"time"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/engine/wasm"
)

const maxFileBytes = 1e9

var shell = js.Global().Get("rollscope")

func main() {
	backend := wasm.Browser()
	info := backend.Info()
	conn := protocol.NewConn(protocol.Host{
		Devices: func() []protocol.Device {
			return []protocol.Device{{Backend: info.Backend, Name: info.Device, Usable: true}}
		},
		Evaluate: func(ctx context.Context, name string, policy *snapshot.Policy, settings rollout.Settings, progress func(rollout.Progress)) (*rollout.Result, error) {
			if name != "auto" && name != info.Backend {
				return nil, fmt.Errorf("a browser has no back end %q, only %q", name, info.Backend)
			}
			return rollout.Evaluate(ctx, backend, policy, settings, progress)
		},
		Backend:      backend,
		Source:       source,
		MaxFileBytes: maxFileBytes,
		// Go has one thread here, and the worker takes no message, not even a cancel, until every goroutine waits.
		Yield: func() { time.Sleep(time.Millisecond) },
	}, send)

	shell.Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		frame := make([]byte, args[0].Length())
		js.CopyBytesToGo(frame, args[0])
		conn.Receive(frame)
		return nil
	}))
	select {}
}

func send(frame []byte) error {
	array := js.Global().Get("Uint8Array").New(len(frame))
	js.CopyBytesToJS(array, frame)
	shell.Call("send", array)
	return nil
}
