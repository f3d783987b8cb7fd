package exchange

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const (
	irVersion, opset = 8, 17

	// The keys of an export's metadata.
	envKey, framesKey, noticesKey = "rollscope.env", "rollscope.frames", "rollscope.notices"
	argsKey, filesKey             = "rollscope.env_args", "rollscope.env_files"
	// exportedNotice precedes each notice that is read back.
	exportedNotice = "of the file that it was exported from: "
)

// ONNX writes a policy's greedy action, from the raw observation, as an ONNX model. docs/reference/policies.md describes the graph.
// The notices from reading the policy go along, so that whoever reads the export learns what was assumed.
func ONNX(p *policy.Policy, notices ...string) ([]byte, error) {
	if p.Encoder != nil || p.Definition().Motions() != nil {
		return nil, errors.New("a policy that mimics cannot be exported: its observations are made from its motions")
	}
	if p.Head == policy.Uniform {
		return nil, errors.New("a random policy cannot be exported: it has no greedy action")
	}
	e, err := envs.Of(p)
	if err != nil {
		return nil, err
	}
	if err := nn.CheckFit(p, e); err != nil {
		return nil, err
	}
	if e.FirstAction != 0 {
		return nil, fmt.Errorf("it cannot be exported: the actions of %s are numbered from %d, and those of an export from 0", e.ID, e.FirstAction)
	}
	w := &writer{value: "observation", graph: encoded{}.text(graphName, "policy")}
	w.graph = w.graph.bytes(graphInput, describeValue("observation", elementFloat, p.Layers[0].In))
	if n := p.Normaliser; n != nil {
		w.apply("Sub", w.tensor(n.Mean))
		w.apply("Div", w.tensor(n.Std))
		if n.Clip > 0 {
			w.clip([]float32{-n.Clip}, []float32{n.Clip})
		}
	}
	actions := e.ActionCount()
	for i, l := range p.Layers {
		activation := p.Activation
		if i == len(p.Layers)-1 {
			activation, l.Out = p.OutputActivation, actions // without the deviations
		}
		w.node("Gemm", "", []string{w.value, w.tensor(l.Weights[:l.Out*l.In], l.Out, l.In), w.tensor(l.Bias[:l.Out])}, map[string]int{"transB": 1})
		w.activate(activation)
	}
	if e.Actions.Discrete > 0 {
		w.discrete(p, actions)
	} else {
		w.continuous(p, e.Actions)
	}
	model := exportHeader().bytes(modelGraph, w.graph)
	model = model.bytes(modelOpset, encoded{}.integer(opsetVersion, opset))
	metadata := [][2]string{{envKey, p.Env}, {framesKey, fmt.Sprint(p.Frames)}}
	metadata = appendJSON(appendJSON(metadata, argsKey, e.Args), filesKey, e.Files)
	if len(notices) > 0 {
		metadata = append(metadata, [2]string{noticesKey, strings.ReplaceAll(strings.Join(notices, "\n"), exportedNotice, "")})
	}
	for _, entry := range metadata {
		model = model.bytes(modelMetadata, encoded{}.text(entryKey, entry[0]).text(entryValue, entry[1]))
	}
	return model, nil
}

func appendJSON[T any](metadata [][2]string, key string, values map[string]T) [][2]string {
	if len(values) == 0 {
		return metadata
	}
	text, _ := json.Marshal(values) // they came from JSON, or are bytes
	return append(metadata, [2]string{key, string(text)})
}

// definitionIn reads the environment from a model's metadata. Its ID is empty if that names none.
func definitionIn(metadata map[string]string) (policy.Definition, error) {
	d := policy.Definition{ID: cmp.Or(metadata[envKey], metadata["env_id"])}
	for key, into := range map[string]any{argsKey: &d.Args, filesKey: &d.Files} {
		if err := json.Unmarshal([]byte(cmp.Or(metadata[key], "null")), into); err != nil {
			return d, fmt.Errorf("its metadata %s: %w", key, err)
		}
	}
	return d, nil
}

