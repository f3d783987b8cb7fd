// Package token keeps a server's token in files that only its owner can read.
package token

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// Home is the user's folder for Rollscope.
func Home() (string, error) {
	dir, err := os.UserConfigDir()
	return filepath.Join(dir, "rollscope"), err
}

// Keep returns the token that dir holds, so that clients outlast a restart. If there is none, it makes one.
// Even with an error, the token is good for this run.
func Keep(dir string) (string, error) {
	path := filepath.Join(dir, "token")
	token, err := read(path)
	if token != "" {
		return token, nil
	}
	if token = rand.Text(); err == nil || errors.Is(err, fs.ErrNotExist) {
		err = write(path, token)
	}
	return token, err
}

// Announce lets this user's clients find the token of the server on a port, until withdraw is called.
func Announce(port int, token string) (withdraw func(), err error) {
	path, err := portFile(strconv.Itoa(port))
	if err == nil {
		err = write(path, token)
	}
	return func() { _ = os.Remove(path) }, err // one that stays is replaced by the next server's
}

// Find returns the token that was announced for a server on this machine, or nothing.
func Find(server *url.URL) string {
	address, err := netip.ParseAddr(server.Hostname())
	if server.Hostname() != "localhost" && (err != nil || !address.IsLoopback()) {
		return ""
	}
	path, err := portFile(server.Port())
	if err != nil {
		return ""
	}
	token, _ := read(path) // the server says if it needs one
	return token
}

func portFile(port string) (string, error) {
	home, err := Home()
	return filepath.Join(home, "tokens", port), err
}

func read(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(string(text)), err
}

// write relies on atomic's temporary file, which is made for its owner alone. Only a file that exists lends it another mode.
func write(path, token string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // there is usually none
	return atomic.WriteFile(path, strings.NewReader(token+"\n"))
}
