package protocol

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["policies"] = (*Conn).policies
	handlers["import"] = plain(importPolicy)
	handlers["convert"] = plain(convert)
}

type policiesRequest struct {
	Source string `json:"source"`
}

type policiesResult struct {
	Paths []string `json:"paths"`
}

// policies lists the files of a source that are policies, of any program.
func (c *Conn) policies(ctx context.Context, r *request) (reply, error) {
	var ask policiesRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := c.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	found := policiesResult{Paths: []string{}}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' && holdsPolicy(folder, name) {
			found.Paths = append(found.Paths, name)
		}
		return ctx.Err()
	})
	return reply{body: found}, err
}

// holdsPolicy opens only what is named like a policy, since a drop can have 50,000 logs and a browser reads each slowly.
func holdsPolicy(folder fs.FS, name string) bool {
	return slices.Contains([]string{policy.Extension, ".onnx", ".zip", ""}, strings.ToLower(path.Ext(name))) && exchange.Holds(folder, name)
}

type importRequest struct {
	Source string `json:"source"`
	Path   string `json:"path"`
}

// An importResult has the policy as its data, in our own format.
type importResult struct {
	inspectResult
	SHA256  string   `json:"sha256"` // of the file that was read
	Greedy  bool     `json:"greedy,omitempty"`
	Notices []string `json:"notices,omitempty"`
}

// importPolicy reads one file of a source, with the VecNormalize statistics beside it, if it is a policy that can be played.
func importPolicy(r *request) (reply, error) {
	var ask importRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := r.conn.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	if info, err := fs.Stat(folder, ask.Path); err == nil && info.Size() > policy.MaxBytes {
		return reply{}, fmt.Errorf("it is larger than the limit of %d MB", policy.MaxBytes/1_000_000)
	}
	file, err := fs.ReadFile(folder, ask.Path)
	if err != nil {
		return reply{}, err
	}
	read, err := exchange.Read(exchange.Source{File: file, Folder: folder, Name: ask.Path})
	if err != nil {
		return reply{}, err
	}
	if _, err := (rollout.Settings{Episodes: 1}).Resolve(read.Policy); err != nil {
		return reply{}, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(file))
	return reply{importResult{describe(read.Policy), hash, read.Greedy, read.Notices}, read.Policy.Encode()}, nil
}

// A convertRequest has a policy as its data.
type convertRequest struct {
	withTask
	To string `json:"to"`
}

// convert writes a policy as ONNX, or as our own file again, which then carries the request's task.
func convert(r *request) (reply, error) {
	var ask convertRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	policy, err := ask.policy(r.Data)
	if err != nil {
		return reply{}, err
	}
	switch ask.To {
	case "safetensors":
		return reply{struct{}{}, policy.Encode()}, nil
	case "onnx":
		model, err := exchange.ONNX(policy)
		return reply{struct{}{}, model}, err
	}
	return reply{}, fmt.Errorf("a policy is converted to safetensors or onnx, not to %q", ask.To)
}
