package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rollscope/rollscope/server/token"
)

const (
	// A browser cannot set a websocket's headers, so it may offer this subprotocol and a second one that holds the token.
	bearerSubprotocol = "rollscope"
	tokenOffer        = "bearer."

	proofTimeout = 10 * time.Second

	needsToken = "This server needs its token, which is in the address that `rollscope serve` printed."
)

// bearer returns the token that a request carries, or nothing.
func bearer(r *http.Request) string {
	for _, offer := range websocket.Subprotocols(r) {
		if encoded, ok := strings.CutPrefix(offer, tokenOffer); ok {
			decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // a damaged token is a wrong one
			return string(decoded)
		}
	}
	if scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return given
	}
	return ""
}

// checkBearer compares hashes, so that the time that it takes tells nothing of the token, not even its length.
func (s *server) checkBearer(r *http.Request) error {
	given := bearer(r)
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(s.Token))
	switch {
	case given == "":
		return token.ErrMissing
	case subtle.ConstantTimeCompare(got[:], want[:]) != 1:
		return token.ErrWrong
	}
	return nil
}

// checkSocket finds out whether the peer of an open socket has the token.
func (s *server) checkSocket(socket *websocket.Conn, r *http.Request) error {
	if socket.Subprotocol() != token.Subprotocol {
		return s.checkBearer(r)
	}
	_ = socket.SetReadDeadline(time.Now().Add(proofTimeout)) // it cannot fail
	return token.Challenge(socket, s.Token, s.port)
}

func (s *server) countRefusal(r *http.Request, cause error) {
	s.metrics.refusals.Inc()
	if errors.Is(cause, token.ErrWrong) {
		slog.Warn("wrong token", "peer", r.RemoteAddr)
	}
}

func (s *server) private(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.checkBearer(r); err != nil {
			s.countRefusal(r, err)
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, needsToken, http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	}
}

// redeemCode sends a browser that has the code on to the page with the token. Any other code leads to the page without it.
func (s *server) redeemCode(w http.ResponseWriter, r *http.Request) {
	page := "./" // relative, which http.Redirect would undo
	if s.Code != nil && s.Code.Redeem(r.URL.Query().Get("code")) {
		page += "?" + url.Values{"token": {s.Token}}.Encode()
	} else {
		slog.Warn("a browser came with a code that is spent or unknown", "peer", r.RemoteAddr)
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", page)
	w.WriteHeader(http.StatusSeeOther)
}
