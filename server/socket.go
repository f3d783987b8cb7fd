package server

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rollscope/rollscope/core/protocol"
)

const (
	pingInterval = 10 * time.Second
	peerTimeout  = time.Minute // long enough for the largest frame on a slow link
)

// serveSocket speaks the protocol with one peer. When the connection drops or ctx ends, its requests are cancelled.
func serveSocket(ctx context.Context, w http.ResponseWriter, r *http.Request, host protocol.Host) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	conn := protocol.NewConn(host, func(frame []byte) error {
		_ = socket.SetWriteDeadline(time.Now().Add(peerTimeout)) // it cannot fail
		err := socket.WriteMessage(websocket.BinaryMessage, frame)
		if err != nil {
			_ = socket.Close() // ends the loop below
		}
		return err
	})
	defer conn.Close()
	defer socket.Close() // first, so that no request waits on a write

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go keepAlive(ctx, socket)

	expect := func(string) error { return socket.SetReadDeadline(time.Now().Add(peerTimeout)) }
	socket.SetPongHandler(expect)
	socket.SetReadLimit(protocol.MaxFrame)
	for expect("") == nil {
		_, frame, err := socket.ReadMessage()
		if err != nil {
			return
		}
		conn.Receive(frame)
	}
}

// keepAlive pings the peer until ctx ends, and then closes the socket. A failed ping shows as a missing pong.
func keepAlive(ctx context.Context, socket *websocket.Conn) {
	defer socket.Close()
	ticks := time.Tick(pingInterval)
	for {
		select {
		case <-ticks:
			_ = socket.WriteControl(websocket.PingMessage, nil, time.Now().Add(peerTimeout))
		case <-ctx.Done():
			farewell := websocket.FormatCloseMessage(websocket.CloseGoingAway, "the server is stopping")
			_ = socket.WriteControl(websocket.CloseMessage, farewell, time.Now().Add(time.Second))
			return
		}
	}
}
