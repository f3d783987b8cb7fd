package cli

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// pipeCommands are the Python package's own. Each answers requests on standard input until that ends. The package carries its
// binary, so nothing of them is promised.
type pipeCommands struct {
	PipeVector    pipeVectorCommand    `cmd:"" name:"__vector" hidden:""`
	PipeLogs      pipeLogsCommand      `cmd:"" name:"__logs" hidden:""`
	PipeCallables pipeCallablesCommand `cmd:"" name:"__callables" hidden:""`
}

// pipeWord, before any command, has it run for the Python package.
const pipeWord = "__pipe"

// runPiped runs a command with all that it prints in frames on standard output, so that its caller needs no second thread.
func runPiped(ctx context.Context, args []string) int {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a run is saved even if its caller has gone
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if strings.HasPrefix(args[0], "__") {
		stop := context.AfterFunc(ctx, func() { os.Exit(exitNoResult) }) // it may be waiting for a request, and has nothing to save
		defer stop()
	} else {
		go func() { // a byte is an interrupt, on every system, and so is the caller's end
			_, _ = os.Stdin.Read(make([]byte, 1))
			interrupt()
		}()
	}
	frames := &frameWriter{w: bufio.NewWriterSize(os.Stdout, pipeBytes)}
	return run(ctx, args, console{out: channel{frames, 1}, err: channel{frames, 2}})
}

// pipeBytes is the size of the buffers at this end.
const pipeBytes = 1 << 20

// A frameWriter writes frames: a channel's number and a length, as two little-endian words of 64 bits, and so many bytes.
type frameWriter struct {
	sync.Mutex
	w      *bufio.Writer
	header []byte
}

// A channel makes a frame of each write. Number 1 has results. A frame of number 2 is one message, or one drawing of a bar.
type channel struct {
	frames *frameWriter
	number uint64
}

func (c channel) Write(p []byte) (int, error) {
	f := c.frames
	f.Lock()
	defer f.Unlock()
	f.header = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(f.header[:0], c.number), uint64(len(p)))
	_, _ = f.w.Write(f.header) // Flush repeats an error
	_, _ = f.w.Write(p)
	return len(p), f.w.Flush()
}

// A pipe carries requests and replies. A reply is a line, which is JSON or empty, and then any arrays that the request calls for.
type pipe struct {
	in  *bufio.Reader
	out *bufio.Writer
}

func newPipe(c console) pipe {
	return pipe{bufio.NewReaderSize(os.Stdin, pipeBytes), bufio.NewWriterSize(c.out, pipeBytes)}
}

func (p pipe) send(line any, arrays ...[]byte) error {
	if line == nil {
		_ = p.out.WriteByte('\n') // Flush repeats an error
	} else if err := json.NewEncoder(p.out).Encode(line); err != nil {
		return err
	}
	for _, array := range arrays {
		_, _ = p.out.Write(array)
	}
	return p.out.Flush()
}

// refuse replies with an error, after which there may be other requests.
func (p pipe) refuse(err error) error {
	return p.send(map[string]any{"error": err.Error(), "wrong_call": errors.As(err, new(wrongCall))})
}

// receive reads a line of JSON.
func (p pipe) receive(v any) error {
	line, err := p.in.ReadBytes('\n')
	if err != nil {
		return err
	}
	return json.Unmarshal(line, v)
}

// serve calls answer until the requests end.
func (p pipe) serve(answer func() error) error {
	for {
		if err := answer(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// bytesOf views an array's memory, which NumPy on the same machine reads as it is.
func bytesOf[T bool | uint32 | float32 | float64](array []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), len(array)*int(unsafe.Sizeof(array[0])))
}
