package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

type (
	uploadRequest struct {
		Name string `json:"name"`
		exchange.Options
		Beside map[string]span `json:"beside"`
	}
	checkpointsRequest struct {
		Job string `json:"job"`
	}
	takeRequest struct {
		byID
		exchange.Options
	}
)

// A checkpoint is a policy file that the server has: under a served folder, or in a training job.
type checkpoint struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`

	source exchange.Source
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
		dir, start, prefix := root, ".", filepath.Base(root)
		if info, err := os.Stat(root); err == nil && !info.IsDir() {
			dir, start, prefix = filepath.Dir(root), filepath.Base(root), ""
		}
		folder := os.DirFS(dir)
		files, _ := exchange.Find(folder, start) // the import report tells of what cannot be read
		for _, file := range files {
			id := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, i, "/", file.Name)))
			source := exchange.Source{Folder: folder, Name: file.Name, Root: filepath.ToSlash(dir)}
			byID[id] = checkpoint{id, path.Join(prefix, file.Name), file.Size, source}
			all = append(all, byID[id])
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
		return map[string]any{"checkpoints": s.checkpoints.list(), "envs": exchange.Envs()}, nil, nil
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

func (s *server) take(ctx context.Context, ask takeRequest, _ protocol.Request) (any, []byte, error) {
	if job, name, ofJob := strings.Cut(ask.ID, "/"); ofJob {
		file, err := s.Jobs.File(ctx, job, name)
		if err != nil {
			return nil, nil, err
		}
		return s.enter(ctx, name, exchange.Read, exchange.Source{File: file, Options: ask.Options})
	}
	found, ok := s.checkpoints.find(ask.ID)
	if !ok { // it may have been listed before the server was started again
		s.checkpoints.list()
		found, ok = s.checkpoints.find(ask.ID)
	}
	if !ok {
		return nil, nil, fmt.Errorf("there is no checkpoint %.70q: list them again", ask.ID)
	}
	found.source.Options = ask.Options
	return s.enter(ctx, found.Name, exchange.Load, found.source)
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
	return s.enter(ctx, ask.Name, exchange.Read, exchange.Source{File: file, Folder: jobs.Folder(beside), Name: ask.Name, Options: ask.Options})
}

// enter keeps a policy in our own format, and answers with what a job takes.
func (s *server) enter(ctx context.Context, name string, open func(exchange.Source) (*exchange.Imported, error), source exchange.Source) (any, []byte, error) {
	read, err := open(source)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	p := read.Policy
	id, err := s.Jobs.Upload(ctx, p)
	return race.Candidate{
		Policy: id, Name: name, SHA256: read.SHA256,
		Env: p.Env, Iteration: p.Iteration, Frames: p.Frames, Greedy: read.Greedy, Notices: read.Notices,
	}, nil, err
}

func (s *server) policy(ctx context.Context, ask byID, _ protocol.Request) (any, []byte, error) {
	file, err := s.Jobs.Policy(ctx, ask.ID)
	return empty{}, file, err
}
