// Package cli is the rollscope command line: flags and printing only. Another module calls [Main] to build a command that
// also knows the environments that it has registered with package env.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

const (
	exitNoResult  = 1
	exitWrongCall = 2
)

type commands struct {
	Analyze analyzeCommand `cmd:"" help:"Analyse training logs: curves, SLM Lab metrics and statistics."`
	Train   trainCommand   `cmd:"" help:"Train agents from a preset or a spec."`
	Spec    specCommand    `cmd:"" help:"List the presets, or check a spec and print it."`
	Eval    evalCommand    `cmd:"" help:"Evaluate policies on many episodes."`
	Export  exportCommand  `cmd:"" help:"Write a policy as an ONNX model."`
	Devices devicesCommand `cmd:"" help:"List the back ends of this machine."`
	Serve   serveCommand   `cmd:"" help:"Show the page, and run jobs for it and for --server."`
	Worker  workerCommand  `cmd:"" help:"Take a share of the jobs in a NATS cluster."`
	Jobs    jobsCommand    `cmd:"" help:"List, wait for, stop or delete a server's jobs."`

	Completion completionCommand `cmd:"" help:"Print the script that completes commands in bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:"" passthrough:""`
	Version    kong.VersionFlag  `help:"Print the version."`
}

// Main runs the command named by the process's arguments and exits with its status.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], console{out: os.Stdout, err: os.Stderr}))
}

// console is where a command prints: results to out, progress and warnings to err.
type console struct{ out, err io.Writer }

func (c console) printJSON(v any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

func (c console) warn(format string, args ...any) {
	fmt.Fprintf(c.err, "warning: "+format+"\n", args...)
}

// wrongCall marks an error in the arguments, as opposed to one in the work.
type wrongCall struct{ error }

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(&commands{}, append(options,
		kong.Name("rollscope"),
		kong.Description("Analyse training logs, train small agents and evaluate policies."),
		kong.Vars{"version": version()},
		kong.Help(printHelp),
		kong.HelpOptions{Compact: true, NoExpandSubcommands: true},
	)...)
}

func run(ctx context.Context, args []string, c console) int {
	out := &checkedWriter{w: c.out}
	c.out = out
	status := dispatch(ctx, args, c)
	if status == 0 && out.err != nil {
		fmt.Fprintf(c.err, "rollscope: the output could not be written: %v\n", out.err)
		return exitNoResult
	}
	return status
}

func dispatch(ctx context.Context, args []string, c console) int {
	answered := false // by --help or --version
	call, err := newParser(
		kong.Writers(c.out, c.err),
		kong.Exit(func(int) { answered = true }),
		kong.Bind(c),
		kong.BindTo(ctx, (*context.Context)(nil)),
	).Parse(args)
	if answered {
		return 0
	}
	if err != nil {
		fmt.Fprintf(c.err, "rollscope: %v\nRun rollscope --help for the commands and their flags.\n", err)
		return exitWrongCall
	}
	if err := call.Run(); err != nil {
		fmt.Fprintf(c.err, "rollscope: %v\n", err)
		if errors.As(err, new(wrongCall)) {
			return exitWrongCall
		}
		return exitNoResult
	}
	return 0
}
