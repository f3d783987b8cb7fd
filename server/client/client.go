// Package client connects the command line to the websocket of a running `rollscope serve`. Its names may change in any release.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/server/token"
)

// patience is how long a client tries to connect again. It does not count the time for which its own machine sleeps.
const patience = 10 * time.Minute

// ErrAddress is matched by the error for an address that cannot be a server's.
var ErrAddress = errors.New("give the address that `rollscope serve` prints, such as http://127.0.0.1:8080")

// A Client sends requests to a server. If the connection is lost, it connects again and repeats them. It is safe for concurrent use.
type Client struct {
	// Lost, if it is set before the first request, is told of each loss.
	Lost func(error)

	target target
	mu     sync.Mutex
	link   *link
}

// Dial connects to the server whose page is at address. Its token is the one given, or the address's, or that of this user's
// server on that port. ctx limits only the connecting.
func Dial(ctx context.Context, address, given string) (_ *Client, err error) {
	page, err := url.Parse(address)
	if err != nil || page.Host == "" || page.Scheme != "http" && page.Scheme != "https" {
		return nil, fmt.Errorf("%q is not an http:// or https:// address: %w", address, ErrAddress)
	}
	c := &Client{target: target{page: page, token: cmp.Or(given, page.Query().Get("token"))}}
	if c.target.token == "" {
		c.target.token, c.target.port = token.Find(page)
	}
	if c.link, err = c.target.dial(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// Close ends the connection. The server's jobs go on.
func (c *Client) Close() error { return c.current().socket.Close() }

func (c *Client) current() *link {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link
}

// Do calls request until it ends for another reason than a lost connection. It must be harmless to repeat.
func (c *Client) Do(ctx context.Context, request func(*protocol.Client) error) error {
	for {
		l := c.current()
		err := request(l.Client)
		if !errors.As(err, new(lostError)) || ctx.Err() != nil {
			return err
		}
		if err := c.replace(ctx, l, err); err != nil {
			return err
		}
	}
}

func (c *Client) replace(ctx context.Context, lost *link, cause error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link != lost {
		return nil // another request was first
	}
	_ = lost.socket.Close() // it is broken already
	if c.Lost != nil {
		c.Lost(cause)
	}
	var waited time.Duration
	for wait := 100 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		waited += wait
		select {
		case <-ctx.Done():
			return errors.Join(cause, ctx.Err())
		case <-time.After(wait):
		}
		l, err := c.target.dial(ctx)
		if err == nil {
			c.link = l
		}
		if err == nil || errors.As(err, new(refusal)) || waited > patience {
			return err
		}
	}
}
