package main

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// ownJSON has what is written by each type that marshals itself. An empty text stands for its fields as they are.
var ownJSON = map[string]string{
	"time.Time":       "string",
	"json.RawMessage": "unknown",
	"jsontext.Value":  "unknown",
	"jsonnum.Float":   `number | "NaN" | "Infinity" | "-Infinity"`,
	"demo.Numbers":    "(number | null)[]",
	"lesson.value":    "number | string",
	"view.View":       "",
	"report.Profile":  "Record<string, unknown>",
}

// A file is what one package becomes.
type file struct {
	pkg      *types.Package
	imports  map[string]bool
	declared map[string]string
	named    map[string]*types.TypeName
}

// A translator turns types into what encoding/json makes of them. A slice, a map or a pointer to a struct is taken
// never to be nil, unless its field is omitted then.
type translator struct {
	files map[string]*file
	err   error
}

func translate(roots []*types.Named) (map[string]string, error) {
	t := translator{files: map[string]*file{}}
	for _, root := range roots {
		t.declare(root)
	}
	texts := map[string]string{}
	for name, f := range t.files {
		texts[name+".ts"] = f.text()
	}
	return texts, t.err
}

func (f *file) text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "// Code generated from %s by `go run ./internal/tsgen`. DO NOT EDIT.\n", strings.TrimPrefix(f.pkg.Path(), module))
	for _, name := range slices.Sorted(maps.Keys(f.imports)) {
		fmt.Fprintf(&b, "import type * as %s from \"./%[1]s\";\n", name)
	}
	for _, name := range slices.Sorted(maps.Keys(f.declared)) {
		fmt.Fprintf(&b, "\n%s\n", f.declared[name])
	}
	return b.String()
}

func (t *translator) fail(format string, args ...any) {
	t.err = cmp.Or(t.err, fmt.Errorf(format, args...))
}

// declare adds a type to its package's file, unless it is there, and returns its name.
func (t *translator) declare(named *types.Named) string {
	object := named.Obj()
	pkg, name := object.Pkg(), strings.ToUpper(object.Name()[:1])+object.Name()[1:]
	f := t.files[pkg.Name()]
	if f == nil {
		f = &file{pkg, map[string]bool{}, map[string]string{}, map[string]*types.TypeName{}}
		t.files[pkg.Name()] = f
	}
	if other := cmp.Or(f.named[name], object); f.pkg != pkg || other != object {
		t.fail("%s would share its file or its name with a type of %s", named, f.pkg.Path())
	}
	if f.named[name] != nil {
		return name
	}
	f.named[name] = object
	if text := t.definition(f, named); strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		f.declared[name] = fmt.Sprintf("export interface %s %s", name, text)
	} else {
		f.declared[name] = fmt.Sprintf("export type %s = %s;", name, text)
	}
	return name
}

func qualified(named *types.Named) string { return named.Obj().Pkg().Name() + "." + named.Obj().Name() }

func (t *translator) definition(f *file, named *types.Named) string {
	own, known := ownJSON[qualified(named)]
	has := func(method string) bool {
		return types.NewMethodSet(types.NewPointer(named)).Lookup(nil, method) != nil
	}
	switch values := constants(named); {
	case own != "":
		return own
	case has("MarshalJSON") && !known:
		t.fail("%s marshals itself: say what it writes in ownJSON, in internal/tsgen", named)
	case has("MarshalText"):
		return "string"
	case len(values) > 0:
		return strings.Join(values, " | ")
	}
	return t.expression(f, named.Underlying(), "")
}

// constants lists the values that a type of string has names for.
func constants(named *types.Named) (values []string) {
	scope := named.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Type() == named && is(named, types.IsString) {
			values = append(values, c.Val().ExactString())
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func is(typ types.Type, kind types.BasicInfo) bool {
	basic, ok := typ.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

// expression spells a type as file f would. A pointer is spelt as what it points to.
func (t *translator) expression(f *file, typ types.Type, indent string) string {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		if typ.Obj().Pkg() != nil && typ.TypeArgs() == nil {
			return t.reference(f, typ)
		}
		return t.expression(f, typ.Underlying(), indent)
	case *types.Pointer:
		return t.expression(f, typ.Elem(), indent)
	case *types.Slice:
		if types.Identical(typ.Elem(), types.Typ[types.Byte]) {
			return "string"
		}
		return t.expression(f, typ.Elem(), indent) + "[]"
	case *types.Array:
		return "[" + strings.Join(slices.Repeat([]string{t.expression(f, typ.Elem(), indent)}, int(typ.Len())), ", ") + "]"
	case *types.Map:
		return "Record<string, " + t.expression(f, typ.Elem(), indent) + ">"
	case *types.Struct:
		return t.object(f, typ, indent)
	case *types.Interface:
		return "unknown"
	}
	for kind, name := range map[types.BasicInfo]string{types.IsString: "string", types.IsBoolean: "boolean", types.IsNumeric: "number"} {
		if is(typ, kind) {
			return name
		}
	}
	t.fail("package %s holds a %s, which JSON cannot", f.pkg.Name(), typ)
	return "never"
}

func (t *translator) reference(from *file, named *types.Named) string {
	pkg := named.Obj().Pkg()
	if own := ownJSON[qualified(named)]; own != "" && !strings.HasPrefix(pkg.Path(), module) {
		return own
	}
	name := t.declare(named)
	if pkg == from.pkg {
		return name
	}
	from.imports[pkg.Name()] = true
	return pkg.Name() + "." + name
}

func (t *translator) object(f *file, s *types.Struct, indent string) string {
	var lines strings.Builder
	for _, field := range fieldsOf(s) {
		name, value := field.name, t.expression(f, field.typ, indent+"  ")
		if !token.IsIdentifier(name) && !token.IsKeyword(name) {
			name = strconv.Quote(name)
		}
		if field.optional {
			name += "?"
		} else if _, isStruct := pointee(field.typ).Underlying().(*types.Struct); !isStruct && pointee(field.typ) != field.typ {
			value += " | null"
		}
		fmt.Fprintf(&lines, "%s  %s: %s;\n", indent, name, value)
	}
	if lines.Len() == 0 {
		return "Record<string, never>"
	}
	return "{\n" + lines.String() + indent + "}"
}

func pointee(typ types.Type) types.Type {
	if pointer, ok := typ.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return typ
}

type field struct {
	name     string
	typ      types.Type
	optional bool
	depth    int // of embedding
}

// fieldsOf lists a struct's fields with those of the structs that it embeds. Of two with one name, the outer is kept.
func fieldsOf(s *types.Struct) []field {
	var all []field
	for i := range s.NumFields() {
		v, tag := s.Field(i), reflect.StructTag(s.Tag(i)).Get("json")
		name, options, _ := strings.Cut(tag, ",")
		switch inner, isStruct := pointee(v.Type()).Underlying().(*types.Struct); {
		case tag == "-":
		case v.Embedded() && isStruct && name == "":
			for _, f := range fieldsOf(inner) {
				f.depth++
				all = append(all, f)
			}
		case v.Exported():
			all = append(all, field{name: cmp.Or(name, v.Name()), typ: v.Type(), optional: strings.Contains(options, "omit")})
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(f field) bool {
		return slices.ContainsFunc(all, func(other field) bool { return other.name == f.name && other.depth < f.depth })
	})
}
