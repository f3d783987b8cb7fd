package cli

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/rollscope/rollscope/server/jobs"
)

// clusterFlags are those that serve and worker share.
type clusterFlags struct {
	Replicas int  `placeholder:"N" help:"Copies of the jobs in the cluster, when they are first set up (default: 3 in a cluster)."`
	LogJSON  bool `name:"log-json" help:"Log in JSON, and not as key=value."`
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
	store, err := jobs.Open(ctx, jobs.Options{URL: w.NATS, Replicas: w.Replicas})
	if err != nil {
		return err
	}
	defer store.Close()
	self := jobs.ThisMachine()
	fmt.Fprintf(c.out, "Working on %s. Cores: %d. Back ends: %s.\n", self.Name, self.Cores, strings.Join(self.Backends, ", "))
	return store.Work(ctx, self)
}
