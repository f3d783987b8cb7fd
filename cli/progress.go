package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress returns a bar that counts to total. It draws only on a terminal and for the Python package, so logs stay clean.
func (c console) progress(total int64, description, unit string) *progressbar.ProgressBar {
	w := io.Discard
	if f, ok := c.err.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		w = f
	} else if frames, ok := c.err.(channel); ok {
		w = frames
	}
	return progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(description),
		progressbar.OptionSetItsString(unit),
		progressbar.OptionShowCount(),
		progressbar.OptionShowIts(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}
