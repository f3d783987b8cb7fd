package cli

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// TestMain lets a test run this binary as the command itself or as a node of NATS, to signal and to kill it.
// It also keeps the tests' servers out of the user's own folder.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLLSCOPE_TEST_MAIN") {
	case "":
	case "nats":
		node := must(server.NewServer(must(server.ProcessConfigFile(os.Args[1]))))
		node.Start()
		os.Stdout.WriteString("started\n") //nolint:errcheck // the test would wait for it
		select {}
	default:
		Main()
	}
	home := must(os.MkdirTemp("", "rollscope-home-"))
	defer os.RemoveAll(home) //nolint:errcheck // it is temporary
	variable := map[string]string{"darwin": "HOME", "windows": "AppData"}[runtime.GOOS]
	if variable == "" {
		variable = "XDG_CONFIG_HOME"
	}
	must(0, os.Setenv(variable, home))
	m.Run()
}

// A process is this binary, running as something else.
type process struct {
	*exec.Cmd
	first string // line of its output
	log   *sharedText
}

// spawn returns once the process has printed a line. Its log is shown if the test fails.
func spawn(t *testing.T, as string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), os.Args[0], args...), log: &sharedText{}}
	p.Env, p.Stderr = append(p.Environ(), "ROLLSCOPE_TEST_MAIN="+as, "GOMAXPROCS=1"), p.log
	printed := bufio.NewReader(must(p.StdoutPipe()))
	must(0, p.Start())
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			t.Logf("%v:\n%s", args, p.log)
		}
	})
	var err error
	if p.first, err = printed.ReadString('\n'); err != nil {
		t.Fatalf("%v printed nothing", args)
	}
	go io.Copy(io.Discard, printed) //nolint:errcheck // it ends with the process
	return p
}

// kill is kill -9.
func (p *process) kill() { _, _ = p.Process.Kill(), p.Wait() }
