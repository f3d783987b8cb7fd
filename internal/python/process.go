package python

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

//go:embed serve.py
var script string

// bootstrap first takes the working folder off the path, so that no file there is imported in place of a library.
const bootstrap = `import os, sys; sys.path[:] = filter(None, sys.path); exec(compile(os.environ.pop("ROLLSCOPE_SCRIPT"), "<rollscope>", "exec"))`

// defaults are set unless the user has. There is a process for each core, and all must order their sets alike.
var defaults = []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "PYTHONHASHSEED=0", "PYGAME_HIDE_SUPPORT_PROMPT=1"}

const (
	// The status file starts with two words: the place in the batch at which the script is, and a number that changes as it goes on.
	statusBytes = 8
	idle        = -2 // as a place
	// starting is how long Python may take to import Gymnasium, however short the timeout.
	starting = 2 * time.Minute
	// grace is how long a process has to end by itself, and a step to return once the user has interrupted.
	grace = 3 * time.Second
)

// A process is one Python that runs the script.
type process struct {
	host     *Host
	cmd      *exec.Cmd
	family   family
	requests *os.File
	replies  *bufio.Reader
	status   *os.File
	greeted  atomic.Bool
	hung     atomic.Pointer[time.Duration]
	exited   chan struct{}
	ending   *crash // set before exited is closed

	groups int // that are open in it; the pool guards it

	turn    sync.Mutex // held from a request to its reply
	request []byte
	failed  bool // its crash has been reported
}

// A family is a process and all that it starts.
type family struct{ once func() }

func (f family) end() {
	if f.once != nil {
		f.once()
	}
}

// A crash is the end of a process that should have gone on.
type crash struct {
	place int // in its batch, or a negative number
	text  string
}

func (c *crash) Error() string { return c.text }

// start does not wait for Python, so that several start at once.
func start(h *Host) (_ *process, err error) {
	p := &process{host: h, exited: make(chan struct{})}
	var ours, theirs []*os.File
	pipe := func(weRead bool) (our, their *os.File) {
		r, w, failed := os.Pipe()
		if err = cmp.Or(err, failed); !weRead {
			r, w = w, r
		}
		ours, theirs = append(ours, r), append(theirs, w)
		return r, w
	}
	release := func() {
		closeAll(ours)
		p.family.end()
		_ = os.Remove(p.status.Name()) // where it could not be while open
	}
	if p.status, err = os.CreateTemp("", "rollscope-python-"); err != nil {
		return nil, err
	}
	ours, err = append(ours, p.status), p.status.Truncate(statusBytes)
	p.cmd = exec.Command(h.Python, "-c", bootstrap, p.status.Name())
	p.cmd.Env = slices.Concat(defaults, os.Environ(), []string{"ROLLSCOPE_SCRIPT=" + script})
	var replies, printed *os.File
	p.requests, p.cmd.Stdin = pipe(false)
	replies, p.cmd.Stdout = pipe(true)
	printed, p.cmd.Stderr = pipe(true)
	if err == nil {
		p.family, err = startFamily(p.cmd)
	}
	if closeAll(theirs); err != nil {
		release()
		return nil, err
	}
	p.replies = bufio.NewReaderSize(replies, 1<<16)
	relayed := make(chan struct{})
	go func() {
		_ = readGreeting(bufio.NewReader(printed), h.relay) // none comes here, so it ends with the pipe
		close(relayed)
	}()
	go p.watch()
	go func() {
		ended := p.cmd.Wait()
		p.family.end()
		select {
		case <-relayed:
		case <-time.After(grace): // something that left the family holds the pipe
		}
		p.ending = p.autopsy(ended)
		release()
		close(p.exited)
	}()
	return p, nil
}

func closeAll(files []*os.File) {
	for _, f := range files {
		_ = f.Close() // nothing in them is needed any longer
	}
}

func (p *process) readStatus() (place int, serial uint32) {
	var words [statusBytes]byte
	_, _ = p.status.ReadAt(words[:], 0) // it fails only once the process is gone
	return int(int32(binary.LittleEndian.Uint32(words[:]))), binary.LittleEndian.Uint32(words[4:])
}

// watch ends the process if it stays at one place for too long. It counts ticks, so a machine's sleep is no hang.
func (p *process) watch() {
	const tick = 100 * time.Millisecond
	var still time.Duration
	for lastPlace, lastSerial := p.readStatus(); ; still += tick {
		select {
		case <-p.exited:
			return
		case <-time.After(tick):
		}
		place, serial := p.readStatus()
		if place == idle || place != lastPlace || serial != lastSerial {
			lastPlace, lastSerial, still = place, serial, 0
		}
		patience := p.host.Timeout
		if serial == 0 {
			patience = max(patience, starting)
		}
		if p.host.interrupted() {
			patience = min(patience, grace)
		}
		if still >= patience {
			p.hung.Store(&patience)
			askForTraceback(p.cmd.Process)
			p.await()
			return
		}
	}
}

// await gives the process a moment to end, and then ends it.
func (p *process) await() {
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.family.end()
		<-p.exited
	}
}

// stop has the script close its environments and exit.
func (p *process) stop() {
	_ = p.requests.Close() // or it is closed already
	p.await()
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) autopsy(ended error) *crash {
	place, serial := p.readStatus()
	c := &crash{place, fmt.Sprintf("Python died (%v)", cmp.Or(ended, errors.New("exit status 0")))}
	if serial == 0 {
		c.place, c.text = idle, fmt.Sprintf("%s ended before it could run Rollscope's script (%v)", p.host.Python, ended)
	}
	if patience := p.hung.Load(); patience != nil {
		c.text = fmt.Sprintf("it hung, and was ended after %v (--env-timeout gives it longer)", *patience)
	}
	dump, _ := io.ReadAll(io.NewSectionReader(p.status, statusBytes, 1<<14)) // there may be none
	for line := range strings.Lines(string(dump)) {
		if !strings.Contains(line, `"<rollscope>"`) && !strings.Contains(line, `"<string>"`) && !strings.HasPrefix(line, "Extension modules") {
			c.text = strings.TrimSpace(c.text) + "\n" + line
		}
	}
	c.text = strings.TrimSpace(c.text)
	return c
}

// send takes the process's turn, which receive gives up.
func (p *process) send(op operation, group uint32, payload []byte) {
	p.turn.Lock()
	p.request = appendRequest(p.request[:0], op, group, payload)
	_, _ = p.requests.Write(p.request) // receive finds out why not
}

// receive returns the reply to the request that was sent, in buffer, or a *crash. It tells printed of a print on the way.
func (p *process) receive(buffer []byte, printed func(reply)) (got reply, err error) {
	defer p.turn.Unlock()
	if p.failed {
		return got, &crash{idle, "it shared its process with a copy that failed: " + p.ending.text}
	}
	if !p.greeted.Swap(true) {
		err = readGreeting(p.replies, p.host.relay)
		_ = os.Remove(p.status.Name()) // the script has it open, and now even kill -9 leaves no file
	}
	for err == nil {
		if got, err = readReply(p.replies, buffer); err == nil && got.kind != replyPrinted {
			return got, nil
		} else if err == nil && printed != nil {
			printed(got)
		}
	}
	p.stop()
	if p.failed = true; errors.Is(err, errGarbled) {
		p.ending = &crash{idle, err.Error()}
	}
	return reply{}, p.ending
}
