package analysis

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/analysis/logs"
	"github.com/rollscope/rollscope/core/analysis/view"
)

const defaultMaxFileBytes = 8 << 30

// Load reads the sources. A file that cannot be read is no error: the report names it.
func Load(ctx context.Context, sources []Source, options LoadOptions) (*Logs, error) {
	if err := view.OneOf("decimal", options.Decimal, "point", "comma"); err != nil {
		return nil, err
	}
	l := &Logs{}
	var all []logs.Source
	for _, source := range sources {
		all = append(all, logs.Source(source))
		if strings.Contains(source.Name, "/") {
			l.parents = append(l.parents, path.Dir(source.Name))
		}
	}
	how := logs.Options{
		MaxFileBytes: cmp.Or(options.MaxFileBytes, defaultMaxFileBytes),
		Decimal:      map[string]byte{"point": '.', "comma": ','}[options.Decimal],
		Following:    options.Following,
		Progress:     options.Progress.Stage("reading"),
	}
	if options.Cache != nil {
		how.Cache = &options.Cache.files
	}
	var err error
	if l.drop, err = logs.Read(ctx, all, how); err != nil {
		return nil, err
	}
	return l, nil
}

// Source is a file or folder to read.
type Source struct {
	FS   fs.FS
	Path string // the file or folder within FS; "" means all of it
	Name string // what the report calls it; "" names files by their paths within the folder
}

// LoadOptions says how files are read. The zero value suits a native program.
type LoadOptions struct {
	// MaxFileBytes refuses any larger log. The default is 8 GB.
	MaxFileBytes int64
	// Decimal is "point" or "comma". It settles numbers such as 1,234; by default each table's other numbers do.
	Decimal  string
	Progress Progress
	// Following is set for logs that are still being written. In a file that changed after it, a row waits for its newline.
	Following time.Time
	// Cache, if it is not nil, spares the reading of files whose name, size and time are what they were in its last use.
	Cache *Cache
}

// Cache keeps what was read from one set of files as it grows. Its zero value is empty, and it serves one [Load] at a time.
type Cache struct{ files logs.Cache }
