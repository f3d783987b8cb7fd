package cli

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/server/jobs"
	"github.com/rollscope/rollscope/server/token"
)

func balancer(t *testing.T) string {
	return writePolicy(filepath.Join(t.TempDir(), "p.safetensors"), 0, 0, 10, 1)
}

func TestClientsFindTheTokenOrAreToldToGiveIt(t *testing.T) {
	data := t.TempDir()
	address, stop := startServe(t, "--addr", "127.0.0.1:0", "--data", data)
	bare, secret, _ := strings.Cut(address, "?token=")
	announced := must(filepath.Glob(filepath.Join(must(token.Home()), "tokens", bare[strings.LastIndex(bare, ":")+1:len(bare)-1])))
	for _, path := range append(announced, filepath.Join(data, "token")) {
		if mode := must(os.Stat(path)).Mode(); mode != 0o600 || len(secret) < 26 || string(must(os.ReadFile(path))) != secret+"\n" {
			t.Errorf("%s has the mode %v, for the token %q", path, mode, secret)
		}
	}
	callJSON[jobs.Listing](t, "jobs", "--server", bare)
	must(0, os.Remove(announced[0])) // as for another user
	callJSON[jobs.Listing](t, "jobs", "--server", bare, "--token", secret)
	for _, more := range [][]string{nil, {"--token", "wrong"}} {
		if status, _, stderr := call(t, append([]string{"eval", balancer(t), "--server", bare}, more...)...); status != exitNoResult || !strings.Contains(stderr, "needs its token") {
			t.Errorf("%v: status %d and %q", more, status, stderr)
		}
	}
	if log := stop(); strings.Contains(log, secret) || !strings.Contains(log, `level=WARN msg="wrong token"`) {
		t.Errorf("the log is %s", log)
	}
	if again, _ := startServe(t, "--addr", "127.0.0.1:0", "--data", data); !strings.HasSuffix(again, secret) {
		t.Errorf("started again, it is at %s", again)
	}
}

func TestLogsAreServedWithNowhereToWrite(t *testing.T) {
	file, logs := balancer(t), t.TempDir()
	t.Setenv("TMPDIR", file)
	address, stop := startServe(t, logs, "--addr", "127.0.0.1:0", "--data", filepath.Join(file, "data"))
	if status, _, stderr := call(t, "jobs", "--server", address); status != exitNoResult || !strings.Contains(stderr, "--data") {
		t.Errorf("status %d and %q", status, stderr)
	}
	if warnings := stop(); !strings.Contains(warnings, "takes no jobs") {
		t.Errorf("the server said %q", warnings)
	}
}

func TestServeSpeaksTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, which is for 127.0.0.1
	donor.Close()
	pair, dir := donor.TLS.Certificates[0], t.TempDir()
	cert, key := filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	must(0, os.WriteFile(cert, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	must(0, os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}), 0o600))
	address, _ := startServe(t, "--addr", "127.0.0.1:0", "--data", dir, "--tls-cert", cert, "--tls-key", key)
	for trusted, want := range map[string]string{cert: "mean return", key: "certificate"} {
		client := exec.CommandContext(t.Context(), os.Args[0], "eval", balancer(t), "--server", address)
		client.Env = append(client.Environ(), "ROLLSCOPE_TEST_MAIN=1", "SSL_CERT_FILE="+trusted)
		if said, _ := client.CombinedOutput(); !strings.HasPrefix(address, "https://") || !strings.Contains(string(said), want) {
			t.Errorf("%s gave %s", address, said)
		}
	}
}

func TestASearchOnAServerGivesTheFolderThatItGivesHere(t *testing.T) {
	address, _ := startServe(t, "--addr", "127.0.0.1:0", "--data", t.TempDir())
	dirs := [2]string{t.TempDir(), t.TempDir()}
	args := []string{"train", "reinforce-cartpole", "--frames", "2000", "--sessions", "2", "--search", "--set", "meta.max_trial=1",
		"--set", `search={"agent.algorithm.gamma__grid_search":[0.9,0.99]}`, "--set", "meta.eval_frequency=1000"}
	here, _ := callJSON[trained](t, append(args, "--out", dirs[0])...)
	there, _ := callJSON[trained](t, append(args, "--out", dirs[1], "--server", address)...)
	names := func(dir string) string {
		return strings.ReplaceAll(strings.Join(must(filepath.Glob(filepath.Join(dir, "*", "*"))), " "), dir, "")
	}
	if len(there.Sessions) != 4 || there.Sessions[3].BestScore != here.Sessions[3].BestScore || names(dirs[0]) != names(dirs[1]) ||
		!reflect.DeepEqual(snapshotsIn(dirs[0]), snapshotsIn(dirs[1])) || !strings.HasPrefix(there.Sessions[0].Best, dirs[1]) {
		t.Errorf("here %+v\nthere %+v", here, there)
	}
	if status, _, stderr := call(t, append(args, "--out", dirs[1], "--server", address)...); status != exitNoResult || !strings.Contains(stderr, "not empty") {
		t.Errorf("into a folder in use: status %d and %q", status, stderr)
	}
}

func TestInterruptingStopsAJobAndItCanThenBeDeleted(t *testing.T) {
	address, _ := startServe(t, "--addr", "127.0.0.1:0", "--data", t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	var out strings.Builder
	ended := make(chan int)
	go func() {
		ended <- run(ctx, []string{"eval", balancer(t), "--episodes", "200000000", "--server", address}, console{&out, io.Discard})
	}()
	var listed jobs.Listing
	for listed.Count == 0 {
		listed, _ = callJSON[jobs.Listing](t, "jobs", "--server", address)
	}
	id := listed.Jobs[0].ID
	advance(t, address, id)
	if interrupt(); <-ended != 0 || !strings.Contains(out.String(), "(partial)") {
		t.Errorf("it printed %q", &out)
	}
	if _, table, _ := call(t, "jobs", "--server", address); !strings.Contains(table, id) || !strings.Contains(table, "stopped (partial)") {
		t.Errorf("the list is\n%s", table)
	}
	for _, want := range []int{0, exitNoResult} {
		if status, _, stderr := call(t, "jobs", "--server", address, "delete", id); status != want {
			t.Errorf("deleting: status %d and %q", status, stderr)
		}
	}
}

func TestTheManualsPythonClientWorks(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import websocket").Run() != nil {
		t.Skip("needs Debian's python3-websocket")
	}
	script := regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(must(os.ReadFile("../docs/reference/protocol.md")))[1]
	address, _ := startServe(t, "--addr", "127.0.0.1:0", "--data", t.TempDir())
	good, poor := balancer(t), writePolicy(filepath.Join(t.TempDir(), "poor.safetensors"), 0, 0, 0, 0)
	said, err := exec.CommandContext(t.Context(), python, "-c", string(script), address, poor, good).CombinedOutput()
	want, _ := callJSON[judged](t, "eval", poor, good, "--episodes", "10000", "--race")
	if words := strings.Fields(string(said)); err != nil || words[len(words)-2] != good || must(strconv.ParseFloat(words[len(words)-1], 64)) != want.Verdict.Fresh.Score {
		t.Errorf("it said %s: %v", said, err)
	}
}
