package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/server/token"
)

const (
	dialTimeout = 10 * time.Second
	// silenceLimit is how long a server may stay silent, or take no frame. It pings every 10 seconds.
	silenceLimit = 45 * time.Second
	// maxFrame admits the report on the most policies, since only an answer's data is split into frames.
	maxFrame = 64 << 20
)

// A link is one connection to a server. If it is lost, open and later requests fail with a lostError.
type link struct {
	*protocol.Client
	socket *websocket.Conn
}

type lostError struct{ error }

// A refusal is an answer to the handshake that trying again would not change.
type refusal struct{ error }

// A target is a server, with what a client knows of it.
type target struct {
	page  *url.URL
	token string
	port  int // that the server listens on, which a tunnel or a proxy hides; 0 until it is known
}

// open returns a socket whose other end has proved that it has the token.
func (t *target) open(ctx context.Context) (*websocket.Conn, error) {
	page := t.page
	address := url.URL{Scheme: strings.Replace(page.Scheme, "http", "ws", 1), Host: page.Host, Path: page.Path}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: dialTimeout, Subprotocols: []string{token.Subprotocol}}
	socket, response, err := dialer.DialContext(ctx, address.JoinPath("ws").String(), nil) //nolint:bodyclose // the dialler owns it
	if errors.Is(err, websocket.ErrBadHandshake) {
		return nil, explain(page.Host, response)
	}
	if err != nil {
		return nil, fmt.Errorf("no server answers at %s (is `rollscope serve` running there?): %w", page.Host, err)
	}
	_ = socket.SetReadDeadline(time.Now().Add(dialTimeout)) // it cannot fail
	stopWaiting := context.AfterFunc(ctx, func() { _ = socket.Close() })
	defer stopWaiting()
	port, err := token.Answer(socket, t.token, t.port)
	if err == nil {
		t.port = port
		return socket, nil
	}
	_ = socket.Close()
	err = fmt.Errorf("what answers at %s did not prove that it has the token: %w", page.Host, err)
	if farewell, ok := errors.AsType[*websocket.CloseError](err); ok && farewell.Code == websocket.ClosePolicyViolation {
		return nil, refusal{fmt.Errorf("the server at %s needs its token: give the whole address that it printed, or --token", page.Host)}
	} else if errors.Is(err, token.ErrImpostor) {
		return nil, refusal{err}
	}
	return nil, err
}

func (t *target) dial(ctx context.Context) (*link, error) {
	socket, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	lost := func(cause error) error {
		if farewell, ok := errors.AsType[*websocket.CloseError](cause); ok {
			cause = errors.New(farewell.Text)
		}
		return lostError{fmt.Errorf("the connection to the server at %s was lost: %w", t.page.Host, cause)}
	}
	l := &link{socket: socket, Client: protocol.NewClient(func(message []byte) error {
		if len(message) > frame.MaxSize {
			return fmt.Errorf("the request is past the limit of %d MB for a message: name fewer policies, or by shorter paths", frame.MaxSize/1_000_000)
		}
		_ = socket.SetWriteDeadline(time.Now().Add(silenceLimit)) // it cannot fail
		if err := socket.WriteMessage(websocket.BinaryMessage, message); err != nil {
			return lost(err)
		}
		return nil
	})}
	go func() { l.Lose(lost(l.listen())) }()
	return l, nil
}

func (l *link) listen() error {
	expect := func() error { return l.socket.SetReadDeadline(time.Now().Add(silenceLimit)) }
	pong := l.socket.PingHandler()
	l.socket.SetPingHandler(func(text string) error { return errors.Join(expect(), pong(text)) })
	l.socket.SetReadLimit(maxFrame)
	for {
		if err := expect(); err != nil {
			return err
		}
		_, message, err := l.socket.ReadMessage()
		if err != nil {
			return err
		}
		l.Receive(message)
	}
}

// explain words an HTTP answer that is not a websocket. Rollscope's own refusals say why, in plain text.
func explain(host string, response *http.Response) error {
	reason, _ := io.ReadAll(response.Body) // the dialler has already read it into memory
	worded := strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain")
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		return refusal{fmt.Errorf("%s wants a password or the token itself, which is never sent: if it is an older Rollscope, upgrade it", host)}
	case status == http.StatusForbidden && worded:
		return refusal{fmt.Errorf("the server at %s refused the connection: %q", host, strings.TrimSpace(string(reason)))}
	case status == http.StatusServiceUnavailable && worded:
		return fmt.Errorf("the server at %s is busy: %q", host, strings.TrimSpace(string(reason)))
	case status >= http.StatusInternalServerError: // a proxy's answer while the server restarts
		return fmt.Errorf("%s answered %q", host, response.Status)
	}
	return refusal{fmt.Errorf("%s answered %q, so it is not a Rollscope server", host, response.Status)}
}
