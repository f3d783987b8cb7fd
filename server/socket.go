package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/server/token"
)

const (
	pingInterval = 10 * time.Second
	peerTimeout  = time.Minute // long enough for the largest frame on a slow link

	maxSockets      = 1000
	framesPerSecond = 5000 // of one connection; further ones wait
)

// socketHandler refuses a wrong token with an HTTP status where it can. A browser cannot see the status of a handshake, and a proof
// comes after it, so those are refused once the socket is open.
func (s *server) socketHandler(ctx context.Context) http.HandlerFunc {
	upgrader := websocket.Upgrader{
		Subprotocols: []string{token.Subprotocol, bearerSubprotocol},
		CheckOrigin:  func(*http.Request) bool { return true }, // guard has
	}
	upgrade := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.sockets.Load() >= maxSockets {
			http.Error(w, fmt.Sprintf("The limit is %d connections.", maxSockets), http.StatusServiceUnavailable)
			return
		}
		socket, err := upgrader.Upgrade(w, r, nil)
		if err != nil {
			return // Upgrade has answered
		}
		stopWaiting := context.AfterFunc(ctx, func() { _ = socket.Close() })
		err = s.checkSocket(socket, r)
		stopWaiting()
		switch {
		case err == nil:
			s.serveSocket(ctx, socket)
		case errors.Is(err, token.ErrMissing) || errors.Is(err, token.ErrWrong):
			s.countRefusal(r, err)
			hangUp(socket, websocket.ClosePolicyViolation, needsToken)
		default:
			_ = socket.Close() // the peer was too slow, or has left
		}
	})
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Origin") != "" || slices.Contains(websocket.Subprotocols(r), token.Subprotocol) {
			upgrade(w, r)
		} else {
			s.private(upgrade)(w, r)
		}
	}
}

// serveSocket speaks the protocol with one peer. When the connection drops or ctx ends, its requests are cancelled.
func (s *server) serveSocket(ctx context.Context, socket *websocket.Conn) {
	s.sockets.Add(1)
	defer s.sockets.Add(-1)
	conn := protocol.NewConn(s.host(), func(message []byte) error {
		_ = socket.SetWriteDeadline(time.Now().Add(peerTimeout)) // it cannot fail
		err := socket.WriteMessage(websocket.BinaryMessage, message)
		if err != nil {
			_ = socket.Close() // ends the loop below
		}
		return err
	})
	defer conn.Close()
	alive, stop := context.WithCancel(ctx)
	var keeping sync.WaitGroup
	keeping.Go(func() { keepAlive(alive, socket) })
	defer keeping.Wait() // for it to close the socket, so that no request waits on a write
	defer stop()

	expect := func(string) error { return socket.SetReadDeadline(time.Now().Add(peerTimeout)) }
	socket.SetPongHandler(expect)
	socket.SetReadLimit(frame.MaxSize)
	pace := rate.NewLimiter(framesPerSecond, framesPerSecond)
	for pace.Wait(ctx) == nil && expect("") == nil {
		_, message, err := socket.ReadMessage()
		if err != nil {
			return
		}
		conn.Receive(message)
	}
}

// keepAlive pings the peer until ctx ends, and then closes the socket. A failed ping shows as a missing pong.
func keepAlive(ctx context.Context, socket *websocket.Conn) {
	ticks := time.Tick(pingInterval)
	for {
		select {
		case <-ticks:
			_ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(peerTimeout))
		case <-ctx.Done():
			hangUp(socket, websocket.CloseGoingAway, "the server is stopping")
			return
		}
	}
}

func hangUp(socket *websocket.Conn, code int, reason string) {
	_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(time.Second))
	_ = socket.Close()
}
