// Package release names this release of Rollscope. Its tests check what a release promises: the public names, the manual's
// links, and the archives and installations.
package release

import (
	"fmt"
	"runtime/debug"
)

const (
	module = "github.com/rollscope/rollscope"
	// number names the archives too, and a release's tag must be "v" and this.
	number = "0.1.0"
)

// Version is the release, with the commit if Go stamped one on the program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == module {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s (commit %.12s)", number, setting.Value)
			}
		}
	}
	return number
}
