package emit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// A compiler's time grows faster than the function that it is given. So in a heavy kernel, such as a humanoid's, each long stage
// is a function that is never inlined, and nothing is held in registers from one stage to the next.
const (
	heavyKernel = 8000 // instructions
	longStage   = 48
)

// length is the number of instructions in the text of steps, where a loop's body stands once.
func length(steps []ir.Step) (n int) {
	for _, step := range steps {
		switch step := step.(type) {
		case *ir.Stage:
			n += len(step.Code)
		case *ir.Loop:
			n += length(step.Body)
		}
	}
	return n
}

// functions writes a module's stages ahead of the kernels that call them. Equal ones, like a stage and its repetition on the way
// back, are written once.
type functions struct {
	source *strings.Builder
	names  map[string]string // by text
}

func (f functions) define(text string) string {
	if f.names[text] == "" {
		f.names[text] = fmt.Sprintf("stage_%d", len(f.names))
		fmt.Fprintf(f.source, "\nFUNCTION %s%s", f.names[text], text)
	}
	return f.names[text]
}

// kernelVariable matches what a stage can take from the kernel around it.
var kernelVariable = regexp.MustCompile(`\b([bc]\d+|shared|scratch|slot|lane|first)\b`)

// call writes a call to a function that runs s.
func (w *writer) call(s *ir.Stage) {
	body := writer{shape: w.shape, memory: w.memory, depth: 1}
	body.stage(s)
	variables := slices.Compact(slices.Sorted(slices.Values(kernelVariable.FindAllString(body.text.String(), -1))))
	parameters := make([]string, len(variables))
	for i, name := range variables {
		switch {
		case name == sharedArray:
			parameters[i] = "SHARED float *" + name
		case name == scratchArray:
			parameters[i] = "GLOBAL float *" + name
		case name[0] == 'b':
			parameters[i] = w.parameter(w.usages[slices.IndexFunc(w.usages, func(u *usage) bool { return w.homes[u.buffer].name == name })])
		default:
			parameters[i] = "int " + name
		}
	}
	name := w.functions.define(fmt.Sprintf("(%s) {\n%s}\n", strings.Join(parameters, ", "), &body.text))
	w.line("%s(%s);", name, strings.Join(variables, ", "))
}
