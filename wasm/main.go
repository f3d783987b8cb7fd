//go:build js

// Wasm is the browser's core. It runs in a Web Worker and answers the protocol through web/worker/main.ts.
//
// It leaves out MuJoCo's code, and has the page pass any request that needs that to the module of wasm/mujoco.
package main

import (
	"syscall/js"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/wasm/internal/host"
	"github.com/rollscope/rollscope/wasm/internal/unlinked"
)

func main() {
	envs.SetHost(unlinked.Host(func() { js.Global().Get("rollscope").Call("needsMuJoCo") }))
	host.Serve(host.New())
}
