// Package token keeps a server's token secret: in files that only its owner can read, and off command lines and connections.
// Its names may change in any release.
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

	"github.com/rollscope/rollscope/internal/folder"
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
	token = rand.Text()
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = write(path, token)
	}
	return token, err
}

// Announce lets this user's clients find the token of the server on a port, until withdraw is called.
func Announce(port int, token string) (withdraw func(), err error) {
	path, err := portFile(port)
	if err == nil {
		err = write(path, token)
	}
	return func() { _ = os.Remove(path) }, err // one that stays is replaced by the next server's
}

// Find returns the token that was announced for a server on this machine and the port that it listens on, or nothing.
func Find(server *url.URL) (token string, port int) {
	address, err := netip.ParseAddr(server.Hostname())
	if server.Hostname() != "localhost" && (err != nil || !address.IsLoopback()) {
		return "", 0
	}
	port, _ = strconv.Atoi(server.Port()) // no server announces port 0
	path, err := portFile(port)
	if err != nil {
		return "", 0
	}
	if token, _ = read(path); token == "" { // the server says if it needs one
		return "", 0
	}
	return token, port
}

func portFile(port int) (string, error) {
	home, err := Home()
	return filepath.Join(home, "tokens", strconv.Itoa(port)), err
}

func read(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(string(text)), err
}

func write(path, token string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	_ = os.Remove(path) // one that is there would lend the new file its mode
	return folder.Save(path, []byte(token+"\n"), 0o600)
}
