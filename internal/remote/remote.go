// Package remote connects the command line to the websocket of a running `rollscope serve`.
package remote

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
)

const (
	dialTimeout = 10 * time.Second
	// silenceLimit is how long a server may stay silent, or take no frame. It pings every 10 seconds.
	silenceLimit = 45 * time.Second
)

// ErrAddress is matched by the error for an address that cannot be a server's.
var ErrAddress = errors.New("give the address that `rollscope serve` prints, such as http://127.0.0.1:8080")

// A Client is one connection to a server. If it is lost, open and later requests fail with an error that names the server.
type Client struct {
	*protocol.Client
	socket *websocket.Conn
}

// Dial connects to the server whose page is at address. ctx limits only the connecting.
func Dial(ctx context.Context, address string) (*Client, error) {
	page, err := url.Parse(address)
	if err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an http:// or https:// address: %w", address, ErrAddress)
	}
	target := url.URL{Scheme: strings.Replace(page.Scheme, "http", "ws", 1), Host: page.Host, Path: page.Path}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: dialTimeout}
	socket, response, err := dialer.DialContext(ctx, target.JoinPath("ws").String(), nil) //nolint:bodyclose // the dialler owns it
	if errors.Is(err, websocket.ErrBadHandshake) {
		return nil, refused(page.Host, response)
	}
	if err != nil {
		return nil, fmt.Errorf("no server answers at %s (is `rollscope serve` running there?): %w", page.Host, err)
	}

	lost := func(cause error) error {
		if farewell, ok := errors.AsType[*websocket.CloseError](cause); ok {
			cause = errors.New(farewell.Text)
		}
		return fmt.Errorf("the connection to the server at %s was lost: %w", page.Host, cause)
	}
	c := &Client{socket: socket, Client: protocol.NewClient(func(frame []byte) error {
		_ = socket.SetWriteDeadline(time.Now().Add(silenceLimit)) // it cannot fail
		if err := socket.WriteMessage(websocket.BinaryMessage, frame); err != nil {
			return lost(err)
		}
		return nil
	})}
	go func() { c.Lose(lost(c.listen())) }()
	return c, nil
}

// Close ends the connection, and with it the server's work for this client.
func (c *Client) Close() error { return c.socket.Close() }

func (c *Client) listen() error {
	expect := func() error { return c.socket.SetReadDeadline(time.Now().Add(silenceLimit)) }
	pong := c.socket.PingHandler()
	c.socket.SetPingHandler(func(text string) error { return errors.Join(expect(), pong(text)) })
	c.socket.SetReadLimit(protocol.MaxFrame)
	for {
		if err := expect(); err != nil {
			return err
		}
		_, frame, err := c.socket.ReadMessage()
		if err != nil {
			return err
		}
		c.Receive(frame)
	}
}

// refused explains an HTTP answer that is not a websocket. Rollscope's own refusals say why, in plain text.
func refused(host string, response *http.Response) error {
	if response.StatusCode == http.StatusForbidden && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		reason, _ := io.ReadAll(response.Body) // the dialler has already read it into memory
		return fmt.Errorf("the server at %s refused the connection: %q", host, strings.TrimSpace(string(reason)))
	}
	return fmt.Errorf("%s answered %q, so it is not a Rollscope server", host, response.Status)
}
