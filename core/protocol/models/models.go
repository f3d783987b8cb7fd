// Package models adds the protocol's requests about MJCF files. It is apart from package protocol so that a program can do without
// MuJoCo's code. Its names are not promised.
package models

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/sim/mjcf"
	"github.com/rollscope/rollscope/core/sim/mujoco"
	"github.com/rollscope/rollscope/core/sim/scene"
)

// maxFiles is the most XML files among which models are sought.
const maxFiles = 1000

// Requests answers with a host's sources and back end.
func Requests(host protocol.Host) map[string]protocol.Handler {
	return map[string]protocol.Handler{"models": answerer{host}.list, "fall": answerer{host}.fall}
}

type answerer struct{ protocol.Host }

type listRequest struct {
	Source string `json:"source"`
}

type listResult struct {
	Paths []string `json:"paths"` // the likeliest first
}

// list gives the XML files of a source that may be whole models: all but those that another includes, and those where nothing moves.
func (a answerer) list(_ context.Context, r protocol.Request) (any, []byte, error) {
	var ask listRequest
	if err := r.Decode(&ask); err != nil {
		return nil, nil, err
	}
	folder, err := a.Source(ask.Source)
	if err != nil {
		return nil, nil, err
	}
	names, err := xmlFiles(folder)
	if err != nil {
		return nil, nil, err
	}
	parts, rank := map[string]bool{}, map[string]int{}
	for _, name := range names {
		if !strings.Contains(strings.ToLower(path.Base(name)), "scene") { // which by custom puts a robot on a floor
			rank[name] = 2
		}
		model, err := load(folder, name)
		if err != nil {
			rank[name]++
			continue
		}
		parts[name] = parts[name] || len(model.Dofs) == 0
		for _, included := range model.Files[1:] {
			parts[path.Join(path.Dir(name), included.Name)] = true
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank[a] - rank[b] })
	if whole := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return parts[name] }); len(whole) > 0 {
		names = whole
	}
	return listResult{names}, nil, nil
}

func xmlFiles(folder fs.FS) (names []string, err error) {
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' && strings.EqualFold(path.Ext(name), ".xml") {
			names = append(names, name)
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(names) == 0:
		return nil, errors.New("there is no .xml file among these")
	case len(names) > maxFiles:
		return nil, fmt.Errorf("there are %d .xml files, past the limit of %d: open the folder of one robot", len(names), maxFiles)
	}
	return names, nil
}

// load reads a model as the keyword xml_file does.
func load(folder fs.FS, name string) (*mjcf.Model, error) {
	return mjcf.Load(envs.Within(folder, ".")(name))
}

type fallRequest struct {
	Source   string `json:"source"`
	Path     string `json:"path"`
	Keyframe string `json:"keyframe"` // by default the model starts as it is written
}

// A fallResult has poses as its data, in float32.
type fallResult struct {
	Scene       *scene.Scene `json:"scene"`
	StepSeconds float64      `json:"step_seconds"`
	Dofs        int          `json:"dofs"`
	Actuators   int          `json:"actuators"`
	Keyframes   []string     `json:"keyframes"`
	// Tasks are those that suit the model. They take it, from this start, with EnvArgs, which name one of Files.
	Tasks   []task            `json:"tasks"`
	EnvArgs map[string]any    `json:"env_args"`
	Files   map[string][]byte `json:"files"`
}

// fall lets go of a model.
func (a answerer) fall(ctx context.Context, r protocol.Request) (any, []byte, error) {
	var ask fallRequest
	if err := r.Decode(&ask); err != nil {
		return nil, nil, err
	}
	folder, err := a.Source(ask.Source)
	if err != nil {
		return nil, nil, err
	}
	model, err := load(folder, ask.Path)
	if err != nil {
		return nil, nil, err
	}
	simulator, err := mujoco.New(model, mujoco.Keeps{})
	start, keyErr := model.Start(ask.Keyframe)
	if err := cmp.Or(err, keyErr); err != nil {
		return nil, nil, err
	}
	poses, seconds, err := simulator.Fall(ctx, a.Backend, start)
	if err != nil {
		return nil, nil, err
	}
	data, err := binary.Append(nil, binary.LittleEndian, poses)
	result := fallResult{
		Scene: simulator.Scene(), StepSeconds: seconds, Dofs: len(model.Dofs), Actuators: len(model.Actuators), Keyframes: model.KeyNames(),
		Tasks: tasksFor(model), EnvArgs: envArgs(model, start), Files: map[string][]byte{},
	}
	for _, file := range model.Files {
		result.Files[file.Name] = file.Data
	}
	return result, data, err
}
