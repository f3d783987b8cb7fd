package video

import (
	"bytes"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"

	"github.com/rollscope/rollscope/core/envs"
)

// ffmpeg is started at the first frame.
type ffmpeg struct {
	options        []string
	frames         io.WriteCloser
	wait           func() error
	file, problems bytes.Buffer
}

func (v *ffmpeg) start(f envs.Frame) (err error) {
	cmd := exec.Command("ffmpeg", slices.Concat([]string{
		"-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", fmt.Sprint(f.Width, "x", f.Height),
		"-framerate", fmt.Sprint(f.PerSecond), "-i", "-",
		"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", // which browsers play, and which needs even sides
		"-metadata", "encoding_tool=" + mark,
	}, v.options, []string{"-"})...)
	cmd.Stdout, cmd.Stderr = &v.file, &v.problems
	if v.frames, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	v.wait = sync.OnceValue(func() error {
		if err != nil {
			return err
		}
		_ = v.frames.Close() // Wait tells of any failure
		if err := cmd.Wait(); err != nil {
			return fmt.Errorf("ffmpeg failed (%w): %s", err, bytes.TrimSpace(v.problems.Bytes()))
		}
		return nil
	})
	return err
}

func (v *ffmpeg) add(f envs.Frame) error {
	if v.wait == nil {
		if err := v.start(f); err != nil {
			return err
		}
	}
	if _, err := v.frames.Write(f.RGB); err != nil {
		return v.wait()
	}
	return nil
}

func (v *ffmpeg) finish() ([]byte, error) {
	err := v.wait()
	return v.file.Bytes(), err
}
