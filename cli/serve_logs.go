package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/protocol"
)

// lendLogs offers the logs under the paths to every connection of the host, and follows them until ctx ends.
// It starts to read them, and does not wait.
func lendLogs(ctx context.Context, host *protocol.Host, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	s := &servedLogs{ctx: ctx, followers: map[string]*follower{}}
	for _, given := range paths {
		p, err := newServedPath(given)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(s.paths, func(other servedPath) bool { return other.dir == p.dir && other.entry == p.entry }) {
			continue
		}
		for base, n := p.name, 2; slices.Contains(s.Names(), p.name); n++ {
			p.name = fmt.Sprintf("%s (%d)", base, n)
		}
		s.paths = append(s.paths, p)
	}
	host.Logs = s
	s.follower("")
	return nil
}

// servedPath is a folder, or one file of it. Clients know it only by its name.
type servedPath struct{ name, dir, entry string }

func newServedPath(given string) (servedPath, error) {
	absolute, err := filepath.Abs(given)
	if err != nil {
		return servedPath{}, err
	}
	// A link that the user named is followed. Those within the folder may not lead out of it.
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return servedPath{}, fmt.Errorf("%s cannot be served: %w", given, err)
	}
	p := servedPath{name: strings.Trim(filepath.Base(absolute), `/\`), dir: target, entry: "."}
	if p.name == "" {
		p.name = "logs"
	}
	info, err := os.Stat(target)
	if err == nil && !info.IsDir() {
		p.dir, p.entry = filepath.Split(target)
	}
	return p, err
}

// open returns the path as a source that can reach nothing outside its folder, and a function that closes it.
func (p servedPath) open() (analysis.Source, func()) {
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return analysis.Source{FS: unreadable{errors.Unwrap(err)}, Path: p.entry, Name: p.name}, func() {}
	}
	return analysis.Source{FS: root.FS(), Path: p.entry, Name: p.name}, func() { _ = root.Close() } // it was only read
}

// unreadable stands for a folder that has gone, so that the import report says so.
type unreadable struct{ cause error }

func (u unreadable) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: u.cause}
}

// servedLogs has a follower for each decimal mark that a client has asked for.
type servedLogs struct {
	ctx   context.Context
	paths []servedPath

	mu        sync.Mutex
	followers map[string]*follower
}

func (s *servedLogs) Names() (names []string) {
	for _, p := range s.paths {
		names = append(names, p.name)
	}
	return names
}

func (s *servedLogs) After(ctx context.Context, edition int, decimal string, progress analysis.Progress) (*analysis.Logs, int, error) {
	if err := (analysis.View{Decimal: decimal}).Validate(); err != nil {
		return nil, 0, err
	}
	return s.follower(decimal).after(ctx, edition, progress)
}

func (s *servedLogs) follower(decimal string) *follower {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.followers[decimal] == nil {
		s.followers[decimal] = follow(s.ctx, s.paths, decimal)
	}
	return s.followers[decimal]
}
