//go:build js

// Package host is what a browser lends to the protocol.
package host

import (
	"context"
	"fmt"
	"syscall/js"
	"time"

	"github.com/rollscope/rollscope/core/asset"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

const maxFileBytes = 1e9

var shell = js.Global().Get("rollscope")

// New returns the host of a worker, and lets the core read the page's files.
func New() protocol.Host {
	asset.Read = worker.Asset
	backend := wasm.Browser()
	info := backend.Info()
	return protocol.Host{
		Devices: func() []protocol.Device {
			return []protocol.Device{{Backend: info.Backend, Name: info.Device, Usable: true}}
		},
		Evaluate: func(ctx context.Context, name string, policy *policy.Policy, settings rollout.Settings, progress func(rollout.Progress)) (*rollout.Result, error) {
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
	}
}
