package protocol

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
)

func init() {
	handlers["policies"] = (*Conn).policies
	handlers["import"] = plain(importPolicy)
	handlers["convert"] = plain(convert)
	handlers["shipped"] = plain(shipped)
}

type policiesRequest struct {
	Source string `json:"source"`
}

type policiesResult struct {
	Paths []string `json:"paths"` // which lead through the zip of a run as through a folder
}

// policies lists the files of a source that are policies, of any program.
func (c *Conn) policies(ctx context.Context, r *request) (reply, error) {
	var ask policiesRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := c.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	found := policiesResult{Paths: []string{}}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' && mayHoldPolicies(name) {
			for _, file := range exchange.In(folder, name) {
				found.Paths = append(found.Paths, file.Name)
			}
		}
		return ctx.Err()
	})
	return reply{body: found}, err
}

// mayHoldPolicies goes by the name, since a drop can have 50,000 logs and a browser opens each slowly.
func mayHoldPolicies(name string) bool {
	return slices.Contains([]string{policy.Extension, ".onnx", ".zip", ""}, strings.ToLower(path.Ext(name)))
}

type importRequest struct {
	Source string `json:"source"`
	Path   string `json:"path"`
	exchange.Options
}

// An importResult has the policy as its data, in our own format.
type importResult struct {
	inspectResult
	SHA256  string   `json:"sha256"` // of the file that was read
	Greedy  bool     `json:"greedy,omitempty"`
	Notices []string `json:"notices,omitempty"`
}

// importPolicy reads one file of a source, with those that go with it, if it is a policy that can be played.
func importPolicy(r *request) (reply, error) {
	var ask importRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := r.conn.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	ask.Open = envs.Within(folder, ".")
	read, err := exchange.Load(exchange.Source{Folder: folder, Name: ask.Path, Options: ask.Options})
	if err != nil {
		return reply{}, err
	}
	if _, err := (rollout.Settings{Episodes: 1}).Resolve(read.Policy); err != nil {
		return reply{}, err
	}
	return reply{importResult{describe(read.Policy), read.SHA256, read.Greedy, read.Notices}, read.Policy.Encode()}, nil
}

// A convertRequest has a policy as its data.
type convertRequest struct {
	withTask
	To      string   `json:"to"`
	Notices []string `json:"notices,omitempty"` // from its import, which an ONNX file carries along
}

// convert writes a policy as ONNX, or as our own file again, which then carries the request's task.
func convert(r *request) (reply, error) {
	var ask convertRequest
	if err := r.Decode(&ask); err != nil {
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
		model, err := exchange.ONNX(policy, ask.Notices...)
		return reply{struct{}{}, model}, err
	}
	return reply{}, fmt.Errorf("a policy is converted to safetensors or onnx, not to %q", ask.To)
}

type shippedResult struct {
	Policies []shippedPolicy `json:"policies"`
}

type shippedPolicy struct {
	inspectResult
	Name string `json:"name"`
	File span   `json:"file"`
}

func shipped(*request) (reply, error) {
	var data attachments
	var result shippedResult
	for _, name := range train.ShippedNames() {
		p, err := train.Shipped(name)
		if err != nil {
			return reply{}, err
		}
		result.Policies = append(result.Policies, shippedPolicy{describe(p), name, attach(&data, p.Encode())})
	}
	return reply{result, data}, nil
}
