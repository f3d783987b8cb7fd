package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/token"
)

// takePort starts another program where a server has just stopped.
func takePort(t *testing.T, address string, handler http.Handler) {
	next := &httptest.Server{Listener: must(net.Listen("tcp", address)), Config: &http.Server{Handler: handler}}
	next.Start()
	t.Cleanup(next.Close)
}

func TestTheNextOwnerOfAPortGetsNeitherTheTokenNorARequest(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	address, stop := start(t, Config{})
	port := must(net.ResolveTCPAddr("tcp", address)).Port
	must(token.Announce(port, secret)) // and never withdrawn, as after a kill
	running := must(client.Dial(t.Context(), "http://"+address, ""))
	stop()

	heard := make(chan string, 2)
	takePort(t, address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket := must((&websocket.Upgrader{Subprotocols: []string{token.Subprotocol}}).Upgrade(w, r, nil))
		defer socket.Close()
		must(0, socket.WriteJSON(object{"port": port, "nonce": "n"}))
		var answer object
		must(0, socket.ReadJSON(&answer))
		must(0, socket.WriteJSON(object{"proof": answer["proof"]}))
		if _, request, err := socket.ReadMessage(); err == nil {
			t.Errorf("it was sent %q", request)
		}
		heard <- fmt.Sprint(r.URL, r.Header, answer)
	}))
	_, reconnecting := running.List(t.Context(), 1)
	_, dialling := client.Dial(t.Context(), "http://"+address, "")
	for _, err := range []error{reconnecting, dialling} {
		if text := <-heard; strings.Contains(text, "s3cret") || !strings.Contains(fmt.Sprint(err), "not the server that the token belongs to") {
			t.Errorf("it heard %s, and the client said %v", text, err)
		}
	}
}

func TestAProofIsNotPassedOnToAServerThatMoved(t *testing.T) {
	address, stop := start(t, Config{})
	running := connect(t, address)
	moved, _ := start(t, Config{})
	stop()
	takePort(t, address, httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: moved}))
	if _, err := running.List(t.Context(), 1); !strings.Contains(fmt.Sprint(err), "not the server") {
		t.Errorf("the client said %v", err)
	}
	connect(t, address) // whoever means to go through a tunnel still can
}

func TestACodeWorksOnce(t *testing.T) {
	redeem := func(address, code string) string {
		request := must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+address+"/open?code="+code, nil))
		response, err := http.DefaultTransport.RoundTrip(request)
		must(0, err)
		defer response.Body.Close()
		return must(response.Location()).Query().Get("token")
	}
	code := token.NewCode()
	address, _ := start(t, Config{Code: code})
	for i, try := range []struct{ code, want string }{{"", ""}, {"wrong", ""}, {code.Text, secret}, {code.Text, ""}} {
		if got := redeem(address, try.code); got != try.want {
			t.Errorf("try %d gave %q", i, got)
		}
	}
}
