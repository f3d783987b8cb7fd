// Package server is the native shell: it shows the page over HTTP and answers the protocol on a websocket.
package server

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/protocol"
)

const shutdownGrace = 5 * time.Second

// contentPolicy lets the page load nothing from other hosts. Its workers start from a blob, so that they need no
// server once the page has loaded, and compile WebAssembly at run time.
const contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Config says what a server offers.
type Config struct {
	Host  protocol.Host // does the work
	Page  fs.FS         // the built page, or nil to explain how to get it
	Names []string      // host names that requests may carry, beside localhost and IP addresses
}

// Serve answers on listener until ctx ends. It then cancels the open requests and waits for them.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	ctx, cancel := context.WithCancel(ctx)
	var sockets sync.WaitGroup // Shutdown does not wait for upgraded connections
	defer sockets.Wait()
	defer cancel()

	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "ok\n")
	})
	mux.HandleFunc("GET /ws", func(w http.ResponseWriter, r *http.Request) {
		sockets.Add(1)
		defer sockets.Done()
		serveSocket(ctx, w, r, config.Host)
	})
	mux.Handle("GET /", pageHandler(config.Page))

	server := &http.Server{Handler: guard(config.Names, mux), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer stop()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
