package release

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// packages has the files of each folder, whatever their build tags, but for tests.
func packages() map[string][]*ast.File {
	all, checkout := map[string][]*ast.File{}, os.DirFS(sharedtest.Root)
	must(0, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if base := entry.Name(); entry.IsDir() && name != "." && (base[0] == '.' || base == "node_modules" || base == "testdata") {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			file := must(parser.ParseFile(token.NewFileSet(), filepath.Join(sharedtest.Root, name), nil, parser.ParseComments))
			all[path.Dir(name)] = append(all[path.Dir(name)], file)
		}
		return err
	}))
	return all
}

func TestEachPackageHasOneDocComment(t *testing.T) {
	for dir, files := range packages() {
		if n := len(slices.DeleteFunc(files, func(f *ast.File) bool { return f.Doc.Text() == "" })); n != 1 {
			t.Errorf("%s has %d", dir, n)
		}
	}
}

// promised are the packages whose exported names the manual shows.
var promised = []string{".", "cli", "core/env", "core/graph", "gpu-bridge"}

func TestThePublicNamesKeepTheirPromises(t *testing.T) {
	var lines []string
	all := packages()
	for _, dir := range slices.Sorted(maps.Keys(all)) {
		for _, file := range all[dir] {
			if !slices.Contains(promised, dir) {
				continue
			}
			for _, declaration := range file.Decls {
				for _, line := range exported(declaration) {
					lines = append(lines, dir+": "+line)
				}
			}
		}
	}
	sharedtest.Promised(t, "testdata/api.txt", lines)
}

// exported describes what a declaration gives to other modules. It leaves out the names of parameters, which they cannot see.
func exported(declaration ast.Decl) (lines []string) {
	if f, is := declaration.(*ast.FuncDecl); is {
		name := f.Name.Name
		if f.Recv != nil {
			name = types.ExprString(f.Recv.List[0].Type) + "." + name
		}
		if !f.Name.IsExported() || !ast.IsExported(strings.TrimPrefix(name, "*")) {
			return nil
		}
		if f.Type.TypeParams != nil {
			name += "[" + typeList(f.Type.TypeParams) + "]"
		}
		return []string{"func " + name + strings.TrimPrefix(typeText(f.Type), "func")}
	}
	group := declaration.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				if name.IsExported() {
					lines = append(lines, fmt.Sprint(group.Tok, " ", name))
				}
			}
		case *ast.TypeSpec:
			if spec.Name.IsExported() {
				lines = append(append(lines, "type "+spec.Name.Name), members(spec)...)
			}
		}
	}
	return lines
}

func members(spec *ast.TypeSpec) (lines []string) {
	var fields []*ast.Field
	switch t := spec.Type.(type) {
	case *ast.StructType:
		fields = t.Fields.List
	case *ast.InterfaceType:
		fields = t.Methods.List
	}
	for _, field := range fields {
		if field.Names == nil {
			lines = append(lines, fmt.Sprintf("field %s embeds %s", spec.Name, typeText(field.Type)))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", spec.Name, name, typeText(field.Type)))
			}
		}
	}
	return lines
}

func typeText(t ast.Expr) string {
	f, is := t.(*ast.FuncType)
	switch {
	case !is:
		return types.ExprString(t)
	case f.Results == nil:
		return "func(" + typeList(f.Params) + ")"
	}
	return "func(" + typeList(f.Params) + ") (" + typeList(f.Results) + ")"
}

func typeList(fields *ast.FieldList) string {
	var list []string
	for _, field := range fields.List {
		list = append(list, slices.Repeat([]string{typeText(field.Type)}, max(1, len(field.Names)))...)
	}
	return strings.Join(list, ", ")
}
