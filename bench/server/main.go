// Command server measures what the websocket and the queue cost, on real processes of the binary that it is given.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

const rounds = 3

var ctx = context.Background()

type bench struct {
	binary, dir string
	policy      string // a 4-64-64-2 network that lasts all 500 steps of CartPole
}

func main() {
	b := bench{binary: os.Args[1], dir: must(os.MkdirTemp("", "bench"))}
	defer os.RemoveAll(b.dir) //nolint:errcheck // the system clears it in time
	must(0, os.Setenv("XDG_CONFIG_HOME", b.dir))
	var trained struct{ Sessions []struct{ Last string } }
	must(0, json.Unmarshal(must(exec.Command(b.binary, "train", "ppo-cartpole", "--out", filepath.Join(b.dir, "run"), "--json").Output()), &trained))
	b.policy = trained.Sessions[0].Last

	for _, row := range []struct {
		name string
		run  func()
	}{{"small", b.small}, {"long", b.long}, {"workers", b.workers}, {"soak", b.soak}} {
		if len(os.Args) == 2 || slices.Contains(os.Args[2:], row.name) {
			row.run()
		}
	}
}

// start runs a command of the binary until stop is called, and returns the last word of its first line.
func (b bench) start(cores int, args ...string) (word string, stop func()) {
	child := exec.Command(b.binary, args...)
	child.Env = append(child.Environ(), fmt.Sprint("GOMAXPROCS=", cores))
	out := must(child.StdoutPipe())
	must(0, child.Start())
	said := make([]byte, 4096)
	line, _, _ := strings.Cut(string(said[:must(out.Read(said))]), "\n")
	return line[strings.LastIndex(line, " ")+1:], func() {
		must(0, child.Process.Signal(os.Interrupt))
		must(0, child.Wait())
	}
}

func (b bench) serve(more ...string) (address string, stop func()) {
	return b.start(2, append([]string{"serve", "--no-open", "--addr", "127.0.0.1:0", "--data", must(os.MkdirTemp(b.dir, ""))}, more...)...)
}

// eval times the whole command.
func (b bench) eval(episodes int, more ...string) float64 {
	child := exec.Command(b.binary, append([]string{"eval", b.policy, "--backend", "cpu", "--episodes", strconv.Itoa(episodes)}, more...)...)
	child.Env = append(child.Environ(), "GOMAXPROCS=2")
	began := time.Now()
	must(child.Output())
	return time.Since(began).Seconds()
}

func (b bench) upload(client *client.Client) race.Candidate {
	return must(client.Upload(ctx, "policy", must(os.ReadFile(b.policy))))
}

func evaluation(who race.Candidate, episodes int64) jobs.Submission {
	return jobs.Submission{Evaluation: &race.Spec{Policies: []race.Candidate{who}, Settings: rollout.Settings{Episodes: episodes}}}
}

func (b bench) small() {
	address, stop := b.serve()
	defer stop()
	client := must(client.Dial(ctx, address, ""))
	defer client.Close()
	var times []float64
	for range 101 {
		began := time.Now()
		job := must(client.Submit(ctx, evaluation(b.upload(client), 100)))
		must(client.Watch(ctx, job.ID, nil))
		if must(client.Report(ctx, job.ID)).Results[0].Episodes != 100 {
			panic("the job is not whole")
		}
		times = append(times, 1000*time.Since(began).Seconds())
	}
	slices.Sort(times)
	fmt.Printf("100 episodes, from upload to report: %.1f ms (95th percentile %.1f)\n", times[50], times[95])
}

// beside takes turns between a local eval of about ten seconds, and the same on a server.
func (b bench) beside(label, address string) {
	const probe = 20_000
	episodes := int(probe * 10 / b.eval(probe))
	var shares []float64
	for range rounds {
		shares = append(shares, 100*b.eval(episodes)/b.eval(episodes, "--server", address))
	}
	slices.Sort(shares)
	fmt.Printf("%s: %.0f%% of a local eval's speed (%.0f to %.0f), on %d episodes\n", label, shares[rounds/2], shares[0], shares[rounds-1], episodes)
}

func (b bench) long() {
	address, stop := b.serve()
	defer stop()
	b.beside("Through the websocket and the queue", address)
}

func (b bench) workers() {
	node := must(nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: nats.RANDOM_PORT, JetStream: true, StoreDir: b.dir, NoSigs: true}))
	node.Start()
	defer node.Shutdown()
	node.ReadyForConnections(time.Minute)
	address, stop := b.serve("--nats", node.ClientURL(), "--no-worker")
	defer stop()
	for range 2 {
		_, stop := b.start(1, "worker", "--nats", node.ClientURL())
		defer stop()
	}
	b.beside("Two workers of one core", address)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
