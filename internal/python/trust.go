package python

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// Trust is what the user allows. A definition may come from any file or client, so it can name a module, but never have it imported.
type Trust struct {
	// Modules are imported before any environment is made.
	Modules []string
	// IDs may import the modules that they name.
	IDs []string
	// Keywords may hold any text. Others hold only text that cannot be a path or an entry point.
	Keywords []string
}

// idForm is Gymnasium's module:Namespace/Name-v0, after any prefix that passes over a built-in environment.
var idForm = regexp.MustCompile(`^(?:python:)?(?:([\pL\pN_.-]{1,200}):)?((?:[\pL\pN_-]{1,200}/)?[\pL\pN_.-]{1,200})$`)

// functionModule is the one that the Python package writes for the length of a call that is given a function.
const functionModule = "rollscope_function"

func split(id string) (module, name string) {
	if parts := idForm.FindStringSubmatch(id); parts != nil {
		return parts[1], parts[2]
	}
	return "", ""
}

// ModuleOf is the module that an ID names, or empty.
func ModuleOf(id string) string {
	module, _ := split(id)
	return module
}

func (t Trust) admit(d policy.Definition) (query, error) {
	module, name := split(d.ID)
	q := query{Name: name, Modules: t.Modules, Args: d.Args}
	switch {
	case name == "":
		return q, envs.ErrUnknown
	case module == "" || slices.Contains(t.Modules, module):
	case slices.ContainsFunc(t.IDs, func(id string) bool { return ModuleOf(id) == module }):
		q.Modules = append(slices.Clip(q.Modules), module)
	case module == functionModule:
		return q, fmt.Errorf("%s was made by a function in Python, which files do not keep. Give that again as env=, or name an environment with --env", d.ID)
	default:
		return q, fmt.Errorf("%s needs the Python module %s, and importing one runs its code. If you trust it, give --import %s", d.ID, module, module)
	}
	for _, key := range slices.Sorted(maps.Keys(d.Args)) {
		if !slices.Contains(t.Keywords, key) && mayNameCode(d.Args[key]) {
			return q, &envs.ArgError{Key: key, Problem: fmt.Sprintf(
				"is %s, which may name a file or a module. If you trust it, give --allow-arg %s", envs.Show(d.Args[key]), key)}
		}
	}
	return q, nil
}

func mayNameCode(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.ContainsAny(value, `:./\(`)
	case []any:
		return slices.ContainsFunc(value, mayNameCode)
	case map[string]any:
		for key, item := range value {
			if mayNameCode(key) || mayNameCode(item) {
				return true
			}
		}
	}
	return false
}
