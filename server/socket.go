package server

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/rollscope/rollscope/core/protocol"
)

const (
	pingInterval = 10 * time.Second
	peerTimeout  = time.Minute // long enough for the largest frame on a slow link

	maxSockets      = 1000
	framesPerSecond = 5000 // of one connection; further ones wait
)

// serveSocket speaks the protocol with one peer. When the connection drops or ctx ends, its requests are cancelled.
func (s *server) serveSocket(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	// A browser cannot see the status of a handshake, so it is told why once the socket is open.
	admitted, browser := s.admits(r), r.Header.Get("Origin") != ""
	if !admitted && !browser {
		refuse(w)
		return
	}
	open := s.sockets.Add(1)
	defer s.sockets.Add(-1)
	if open > maxSockets {
		http.Error(w, fmt.Sprintf("The limit is %d connections.", maxSockets), http.StatusServiceUnavailable)
		return
	}
	upgrader := websocket.Upgrader{Subprotocols: []string{subprotocol}, CheckOrigin: func(*http.Request) bool { return true }} // guard has
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	if !admitted {
		hangUp(socket, websocket.ClosePolicyViolation, needsToken)
		return
	}
	conn := protocol.NewConn(s.host(), func(frame []byte) error {
		_ = socket.SetWriteDeadline(time.Now().Add(peerTimeout)) // it cannot fail
		err := socket.WriteMessage(websocket.BinaryMessage, frame)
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
	socket.SetReadLimit(protocol.MaxFrame)
	pace := rate.NewLimiter(framesPerSecond, framesPerSecond)
	for pace.Wait(ctx) == nil && expect("") == nil {
		_, frame, err := socket.ReadMessage()
		if err != nil {
			return
		}
		conn.Receive(frame)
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
