//go:build js

// Wasm is the browser's core. It runs in a Web Worker and answers the protocol through web/worker/main.ts.
//
// It leaves training and MuJoCo's code to the module of wasm/full, and tells the page when a request has met one of MuJoCo's tasks.
package main

import (
	"syscall/js"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/wasm/internal/host"
	"github.com/rollscope/rollscope/wasm/internal/unlinked"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

func main() {
	envs.SetHost(unlinked.Host{Host: host.Offered(), Needed: func() { js.Global().Get("rollscope").Call("needsMuJoCo") }})
	worker.Listen(protocol.NewLeanConn(host.New(), worker.Send).Receive)
}
