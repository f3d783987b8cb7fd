// Package server is the native shell: it shows the page over HTTP and answers the protocol on a websocket.
// Its names may change in any release.
package server

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/server/jobs"
	"github.com/rollscope/rollscope/server/token"
)

const shutdownGrace = 5 * time.Second

// Config says what a server offers.
type Config struct {
	Host  protocol.Host // answers the requests that are not about jobs
	Page  fs.FS         // the built page, or nil to explain how to get it
	Token string        // which the websocket and the metrics need; it must not be empty
	Code  *token.Code   // which GET /open exchanges for the token, or nil

	Names  []string // host names that requests may carry, beside localhost and IP addresses
	Public *url.URL // the address of the page behind a reverse proxy, if there is one

	Jobs    *jobs.Store // if nil, the server only shows logs
	Folders []string    // whose policies clients may evaluate
}

type server struct {
	Config
	port        int
	checkpoints checkpoints
	metrics     *metrics
	sockets     atomic.Int64
	estimating  sync.Mutex
}

// Serve answers on listener until ctx ends. It then cancels the open requests and waits for them. Jobs are not affected.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	if config.Token == "" {
		return errors.New("a server needs a token")
	}
	ctx, cancel := context.WithCancel(ctx)
	var sockets sync.WaitGroup // Shutdown does not wait for upgraded connections
	defer sockets.Wait()
	defer cancel()

	s := &server{Config: config, port: listener.Addr().(*net.TCPAddr).Port, checkpoints: checkpoints{roots: config.Folders}}
	s.metrics = newMetrics(s)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", s.health)
	mux.HandleFunc("GET /metrics", s.private(s.metrics.handler))
	mux.HandleFunc("GET /open", s.redeemCode)
	socket := s.socketHandler(ctx)
	mux.HandleFunc("GET /ws", func(w http.ResponseWriter, r *http.Request) {
		sockets.Add(1)
		defer sockets.Done()
		socket(w, r)
	})
	mux.HandleFunc("GET /s/{id}", openShare)
	mux.HandleFunc("GET /shares/{id}", s.readShare)
	mux.HandleFunc("GET /sw.js", retireServiceWorker)
	mux.Handle("GET /", pageHandler(config.Page))

	web := &http.Server{
		Handler: s.guard(s.underPrefix(mux)), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, WriteTimeout: 10 * time.Minute,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	grace, stop := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer stop()
	if web.Shutdown(grace) != nil {
		return web.Close()
	}
	return nil
}

func (s *server) health(w http.ResponseWriter, _ *http.Request) {
	if s.Jobs != nil {
		if err := s.Jobs.Health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
	}
	_, _ = io.WriteString(w, "ok\n")
}
