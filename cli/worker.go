package cli

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/internal/python"
	"github.com/rollscope/rollscope/server/jobs"
)

// clusterFlags are those that serve and worker share.
type clusterFlags struct {
	Replicas int      `placeholder:"N" help:"Copies of the jobs in the cluster, when they are first set up (default: 3 in a cluster)."`
	LogJSON  bool     `name:"log-json" help:"Log in JSON, and not as key=value."`
	Env      []string `placeholder:"ID" help:"Offer this environment of Gymnasium's. Clients get no others."`
	pythonFlags
}

// offer starts the Python of the environments that are listed, and refuses any that it lacks. The host must be closed.
func (f clusterFlags) offer(ctx context.Context, c console) (*python.Host, error) {
	offered := slices.DeleteFunc(append([]string{}, f.Env...), func(id string) bool { _, builtIn := envs.BuiltIn(id); return builtIn })
	slices.Sort(offered)
	host := f.newHost(ctx, c, f.Env, slices.Compact(offered))
	for _, id := range host.IDs() {
		if err := host.Check(id); err != nil {
			host.Close()
			return nil, wrongCall{fmt.Errorf("--env %s: %w", id, err)}
		}
	}
	return host, nil
}

func (f clusterFlags) startLog(c console) {
	handler := slog.Handler(slog.NewTextHandler(c.err, nil))
	if f.LogJSON {
		handler = slog.NewJSONHandler(c.err, nil)
	}
	slog.SetDefault(slog.New(handler))
}

type workerCommand struct {
	NATS string `name:"nats" required:"" placeholder:"URL" env:"ROLLSCOPE_NATS" help:"The NATS cluster that the server was given."`
	clusterFlags
}

func (w *workerCommand) Run(ctx context.Context, c console) error {
	w.startLog(c)
	host, err := w.offer(ctx, c)
	if err != nil {
		return err
	}
	defer host.Close()
	store, err := jobs.Open(ctx, jobs.Options{URL: w.NATS, Replicas: w.Replicas})
	if err != nil {
		return err
	}
	defer store.Close()
	defer useHost(store.Envs())()
	self := jobs.ThisMachine()
	self.Offer(host)
	fmt.Fprintf(c.out, "Working on %s. Cores: %d. Back ends: %s.\n", self.Name, self.Cores, strings.Join(self.Backends, ", "))
	if len(self.Envs) > 0 {
		fmt.Fprintf(c.out, "It also offers %s.\n", strings.Join(self.Envs, ", "))
	}
	return store.Work(ctx, self)
}
