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

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/api"
)

// A checkpoint is one under a served folder.
type checkpoint struct {
	api.Checkpoint
	source exchange.Source
}

// checkpoints finds the policies under the served folders. A client names one by an id that only a listing can have given.
type checkpoints struct {
	roots []string
	mu    sync.Mutex
	byID  map[string]checkpoint
}

func (c *checkpoints) list() []api.Checkpoint {
	all, byID := []api.Checkpoint{}, map[string]checkpoint{}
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
			byID[id] = checkpoint{api.Checkpoint{ID: id, Name: path.Join(prefix, file.Name), Size: file.Size}, source}
			all = append(all, byID[id].Checkpoint)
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

func (s *server) listCheckpoints(ctx context.Context, ask api.CheckpointsRequest, _ protocol.Request) (api.CheckpointsResult, []byte, error) {
	if ask.Job == "" {
		return api.CheckpointsResult{Checkpoints: s.checkpoints.list(), Envs: exchange.Envs()}, nil, nil
	}
	files, err := s.Jobs.Files(ctx, ask.Job)
	all := []api.Checkpoint{}
	for _, f := range files {
		if path.Ext(f.Path) == policy.Extension {
			all = append(all, api.Checkpoint{ID: ask.Job + "/" + f.Path, Name: f.Path, Size: f.Size})
		}
	}
	return api.CheckpointsResult{Checkpoints: all}, nil, err
}

func (s *server) take(ctx context.Context, ask api.TakeRequest, _ protocol.Request) (race.Candidate, []byte, error) {
	if job, name, ofJob := strings.Cut(ask.ID, "/"); ofJob {
		file, err := s.Jobs.File(ctx, job, name)
		if err != nil {
			return race.Candidate{}, nil, err
		}
		return s.enter(ctx, name, exchange.Read, exchange.Source{File: file, Options: ask.Options})
	}
	found, ok := s.checkpoints.find(ask.ID)
	if !ok { // it may have been listed before the server was started again
		s.checkpoints.list()
		found, ok = s.checkpoints.find(ask.ID)
	}
	if !ok {
		return race.Candidate{}, nil, fmt.Errorf("there is no checkpoint %.70q: list them again", ask.ID)
	}
	found.source.Options = ask.Options
	return s.enter(ctx, found.Name, exchange.Load, found.source)
}

func (s *server) upload(ctx context.Context, ask api.UploadRequest, r protocol.Request) (race.Candidate, []byte, error) {
	file := r.Data()
	beside, err := cut(file, ask.Beside)
	if err != nil {
		return race.Candidate{}, nil, err
	}
	for _, other := range ask.Beside {
		file = file[:min(len(file), other.At)]
	}
	beside[ask.Name] = file
	return s.enter(ctx, ask.Name, exchange.Read, exchange.Source{File: file, Folder: envs.InMemory(beside), Name: ask.Name, Options: ask.Options})
}

// enter keeps a policy in our own format, and answers with what a job takes.
func (s *server) enter(ctx context.Context, name string, open func(exchange.Source) (*exchange.Imported, error), source exchange.Source) (race.Candidate, []byte, error) {
	read, err := open(source)
	if err != nil {
		return race.Candidate{}, nil, fmt.Errorf("%s: %w", name, err)
	}
	p := read.Policy
	id, err := s.Jobs.Upload(ctx, p)
	return race.Candidate{
		Policy: id, Name: name, SHA256: read.SHA256,
		Env: p.Env, Iteration: p.Iteration, Frames: p.Frames, Greedy: read.Greedy, Notices: read.Notices,
	}, nil, err
}

func (s *server) policy(ctx context.Context, ask api.ByID, _ protocol.Request) (api.Empty, []byte, error) {
	file, err := s.Jobs.Policy(ctx, ask.ID)
	return api.Empty{}, file, err
}