func exportHeader() encoded {
	return encoded{}.integer(modelVersion, irVersion).text(modelProducer, "rollscope")
}

// IsExport tells from a file's first bytes whether [ONNX] wrote it.
func IsExport(head []byte) bool { return bytes.HasPrefix(head, exportHeader()) }

// writer adds nodes to a graph, each of which takes the value of the last.
type writer struct {
	graph encoded
	value string
	names int
}

func (w *writer) name(kind string) string {
	w.names++
	return fmt.Sprint(kind, "_", w.names)
}

// tensor adds a constant, which is a vector unless it is given a shape.
func (w *writer) tensor(values []float32, shape ...int) string {
	if shape == nil {
		shape = []int{len(values)}
	}
	var t encoded
	for _, n := range shape {
		t = t.integer(tensorDims, n)
	}
	name := w.name("constant")
	raw, _ := binary.Append(nil, binary.LittleEndian, values) // floats have a fixed size
	w.graph = w.graph.bytes(graphInitializer, t.integer(tensorType, elementFloat).text(tensorName, name).bytes(tensorRaw, raw))
	return name
}

// node adds a node, whose output gets a name of its own unless it is given one.
func (w *writer) node(op, output string, inputs []string, attributes map[string]int) {
	var n encoded
	for _, input := range inputs {
		n = n.text(nodeInput, input)
	}
	w.value = cmp.Or(output, w.name(op))
	n = n.text(nodeOutput, w.value).text(nodeOp, op)
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		n = n.bytes(nodeAttribute, encoded{}.text(attributeName, key).integer(attributeInt, attributes[key]).integer(attributeType, kindInt))
	}
	w.graph = w.graph.bytes(graphNode, n)
}

func (w *writer) apply(op string, more ...string) {
	w.node(op, "", append([]string{w.value}, more...), nil)
}

func (w *writer) clip(low, high []float32) {
	w.apply("Max", w.tensor(low))
	w.apply("Min", w.tensor(high))
}

func (w *writer) activate(activation string) {
	name := nn.PlainName(activation)
	if x := w.value; name == "silu" {
		w.apply("Sigmoid")
		w.apply("Mul", x)
	} else if name != "" {
		w.apply(operators[name])
	}
}

func (w *writer) discrete(p *policy.Policy, actions int) {
	scores := "logits"
	if p.Head == policy.Argmax {
		scores = "values"
	}
	w.node("Identity", scores, []string{w.value}, nil)
	w.node("ArgMax", "action", []string{scores}, map[string]int{"axis": 1, "keepdims": 0})
	w.graph = w.graph.bytes(graphOutput, describeValue("action", elementInt64)).bytes(graphOutput, describeValue(scores, elementFloat, actions))
}

func (w *writer) continuous(p *policy.Policy, space env.Actions) {
	if p.Head == policy.TanhNormal || p.Head == policy.TanhSoftplus {
		w.apply("Tanh")
	}
	if p.Rescale {
		var half, middle []float32
		for i, low := range space.Low {
			half, middle = append(half, float32((space.High[i]-low)/2)), append(middle, float32((space.High[i]+low)/2))
		}
		w.apply("Mul", w.tensor(half))
		w.apply("Add", w.tensor(middle))
	}
	w.clip(convert[float32](space.Low), convert[float32](space.High))
	w.node("Identity", "action", []string{w.value}, nil)
	w.graph = w.graph.bytes(graphOutput, describeValue("action", elementFloat, len(space.Low)))
}

// describeValue gives the type of an input or an output, whose first dimension is the batch.
func describeValue(name string, element int, dims ...int) encoded {
	shape := encoded{}.bytes(shapeDim, encoded{}.text(dimName, "batch"))
	for _, n := range dims {
		shape = shape.bytes(shapeDim, encoded{}.integer(dimValue, n))
	}
	tensor := encoded{}.integer(typeElement, element).bytes(typeShape, shape)
	return encoded{}.text(valueName, name).bytes(valueType, encoded{}.bytes(typeTensor, tensor))
}
