package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/internal/contest"
	"github.com/rollscope/rollscope/server/jobs"
)

type (
	uploadRequest struct {
		Name   string          `json:"name"`
		Env    string          `json:"env"`
		Beside map[string]span `json:"beside"`
	}
	checkpointsRequest struct {
		Job string `json:"job"`
	}
	takeRequest struct {
		byID
		Env string `json:"env"`
	}
)

// A checkpoint is a policy file that the server has: under a served folder, or in a training job.
type checkpoint struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`

	folder fs.FS
	path   string
}

// checkpoints finds the policies under the served folders. A client names one by an id that only a listing can have given.
type checkpoints struct {
	roots []string
	mu    sync.Mutex
	byID  map[string]checkpoint
}

func (c *checkpoints) list() []checkpoint {
	all, byID := []checkpoint{}, map[string]checkpoint{}
	for i, root := range c.roots {
		root, _ = filepath.Abs(root) // for its name; it fails only with no working folder, and then so does the rest
		folder, prefix := os.DirFS(root), filepath.Base(root)
		names, _ := exchange.Find(folder) // the import report tells of what cannot be read
		if info, err := os.Stat(root); err == nil && !info.IsDir() {
			folder, prefix, names = os.DirFS(filepath.Dir(root)), "", nil
			if name := filepath.Base(root); exchange.Holds(folder, name) {
				names = []string{name}
			}
		}
		for _, name := range names {
			if info, err := fs.Stat(folder, name); err == nil && info.Mode().IsRegular() {
				id := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, i, "/", name)))
				byID[id] = checkpoint{id, path.Join(prefix, name), info.Size(), folder, name}
				all = append(all, byID[id])
			}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byID = byID
	return all
}

func (c *checkpoints) find(id string) (checkpoint, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, ok := c.byID[id]
	return found, ok
}

func (s *server) listCheckpoints(ctx context.Context, ask checkpointsRequest, _ protocol.Request) (any, []byte, error) {
	if ask.Job == "" {
		return map[string]any{"checkpoints": s.checkpoints.list()}, nil, nil
	}
	files, err := s.Jobs.Files(ctx, ask.Job)
	all := []checkpoint{}
	for _, f := range files {
		if path.Ext(f.Path) == policy.Extension {
			all = append(all, checkpoint{ID: ask.Job + "/" + f.Path, Name: f.Path, Size: f.Size})
		}
	}
	return map[string]any{"checkpoints": all}, nil, err
}

func (s *server) take(ctx context.Context, ask takeRequest, _ protocol.Request) (_ any, _ []byte, err error) {
	source := exchange.Source{Env: ask.Env}
	if job, name, ofJob := strings.Cut(ask.ID, "/"); ofJob {
		if source.File, err = s.Jobs.File(ctx, job, name); err != nil {
			return nil, nil, err
		}
		return s.enter(ctx, name, source)
	}
	found, ok := s.checkpoints.find(ask.ID)
	if !ok { // it may have been listed before the server was started again
		s.checkpoints.list()
		found, ok = s.checkpoints.find(ask.ID)
	}
	if !ok {
		return nil, nil, fmt.Errorf("there is no checkpoint %.70q: list them again", ask.ID)
	}
	if found.Size > policy.MaxBytes {
		return nil, nil, fmt.Errorf("%s is over the limit of %d MB for a policy", found.Name, policy.MaxBytes/1_000_000)
	}
	source.Folder, source.Name = found.folder, found.path
	if source.File, err = fs.ReadFile(found.folder, found.path); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", found.Name, errors.Unwrap(err))
	}
	return s.enter(ctx, found.Name, source)
}

func (s *server) upload(ctx context.Context, ask uploadRequest, r protocol.Request) (any, []byte, error) {
	file := r.Data()
	beside, err := cut(file, ask.Beside)
	if err != nil {
		return nil, nil, err
	}
	for _, other := range ask.Beside {
		file = file[:min(len(file), other.At)]
	}
	beside[ask.Name] = file
	return s.enter(ctx, ask.Name, exchange.Source{File: file, Folder: jobs.Folder(beside), Name: ask.Name, Env: ask.Env})
}

// enter keeps a policy in our own format, and answers with what a job takes.
func (s *server) enter(ctx context.Context, name string, source exchange.Source) (any, []byte, error) {
	read, err := exchange.Read(source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	p := read.Policy
	id, err := s.Jobs.Upload(ctx, p)
	return contest.Candidate{
		Policy: id, Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(source.File)),
		Env: p.Env, Iteration: p.Iteration, Frames: p.Frames, Greedy: read.Greedy, Notices: read.Notices,
	}, nil, err
}

func (s *server) policy(ctx context.Context, ask byID, _ protocol.Request) (any, []byte, error) {
	file, err := s.Jobs.Policy(ctx, ask.ID)
	return empty{}, file, err
}
