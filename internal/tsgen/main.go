// Tsgen writes the page's TypeScript types from Go's. Run it from the repository's root:
//
//	go run ./internal/tsgen
//
// It reads web/src/protocol/go/roots.txt, and writes beside it a file for each package with the types named there and
// those that they hold.
package main

import (
	"errors"
	"fmt"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/rollscope/rollscope/"
	folder = "web/src/protocol/go"
)

func main() {
	log.SetFlags(0)
	if err := write(); err != nil {
		log.Fatal(err)
	}
}

func write() error {
	files, err := generate(".")
	if err != nil {
		return err
	}
	old, err := filepath.Glob(filepath.Join(folder, "*.ts"))
	for _, name := range old {
		err = errors.Join(err, os.Remove(name))
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	return err
}

// generate returns the text of each file by its name.
func generate(repository string) (map[string]string, error) {
	list, err := os.ReadFile(filepath.Join(repository, folder, "roots.txt"))
	if err != nil {
		return nil, err
	}
	roots, err := load(repository, string(list))
	if err != nil {
		return nil, err
	}
	return translate(roots)
}

// load finds the types of a list, whose lines hold a package's folder and names in it.
func load(repository, list string) ([]*types.Named, error) {
	names := map[string][]string{}
	var paths []string
	for line := range strings.Lines(list) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			path := module + words[0]
			paths, names[path] = append(paths, path), append(names[path], words[1:]...)
		}
	}
	// Unexported types can be found only in the syntax.
	loaded, err := packages.Load(&packages.Config{Dir: repository, Mode: packages.LoadSyntax}, paths...)
	if err != nil {
		return nil, err
	}
	var roots []*types.Named
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		for _, name := range names[p.PkgPath] {
			found, ok := p.Types.Scope().Lookup(name).(*types.TypeName)
			if !ok || found.IsAlias() {
				return nil, fmt.Errorf("%s/roots.txt names %s, which %s does not define", folder, name, p.PkgPath)
			}
			roots = append(roots, found.Type().(*types.Named))
		}
	}
	return roots, nil
}
