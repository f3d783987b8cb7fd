package cli

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// sharedText takes the log, which many goroutines write.
type sharedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *sharedText) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *sharedText) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// startServe runs `rollscope serve` and returns the address that it prints. stop returns its standard error.
func startServe(t *testing.T, args ...string) (url string, stop func() string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	var warnings sharedText
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer out.Close()
		if status := run(ctx, append([]string{"serve", "--no-open"}, args...), console{out: out, err: &warnings}); status != 0 {
			t.Errorf("serve ended with status %d: %s", status, &warnings)
		}
	}()
	stop = func() string { cancel(); <-ended; return warnings.String() }
	t.Cleanup(func() { stop() })
	line, err := bufio.NewReader(printed).ReadString('\n')
	go io.Copy(io.Discard, printed) //nolint:errcheck // the rest of the greeting
	if err != nil {
		t.Fatal("serve printed no address")
	}
	return strings.TrimSpace(strings.TrimPrefix(line, "Rollscope is at ")), stop
}

func TestServeDefaultsToLoopbackAndMovesOffATakenPort(t *testing.T) {
	first, _ := startServe(t)
	second, stop := startServe(t)
	for _, url := range []string{first, second} {
		if !strings.HasPrefix(url, "http://127.0.0.1:") || first == second {
			t.Fatalf("the servers are at %s and %s", first, second)
		}
		response, err := http.Get(strings.Split(url, "?")[0] + "healthz")
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("/healthz gave %v, %v", response, err)
		}
		_ = response.Body.Close()
	}
	if warnings := stop(); !strings.Contains(warnings, "taking another port") || !strings.Contains(warnings, "make build") ||
		!strings.Contains(warnings, "another server is using") || !strings.Contains(warnings, "temporary folder") {
		t.Errorf("the second server, which has no page, said %q", warnings)
	}
}

func TestServeRefusesAnAddressThatItCannotUse(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for address, want := range map[string]int{
		"8080":                  exitWrongCall,
		"http://127.0.0.1:8080": exitWrongCall,
		"127.0.0.1:99999":       exitWrongCall,
		taken.Addr().String():   exitNoResult,
	} {
		var said strings.Builder
		status := run(t.Context(), []string{"serve", "--no-open", "--addr", address}, console{out: &said, err: &said})
		if status != want || !strings.Contains(said.String(), address) {
			t.Errorf("--addr %s: status %d, want %d, with %q", address, status, want, &said)
		}
	}
}
