package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/exchange"
	"github.com/rollscope/rollscope/core/train"
)

// importFlags settle what another program's policy file leaves open.
type importFlags struct {
	Env string `placeholder:"ID" help:"The environment (default: the one that the policy, the files beside it or its path name)."`
	envArgFlag
	VecNormalize string `name:"vecnormalize" placeholder:"PKL|none" help:"The VecNormalize statistics of a Stable-Baselines3 model, or none (default: those that are shown to be its own)."`
}

func (f importFlags) options() (options exchange.Options, err error) {
	options.Env, options.Open = f.Env, openOnDisk
	if options.EnvArgs, err = f.envArgs(); err != nil {
		return options, err
	}
	switch f.VecNormalize {
	case "":
	case string(exchange.NoStatistics):
		options.VecNormalize = exchange.NoStatistics
	default:
		if options.Statistics, err = readFile(f.VecNormalize, policy.MaxBytes); err != nil {
			return options, wrongCall{fmt.Errorf("--vecnormalize %w", err)}
		}
	}
	return options, nil
}

// A disk is a folder as a file system. Unlike os.DirFS, it takes names that are not UTF-8.
type disk string

func (d disk) Open(name string) (fs.File, error)     { return os.Open(filepath.Join(string(d), name)) }
func (d disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(filepath.Join(string(d), name)) }

// findPolicies replaces each folder and each zipped run among paths by the policy files in it.
func findPolicies(c console, paths []string) []string {
	var files []string
	for _, root := range paths {
		dir, name := root, "."
		info, err := os.Stat(root)
		isFolder := err == nil && info.IsDir()
		if !isFolder {
			dir, name = filepath.Split(root)
		}
		found, err := exchange.Find(disk(dir), name)
		if !isFolder && (found == nil || found[0].Name == name) {
			files = append(files, root) // reading it gives any error
			continue
		}
		if err != nil {
			c.warn("%s: %v", root, err)
		}
		for _, file := range found {
			files = append(files, filepath.Join(dir, file.Name))
		}
		if found == nil {
			c.warn("%s holds no %s file, Stable-Baselines3 model or ONNX model", root, policy.Extension)
		}
	}
	return files
}

// readPolicy reads a file or, if there is none of that name, a shipped policy. It leaves it to the caller to name the file.
func readPolicy(path string, options exchange.Options) (*exchange.Imported, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	root := filepath.VolumeName(absolute) + string(filepath.Separator)
	name := filepath.ToSlash(strings.TrimPrefix(absolute, root))
	read, err := exchange.Load(exchange.Source{Folder: disk(root), Name: name, Options: options})
	switch {
	case errors.Is(err, fs.ErrNotExist) && slices.Contains(train.ShippedNames(), path):
		shipped, err := train.Shipped(path)
		if err != nil {
			return nil, err
		}
		return exchange.Own(shipped, options)
	case errors.Is(err, exchange.ErrEnvironment):
		return nil, fmt.Errorf("%w with --env", err)
	case errors.Is(err, exchange.ErrStatistics):
		return nil, fmt.Errorf("%w, with --vecnormalize FILE or --vecnormalize none", err)
	}
	return read, err
}
