//go:build linux

// Command limits tries the stated limits on real processes of the binary that it is given. At a limit the input must be
// taken. One past it, the answer must name the limit.
package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	memoryCap = 12 << 20 // KiB
	timeCap   = 3 * time.Minute
	// glance is how long work of hours is watched. If it has not been refused by then, it was taken.
	glance = 3 * time.Second
)

type limit struct {
	name  string
	value int
	says  string // in the refusal
	try   func(t *trial, n int)
}

// A trial has a folder of its own, and keeps the outcome of its last command or request.
type trial struct {
	binary, dir string
	said        string
	failed      bool
	took        time.Duration
	peak        int64 // KiB
}

func main() {
	binary, faults := must(filepath.Abs(os.Args[1])), 0
	fmt.Println("| Limit | Value | Taken in | Peak memory | Refused in |\n|---|---|---|---|---|")
	for _, l := range slices.Concat(logLimits, viewLimits, specLimits, policyLimits, motionLimits, modelLimits, gymnasiumLimits, serverLimits) {
		if len(os.Args) > 2 && !slices.ContainsFunc(os.Args[2:], func(word string) bool { return strings.Contains(l.name, word) }) {
			continue
		}
		at, past := l.run(binary, l.value), l.run(binary, l.value+1)
		fmt.Printf("| %s | %d | %.2f s | %d MiB | %.2f s |\n", l.name, l.value, at.took.Seconds(), at.peak>>10, past.took.Seconds())
		if at.failed || strings.Contains(at.said, l.says) {
			faults++
			fmt.Printf("NOT TAKEN: %.600s\n", at.said)
		}
		if !strings.Contains(past.said, l.says) {
			faults++
			fmt.Printf("NOT REFUSED with %q: %.600s\n", l.says, past.said)
		}
	}
	os.Exit(min(1, faults))
}

func (l limit) run(binary string, n int) *trial {
	t := &trial{binary: binary, dir: must(os.MkdirTemp("", "limit"))}
	l.try(t, n)
	must(0, os.RemoveAll(t.dir))
	return t
}

func (t *trial) command(ctx context.Context, args ...string) *exec.Cmd {
	// A child's peak starts from its parent's, which may have made a large input.
	debug.FreeOSMemory()
	must(0, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	script := fmt.Sprintf(`ulimit -d %d; exec "$@"`, memoryCap)
	child := exec.CommandContext(ctx, "sh", append([]string{"-c", script, "sh", t.binary}, args...)...)
	child.Dir, child.Env = t.dir, append(child.Environ(), "XDG_CONFIG_HOME="+t.dir)
	return child
}

// finish runs a command to its end, and begin only for a glance.
func (t *trial) finish(args ...string) { t.watch(timeCap, args) }
func (t *trial) begin(args ...string)  { t.watch(glance, args) }

func (t *trial) watch(patience time.Duration, args []string) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var said bytes.Buffer
	child, began := t.command(ctx, args...), time.Now()
	child.Stderr = &said
	err := child.Run()
	t.said, t.failed, t.took = said.String(), err != nil && (patience == timeCap || ctx.Err() == nil), time.Since(began)
	t.measure(child)
}

func (t *trial) measure(ended *exec.Cmd) {
	t.peak = ended.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

// write makes a file of the trial, and returns its name.
func (t *trial) write(name, content string) string {
	must(0, os.MkdirAll(filepath.Dir(filepath.Join(t.dir, name)), 0o700))
	must(0, os.WriteFile(filepath.Join(t.dir, name), []byte(content), 0o600))
	return name
}

// series joins n texts, in each of which # stands for its number.
func series(n int, each, between string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(each, "#", fmt.Sprint(i))
	}
	return strings.Join(parts, between)
}

// padded ends a text with blank lines, up to a size.
func padded(text string, size int) string {
	line := strings.Repeat(" ", 999) + "\n"
	return (text + strings.Repeat(line, size/len(line)+1))[:size]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
