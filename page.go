// Package rollscope holds the built page, for the server to show.
//
// Building the page takes Node, so it is embedded only under the build tag "page", which `make build` sets.
package rollscope

import "io/fs"

var page fs.FS

// Page returns the files of the page, or nil in a binary that was built without them.
func Page() fs.FS { return page }
