package gputest

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

//go:embed testdata/describe.hpp
var describeInC string

var (
	versionSuffix = regexp.MustCompile(`_v\d+$`)
	// A constant's line ends with the header's name for it.
	constantLine = regexp.MustCompile(`(?m)^\s*(?:const )?(?:[\w ]+= )?([-\w< ]+?),? +// ([A-Z]+_[A-Z_0-9]+)$`)
)

// CheckHeader compares bindings with what a C++ compiler reads in the vendor's header. api is the struct given to dynlib,
// goFile holds the constants, and includes is C text.
func CheckHeader(t *testing.T, api any, goFile, includes string, flags ...string) {
	t.Helper()
	var want, main []string
	for field := range reflect.TypeOf(api).Fields() {
		symbol := field.Tag.Get("c")
		want = append(want, symbol+" "+describe(field.Type))
		main = append(main, fmt.Sprintf("FUNCTION(%s);", versionSuffix.ReplaceAllString(symbol, "")))
	}
	for _, constant := range constants(t, goFile) {
		want = append(want, constant[2]+" is right")
		main = append(main, fmt.Sprintf("CONSTANT(%s, %s);", constant[2], constant[1]))
	}

	dir := t.TempDir()
	source := fmt.Sprintf("%s\n%s\nint main() {\n%s\n}\n", includes, describeInC, strings.Join(main, "\n"))
	if err := os.WriteFile(filepath.Join(dir, "check.cpp"), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	Run(t, "g++", append(flags, "-std=c++17", "-w", "-o", filepath.Join(dir, "check"), filepath.Join(dir, "check.cpp"))...)
	got := strings.Split(Run(t, filepath.Join(dir, "check")), "\n")
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("the header gives %s\nand Go has       %s", got[i], want[i])
		}
	}
}

// constants returns the matches of constantLine, which must cover every number that the file declares.
func constants(t *testing.T, goFile string) [][]string {
	text, err := os.ReadFile(goFile)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), goFile, text, 0)
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	for _, declaration := range file.Decls {
		if d, ok := declaration.(*ast.GenDecl); ok && (d.Tok == token.CONST || d.Tok == token.VAR) {
			for _, spec := range d.Specs {
				if list, ok := spec.(*ast.ValueSpec).Values[0].(*ast.CompositeLit); ok {
					declared += len(list.Elts)
				} else {
					declared++
				}
			}
		}
	}
	matches := constantLine.FindAllStringSubmatch(string(text), -1)
	if len(matches) != declared {
		t.Fatalf("%s declares %d numbers, and names %d of them as the header does", goFile, declared, len(matches))
	}
	return matches
}

// describe words a type as describe.hpp words its counterpart.
func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Func:
		words := []string{describe(t.Out(0)), "<-"}
		for in := range t.Ins() {
			words = append(words, describe(in))
		}
		return strings.Join(words, " ")
	case kind == reflect.Pointer:
		return "*" + describe(t.Elem())
	case kind == reflect.UnsafePointer:
		return "*void"
	case kind == reflect.String:
		return "*char"
	case kind == reflect.Uint8:
		return "char"
	case kind == reflect.Uintptr && t.PkgPath() != "":
		return "handle"
	case reflect.Zero(t).CanInt():
		return fmt.Sprint("i", t.Bits())
	default:
		return fmt.Sprint("u", t.Bits())
	}
}
