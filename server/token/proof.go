package token

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/gorilla/websocket"
)

// Subprotocol names the websocket on which each end proves that it has the token, and neither sends it. Whoever takes over
// the port of a server that has died thus learns nothing, and is sent no request.
const Subprotocol = "rollscope.proof"

// maxMessage bounds what is read from a peer that has proved nothing yet.
const maxMessage = 1000

// The ways in which the exchange of proofs fails, other than by the connection.
var (
	ErrMissing  = errors.New("the client has no token")
	ErrWrong    = errors.New("the client has another token")
	ErrImpostor = errors.New("it is not the server that the token belongs to")
)

// A message is one of three: the server's port and nonce, the client's nonce and proof, and the server's proof.
type message struct {
	Port  int    `json:"port,omitempty"`
	Nonce string `json:"nonce,omitempty"`
	Proof string `json:"proof,omitempty"`
}

// An exchange is what both proofs cover. The port is the one that the server listens on, so that a proof cannot be passed on to
// a server that has moved to another.
type exchange struct {
	token                    string
	port                     int
	serverNonce, clientNonce string
}

func (e exchange) proof(role string) string {
	mac := hmac.New(sha256.New, []byte(e.token))
	fmt.Fprintf(mac, "%s %d %s %s", role, e.port, e.serverNonce, e.clientNonce)
	return hex.EncodeToString(mac.Sum(nil))
}

func (e exchange) proves(role, proof string) bool {
	return hmac.Equal([]byte(proof), []byte(e.proof(role)))
}

// Challenge is the server's side. The client proves first, so that a stranger gets nothing to guess a short token against.
func Challenge(socket *websocket.Conn, token string, port int) error {
	socket.SetReadLimit(maxMessage)
	e := exchange{token: token, port: port, serverNonce: rand.Text()}
	if err := socket.WriteJSON(message{Port: port, Nonce: e.serverNonce}); err != nil {
		return err
	}
	var answer message
	if err := socket.ReadJSON(&answer); err != nil {
		return err
	}
	e.clientNonce = answer.Nonce
	switch {
	case answer.Proof == "":
		return ErrMissing
	case !e.proves("client", answer.Proof):
		return ErrWrong
	}
	return socket.WriteJSON(message{Proof: e.proof("server")})
}

// Answer is the client's side. It returns the port that the server listens on, which must be wantPort unless that is 0.
func Answer(socket *websocket.Conn, token string, wantPort int) (port int, err error) {
	socket.SetReadLimit(maxMessage)
	var challenge, confirmation message
	if socket.Subprotocol() != Subprotocol {
		return 0, ErrImpostor
	}
	if err := socket.ReadJSON(&challenge); err != nil {
		return 0, err
	}
	if wantPort != 0 && challenge.Port != wantPort {
		return 0, ErrImpostor
	}
	e := exchange{token, challenge.Port, challenge.Nonce, rand.Text()}
	var answer message
	if token != "" {
		answer = message{Nonce: e.clientNonce, Proof: e.proof("client")}
	}
	if err := socket.WriteJSON(answer); err != nil {
		return 0, err
	}
	if err := socket.ReadJSON(&confirmation); err != nil {
		return 0, err
	}
	if !e.proves("server", confirmation.Proof) {
		return 0, ErrImpostor
	}
	return challenge.Port, nil
}
