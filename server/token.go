package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
)

const (
	// A browser cannot set a websocket's headers, so the page offers this subprotocol and a second one that holds the token.
	subprotocol = "rollscope"
	tokenOffer  = "bearer."

	needsToken = "This server needs its token, which is in the address that `rollscope serve` printed."
)

// admits compares hashes, so that the time that it takes tells nothing of the token, not even its length.
func (s *server) admits(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	for _, offer := range websocket.Subprotocols(r) {
		if encoded, ok := strings.CutPrefix(offer, tokenOffer); ok {
			decoded, _ := base64.RawURLEncoding.DecodeString(encoded) // a damaged token is a wrong one
			token = string(decoded)
		}
	}
	got, want := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.Token))
	if subtle.ConstantTimeCompare(got[:], want[:]) == 1 {
		return true
	}
	if s.metrics.refusals.Inc(); token != "" {
		slog.Warn("wrong token", "peer", r.RemoteAddr)
	}
	return false
}

func refuse(w http.ResponseWriter) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	http.Error(w, needsToken, http.StatusUnauthorized)
}

func (s *server) private(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if s.admits(r) {
			next.ServeHTTP(w, r)
		} else {
			refuse(w)
		}
	}
}
