package server

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gorilla/websocket"
)

const secret = "s3cret+/="

// start serves config until the test ends, and returns the server's host and port.
func start(t *testing.T, config Config) (address string, stop func()) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	config.Token = secret
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := Serve(ctx, listener, config); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-ended }
	t.Cleanup(stop)
	return listener.Addr().String(), stop
}

func get(t *testing.T, url string, header http.Header) (status int, answered http.Header, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header, request.Host = header, header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, response.Header, string(text)
}

func TestHostAndOriginAreCheckedOnEveryRoute(t *testing.T) {
	address, _ := start(t, Config{Page: fstest.MapFS{"index.html": {}, "main.js": {}}, Names: []string{"gpu.test"}})
	for _, c := range []struct {
		host, origin string
		allowed      bool
	}{
		{address, "", true},
		{address, "http://" + address, true},
		{"localhost:9000", "http://localhost:9000", true}, // through a tunnel
		{"[::1]:9000", "http://[::1]:9000", true},
		{"GPU.test", "https://gpu.test", true},
		{address, "http://other.test", false},
		{address, "http://127.0.0.1:1", false},
		{address, "null", false},
		{"other.test", "", false},
		{"other.test", "http://other.test", false},
		{"localhost.other.test", "", false},
	} {
		header := http.Header{"Host": {c.host}, "Authorization": {"Bearer " + secret}}
		if c.origin != "" {
			header.Set("Origin", c.origin)
		}
		want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[c.allowed]
		for _, route := range []string{"/", "/main.js", "/healthz", "/metrics"} {
			if status, _, _ := get(t, "http://"+address+route, header); status != want {
				t.Errorf("%s with %v: status %d, want %d", route, header, status, want)
			}
		}
		socket, response, err := websocket.DefaultDialer.Dial("ws://"+address+"/ws", header) //nolint:bodyclose // the dialler owns it
		if (err == nil) != c.allowed || err != nil && response.StatusCode != want {
			t.Errorf("/ws with %v: %v", header, err)
		}
		if err == nil {
			_ = socket.Close()
		}
	}
}

func TestPageLearnsOfTheSocketAndIsRevalidated(t *testing.T) {
	address, _ := start(t, Config{Page: os.DirFS("..")}) // the real index.html
	status, header, body := get(t, "http://"+address+"/", nil)
	if status != http.StatusOK || !strings.Contains(body, withSocket) {
		t.Errorf("status %d, with\n%s", status, body)
	}
	if policy := header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'self'") || strings.Contains(policy, "unsafe-inline") {
		t.Errorf("policy %q", policy)
	}
	if status, _, _ := get(t, "http://"+address+"/", http.Header{"If-None-Match": {header.Get("ETag")}}); status != http.StatusNotModified {
		t.Errorf("a second visit got status %d", status)
	}
	for _, route := range []string{"/missing.js", "/docs", "/docs/"} {
		if status, _, _ := get(t, "http://"+address+route, nil); status != http.StatusNotFound {
			t.Errorf("%s got status %d", route, status)
		}
	}
}

func TestWithoutThePageItSaysHowToGetIt(t *testing.T) {
	address, _ := start(t, Config{})
	if _, _, body := get(t, "http://"+address+"/", nil); !strings.Contains(body, "make build") {
		t.Errorf("the page is %q", body)
	}
	if status, _, body := get(t, "http://"+address+"/healthz", nil); status != http.StatusOK || body != "ok\n" {
		t.Errorf("/healthz gave %d %q", status, body)
	}
}
