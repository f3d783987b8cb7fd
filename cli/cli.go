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
	"strings"
	"syscall"
	"unicode"

	"github.com/alecthomas/kong"

	"github.com/rollscope/rollscope/core/format/plain"
)

const (
	exitNoResult  = 1
	exitWrongCall = 2
)

type commands struct {
	Analyze  analyzeCommand  `cmd:"" help:"Analyse training logs: curves, SLM Lab metrics and statistics."`
	Train    trainCommand    `cmd:"" help:"Train agents from a preset or a spec."`
	Spec     specCommand     `cmd:"" help:"List the presets, or check a spec and print it."`
	Eval     evalCommand     `cmd:"" help:"Evaluate policies on many episodes."`
	Export   exportCommand   `cmd:"" help:"Write a policy as an ONNX model."`
	Simulate simulateCommand `cmd:"" help:"Play controls through a MuJoCo model's physics."`
	Motion   motionCommand   `cmd:"" help:"Write a retargeted motion, or a policy's episode, as .npy or BVH."`
	Envs     envsCommand     `cmd:"" help:"List the environments, or the keywords of one."`
	Devices  devicesCommand  `cmd:"" help:"List the back ends of this machine."`
	Serve    serveCommand    `cmd:"" help:"Show the page, and run jobs for it and for --server."`
	Worker   workerCommand   `cmd:"" help:"Take a share of the jobs in a NATS cluster."`
	Jobs     jobsCommand     `cmd:"" help:"List, wait for, stop or delete a server's jobs."`

	Completion completionCommand `cmd:"" help:"Print the script that completes commands in bash, zsh or fish."`
	Complete   completeCommand   `cmd:"" name:"__complete" hidden:"" passthrough:""`
	Pipe       pipeCommands      `embed:""`
	Version    kong.VersionFlag  `help:"Print the version."`
}

// Main runs the command named by the process's arguments and exits with its status.
func Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	if len(os.Args) > 2 && os.Args[1] == pipeWord {
		os.Exit(runPiped(ctx, os.Args[2:]))
	}
	os.Exit(run(ctx, os.Args[1:], console{out: os.Stdout, err: os.Stderr}))
}

// console is where a command prints: results to out, progress and warnings to err.
type console struct{ out, err io.Writer }

func (c console) printJSON(v any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	_, err := steeringEscaper.WriteString(c.out, text.String())
	return err
}

// steeringEscaper escapes the control and bidirectional characters that package json leaves as they are.
var steeringEscaper = func() *strings.Replacer {
	var pairs []string
	for _, span := range append([]unicode.Range16{{Lo: 0x7f, Hi: 0x9f, Stride: 1}}, unicode.Bidi_Control.R16...) {
		for r := span.Lo; r <= span.Hi; r += span.Stride {
			pairs = append(pairs, string(rune(r)), fmt.Sprintf(`\u%04x`, r))
		}
	}
	return strings.NewReplacer(pairs...)
}()

func (c console) warn(format string, args ...any) { c.tell("warning", fmt.Sprintf(format, args...)) }

// tell prints a message, which may hold names from users' files, so that it cannot steer the terminal.
func (c console) tell(prefix, message string) {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = plain.Visible(line)
	}
	fmt.Fprintf(c.err, "%s: %s\n", prefix, strings.Join(lines, "\n"))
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
		c.tell("rollscope", "the output could not be written: "+out.err.Error())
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
		c.tell("rollscope", err.Error()+"\nRun rollscope --help for the commands and their flags.")
		return exitWrongCall
	}
	if err := call.Run(); err != nil {
		c.tell("rollscope", err.Error())
		if errors.As(err, new(wrongCall)) {
			return exitWrongCall
		}
		return exitNoResult
	}
	return 0
}
