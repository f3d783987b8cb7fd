package exchange

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
)

// maxParts is the most nodes in an ONNX graph, or tensors in a PyTorch table.
const maxParts = 1000

type node struct {
	op, output string
	inputs     []string
	attributes map[string]message
}

func (n *node) input(i int) string {
	if i < len(n.inputs) {
		return n.inputs[i]
	}
	return ""
}

func (n *node) float(name string, otherwise float64) float64 {
	if value := floats(n.attributes[name].bytes(attributeFloat), 4); len(value) == 1 {
		return float64(value[0])
	}
	return otherwise
}

func (n *node) integer(name string, otherwise int64) int64 {
	if n.attributes[name] == nil {
		return otherwise
	}
	return n.attributes[name].integer(attributeInt)
}

type onnxGraph struct {
	parser
	source       Source
	weightsFiles map[string][]byte // beside the model, by their locations
	producers    map[string]*node
	constants    map[string]message
	outputs      []string
	metadata     map[string]string
	numbers      int // that have been read from constants
}

func parseONNX(source Source) *onnxGraph {
	g := &onnxGraph{
		source: source, weightsFiles: map[string][]byte{},
		producers: map[string]*node{}, constants: map[string]message{}, metadata: map[string]string{},
	}
	model := g.parse(source.File)
	graph := g.parse(model.bytes(modelGraph))
	if len(graph[graphOutput]) == 0 {
		g.fail("%w", errDamaged)
	}
	if max(len(graph[graphNode]), len(graph[graphInitializer]), len(model[modelMetadata])) > maxParts {
		g.fail("the ONNX graph is over the limit of %d nodes or tensors", maxParts)
		return g
	}
	for _, raw := range model[modelMetadata] {
		entry := g.parse(raw)
		g.metadata[entry.text(entryKey)] = entry.text(entryValue)
	}
	for _, raw := range graph[graphOutput] {
		g.outputs = append(g.outputs, g.parse(raw).text(valueName))
	}
	for _, raw := range graph[graphInitializer] {
		tensor := g.parse(raw)
		g.constants[tensor.text(tensorName)] = tensor
	}
	for _, raw := range graph[graphNode] {
		g.addNode(g.parse(raw))
	}
	return g
}

func (g *onnxGraph) addNode(m message) {
	n := &node{op: m.text(nodeOp), attributes: map[string]message{}}
	if domain := m.text(nodeDomain); domain != "" && domain != "ai.onnx" {
		n.op = domain + "." + n.op
	}
	for _, input := range m[nodeInput] {
		n.inputs = append(n.inputs, string(input))
	}
	for _, raw := range m[nodeAttribute] {
		attribute := g.parse(raw)
		n.attributes[attribute.text(attributeName)] = attribute
	}
	for _, output := range m[nodeOutput] {
		switch n.output = string(output); {
		case n.op == "Constant":
			g.constants[n.output] = g.parse(n.attributes["value"].bytes(attributeTensor))
		case (n.op == "Identity" || n.op == "Cast") && g.constants[n.input(0)] != nil: // PyTorch shares equal weights so
			g.constants[n.output] = g.constants[n.input(0)]
		default:
			g.producers[n.output] = n
		}
	}
}

// path lists the nodes that lead from the observation to the action, which is the output so named or else the first.
func (g *onnxGraph) path() (nodes []*node) {
	if g.err != nil {
		return nil
	}
	value := g.outputs[max(0, slices.IndexFunc(g.outputs, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), "action") }))]
	for n := g.producers[value]; n != nil; n = g.producers[value] {
		if len(nodes) > maxParts {
			g.fail("the ONNX graph has a cycle")
			return nil
		}
		value = n.input(0)
		switch {
		case (n.op == "Add" || n.op == "Mul") && g.constants[value] != nil && len(n.inputs) == 2:
			value, n = n.inputs[1], &node{op: n.op, output: n.output, inputs: []string{n.inputs[1], value}}
		case n.op == "Mul" && g.gives("Sigmoid", value, n.input(1)):
			value, n = n.input(1), &node{op: "Silu", output: n.output}
		case n.op == "Mul" && g.gives("Sigmoid", n.input(1), value):
			n = &node{op: "Silu", output: n.output}
		case n.op == "Sub" && g.gives("ReduceLogSumExp", n.input(1), value):
			n = &node{op: "LogSoftmax", output: n.output}
		}
		nodes = append(nodes, n)
	}
	if g.constants[value] != nil {
		g.fail("the ONNX graph is not a multilayer perceptron with the observation on the left of each product")
	}
	slices.Reverse(nodes)
	return nodes
}

// gives reports whether result is op(argument).
func (g *onnxGraph) gives(op, result, argument string) bool {
	n := g.producers[result]
	return n != nil && n.op == op && n.input(0) == argument
}

// constant reads a node's i-th input, as a matrix or as one row. It has at least one number, or the graph has an error.
func (g *onnxGraph) constant(n *node, i int) (values []float32, rows int) {
	tensor := g.constants[n.input(i)]
	width := map[int64]int{elementFloat: 4, elementDouble: 8}[tensor.integer(tensorType)]
	switch {
	case tensor == nil:
		g.fail("its %s layer (%q) joins two branches, which is not supported", n.op, n.output)
	case width == 0:
		g.fail("its tensor %q is neither float32 nor float64", n.input(i))
	}
	if g.err != nil {
		return nil, 0
	}
	parts := slices.Concat(tensor[tensorRaw], tensor[tensorFloats], tensor[tensorDouble])
	if tensor.integer(tensorLocation) != 0 {
		raw, err := g.external(tensor)
		if err != nil {
			g.fail("%w", err)
		}
		parts = [][]byte{raw}
	}
	values = floats(bytes.Join(parts, nil), width)
	dims, size := tensor.integers(tensorDims), 1.0
	for _, n := range dims {
		size *= float64(max(0, n))
	}
	if g.numbers += max(len(values), len(parts)); g.numbers > policy.MaxParameters {
		g.fail("%w", policy.ErrTooLarge)
	}
	if len(dims) > 2 || len(values) == 0 || size != float64(len(values)) {
		g.fail("its tensor %q has the shape %v and %d numbers, so it is no part of a linear layer", n.input(i), dims, len(values))
	}
	if g.err != nil {
		return nil, 0
	}
	if len(dims) == 2 {
		return values, int(dims[0])
	}
	return values, 1
}
