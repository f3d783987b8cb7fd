package token

import (
	"crypto/rand"
	"crypto/subtle"
	"sync/atomic"
	"time"
)

// codeLasts is long enough for a browser to start.
const codeLasts = time.Minute

// A Code stands for the token once, where other users could read it: on a browser's command line.
type Code struct {
	Text    string
	expires time.Time
	spent   atomic.Bool
}

// NewCode returns a code that is good for a minute.
func NewCode() *Code { return &Code{Text: rand.Text(), expires: time.Now().Add(codeLasts)} }

// Redeem spends the code if text is it, and reports whether it was still good.
func (c *Code) Redeem(text string) bool {
	if subtle.ConstantTimeCompare([]byte(text), []byte(c.Text)) != 1 {
		return false
	}
	wasSpent := c.spent.Swap(true)
	return !wasSpent && time.Now().Before(c.expires)
}

// Revoke spends the code.
func (c *Code) Revoke() { c.spent.Store(true) }
