// Package video turns an environment's frames into a file: a GIF by itself, or a compressed video with the user's ffmpeg.
package video

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
)

// codecs has ffmpeg's options for each extension that needs it. Both formats are written so that they can go through a pipe.
var codecs = map[string][]string{
	".mp4":  {"-f", "mp4", "-movflags", "frag_keyframe+empty_moov"},
	".webm": {"-f", "webm"},
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// Check refuses a name whose format cannot be written here.
func Check(name string) error {
	if extension(name) == ".gif" {
		return nil
	}
	if codecs[extension(name)] == nil {
		return errors.New("the name must end in .gif, .mp4 or .webm")
	}
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return fmt.Errorf("%s needs ffmpeg on the PATH, and .gif needs nothing", extension(name))
	}
	return nil
}

// mark is a GIF's comment, and in the other formats the name of the program that wrote the file, which ffmpeg does not copy to another.
const mark = "rollscope eval --video"

// IsOwn tells from a file's first bytes whether a Writer made it.
func IsOwn(head []byte) bool {
	isVideo := bytes.HasPrefix(head, []byte("GIF8")) || bytes.HasPrefix(head, []byte("\x1aE\xdf\xa3")) || len(head) > 8 && string(head[4:8]) == "ftyp"
	return isVideo && bytes.Contains(head, []byte(mark))
}

type encoder interface {
	add(envs.Frame) error
	finish() ([]byte, error)
}

// A Writer gathers one video. It must be finished, even after an error.
type Writer struct {
	encoder       encoder
	width, height int
}

// New takes a name that has been checked.
func New(name string) *Writer {
	if options := codecs[extension(name)]; options != nil {
		return &Writer{encoder: &ffmpeg{options: options}}
	}
	return &Writer{encoder: &animation{}}
}

// Add takes the next frame.
func (w *Writer) Add(f envs.Frame) error {
	if w.width == 0 {
		w.width, w.height = f.Width, f.Height
	}
	if f.Width != w.width || f.Height != w.height {
		return fmt.Errorf("a frame has %d by %d pixels, and the first had %d by %d", f.Width, f.Height, w.width, w.height)
	}
	return w.encoder.add(f)
}

// Finish returns the file.
func (w *Writer) Finish() ([]byte, error) {
	if w.width == 0 {
		return nil, errors.New("there is no frame")
	}
	return w.encoder.finish()
}
