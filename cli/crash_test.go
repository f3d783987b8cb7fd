package cli

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

func (p *process) address() string {
	return strings.TrimSpace(strings.TrimPrefix(p.first, "Rollscope is at "))
}

// again starts a server at the same address.
func (p *process) again(t *testing.T) *process {
	return spawn(t, "rollscope", append(p.Args[1:], "--addr", must(url.Parse(p.address())).Host)...)
}

func spawnServer(t *testing.T, args ...string) *process {
	return spawn(t, "rollscope", append([]string{"serve", "--no-open", "--data", t.TempDir(), "--addr", "127.0.0.1:0"}, args...)...)
}

// advance waits until a job has come further than it was, and fails if the job ends first.
func advance(t *testing.T, address, id string) {
	t.Helper()
	client := must(client.Dial(t.Context(), address, ""))
	defer client.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	before := int64(-1)
	last, _ := client.Watch(ctx, id, func(v jobs.View) {
		if before < 0 {
			before = v.Job.Done
		} else if v.Job.Done > before {
			cancel()
		}
	})
	if ctx.Err() == nil {
		t.Fatalf("the job ended before it could be disturbed: %+v", last.Job)
	}
}

// A disturbed job is a command whose job must give what it gives with no server.
type disturbed struct {
	args []string
	id   string
}

func detach(t *testing.T, address string, args ...string) disturbed {
	job, _ := callJSON[struct{ Job string }](t, append(args, "--server", address, "--detach")...)
	return disturbed{args, job.Job}
}

// The jobs are long by their slow back end, so that a fast machine does not finish them before they are disturbed.
func slowRace(t *testing.T, address string) disturbed {
	dir := t.TempDir()
	for i := range 4 {
		writePolicy(filepath.Join(dir, fmt.Sprint(i, ".safetensors")), 0, 0, 10, float32(1+i/2))
	}
	return detach(t, address, "eval", dir, "--episodes", slowEpisodes, "--episode-length", "60", "--stochastic", "--race", "--per-episode", "--backend", "reference")
}

func slowTraining(t *testing.T, address string) disturbed {
	return detach(t, address, "train", "ppo-cartpole", "--frames", slowFrames, "--snapshot-mode", "all", "--backend", "reference",
		"--set", "agent.net.hid_layers=[16]", "--set", "meta.eval_frequency=2000")
}

const slowEpisodes, slowFrames = "8000", "12000"

func (d disturbed) check(t *testing.T, address string) {
	t.Helper()
	here := append(slices.Clone(d.args), "--backend", "auto")
	if d.args[0] == "train" {
		dirs := [2]string{t.TempDir(), t.TempDir()}
		callJSON[trained](t, append(here, "--out", dirs[0])...)
		callJSON[trained](t, "jobs", "--server", address, "wait", d.id, "--out", dirs[1])
		want, got := snapshotsIn(dirs[0]), snapshotsIn(dirs[1])
		if len(want) < 3 || !reflect.DeepEqual(got, want) {
			t.Errorf("the job's %d snapshots are not the %d of an undisturbed run", len(got), len(want))
		}
		return
	}
	want, _ := callJSON[judged](t, here...)
	got, _ := callJSON[judged](t, "jobs", "--server", address, "wait", d.id)
	for _, r := range append(want.Results, got.Results...) {
		for _, timed := range []string{"eval/sps", "eval/walltime", "eval/epoch_eval_time"} {
			delete(r.Metrics, timed)
		}
	}
	if want.Verdict == nil || len(want.Results[0].Returns) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the job gave %+v, and an undisturbed run %+v", got.Verdict, want.Verdict)
	}
}

func snapshotsIn(dir string) map[string][]byte {
	files := map[string][]byte{}
	for _, name := range must(fs.Glob(os.DirFS(dir), "model/*/*.safetensors")) {
		files[name] = must(os.ReadFile(filepath.Join(dir, name)))
	}
	return files
}

func TestJobsOutliveTheirServer(t *testing.T) {
	t.Parallel()
	server := spawnServer(t)
	address := server.address()
	race, training := slowRace(t, address), slowTraining(t, address)
	watcher := must(client.Dial(t.Context(), address, ""))
	defer watcher.Close()
	losses, watched := 0, make(chan error)
	watcher.Lost = func(error) { losses++ }
	go func() {
		_, err := watcher.Watch(t.Context(), race.id, nil)
		watched <- err
	}()

	advance(t, address, race.id)
	advance(t, address, training.id)
	server.kill()
	server = server.again(t)
	advance(t, address, race.id)
	must(0, server.Process.Signal(syscall.SIGTERM))
	if err := server.Wait(); err != nil {
		t.Errorf("asked to stop, the server ended with %v", err)
	}
	server.again(t)

	race.check(t, address)
	training.check(t, address)
	if err := <-watched; err != nil || losses == 0 {
		t.Errorf("a client that waited throughout had %d losses, and ended with %v", losses, err)
	}
}

func freePort() int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// spawnCluster returns three nodes by their names, and the addresses of all.
func spawnCluster(t *testing.T) (map[string]*process, string) {
	var clients, routes []string
	for range 3 {
		clients, routes = append(clients, fmt.Sprint("127.0.0.1:", freePort())), append(routes, fmt.Sprint("127.0.0.1:", freePort()))
	}
	nodes := map[string]*process{}
	for i := range 3 {
		name, dir := fmt.Sprint("node", i), t.TempDir()
		config := fmt.Sprintf("server_name: %s\nlisten: %q\njetstream { store_dir: %q }\ncluster { name: lab, listen: %q, routes: [\"nats://%s\"] }\n",
			name, clients[i], dir, routes[i], strings.Join(routes, `", "nats://`))
		must(0, os.WriteFile(filepath.Join(dir, "nats.conf"), []byte(config), 0o600))
		nodes[name] = spawn(t, "nats", filepath.Join(dir, "nats.conf"))
	}
	return nodes, "nats://" + strings.Join(clients, ",nats://")
}

func TestJobsOutliveAWorkerAndANodeOfThree(t *testing.T) {
	t.Parallel()
	nodes, cluster := spawnCluster(t)
	address := spawnServer(t, "--nats", cluster, "--no-worker").address()
	worker := spawn(t, "rollscope", "worker", "--nats", cluster)
	for listed := (jobs.Listing{}); len(listed.Workers) == 0; time.Sleep(50 * time.Millisecond) {
		listed, _ = callJSON[jobs.Listing](t, "jobs", "--server", address)
	}
	race, training := slowRace(t, address), slowTraining(t, address)
	advance(t, address, race.id)
	advance(t, address, training.id)

	conn := must(nats.Connect(cluster))
	queue := must(must(jetstream.New(conn)).Stream(t.Context(), "ROLLSCOPE_QUEUE")).CachedInfo()
	if conn.Close(); queue.Config.Replicas != 3 {
		t.Errorf("the queue has %d copies", queue.Config.Replicas)
	}
	spawn(t, "rollscope", "worker", "--nats", cluster)
	worker.kill()
	nodes[queue.Cluster.Leader].kill()

	race.check(t, address)
	training.check(t, address)
}
