package exchange

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const weightsEntry = "policy.pth"

// sb3Model is the entry "data". A Python object in it has a readable copy of each attribute beside its pickle.
type sb3Model struct {
	Class        fields  `json:"policy_class"`
	Options      fields  `json:"policy_kwargs"`
	Observations fields  `json:"observation_space"`
	Actions      fields  `json:"action_space"`
	Frames       float64 `json:"num_timesteps"`
	SDE          bool    `json:"use_sde"`
	Started      float64 `json:"start_time"` // of the training, so its checkpoints share it
	// Observation is the last that the network saw. RawObservation is set by an on-policy algorithm only under VecNormalize.
	Observation    fields `json:"_last_obs"`
	RawObservation fields `json:"_last_original_obs"`
	// Lambda is set only by an on-policy algorithm.
	Lambda *float64 `json:"gae_lambda"`

	shows evidence // set once its environment is known
}

type fields map[string]any

func (f fields) text(key string) string {
	if f[key] == nil {
		return ""
	}
	return fmt.Sprint(f[key])
}

// class is the bare name in a text such as "<class 'torch.nn.modules.activation.Tanh'>".
func (f fields) class(key string) string {
	text := strings.TrimSuffix(f.text(key), "'>")
	return text[strings.LastIndex(text, ".")+1:]
}

// numbers reads an array as NumPy prints it.
func (f fields) numbers(key string) (values []float64) {
	for word := range strings.FieldsFuncSeq(f.text(key), func(r rune) bool { return strings.ContainsRune("[] \n", r) }) {
		x, _ := strconv.ParseFloat(word, 64) // a wrong bound fits no environment
		values = append(values, x)
	}
	return values
}

// learnersParts begin the names of tensors that take no part in choosing an action.
var learnersParts = []string{"critic.", "critic_target.", "actor_target.", "q_net_target.", "value_net.", "mlp_extractor.value_net.", "vf_features_extractor."}

func readSB3(source Source) (*Imported, error) {
	model, weights, err := openSB3(source.File)
	if err != nil {
		return nil, err
	}
	p := &policy.Policy{Score: math.NaN(), Frames: int64(model.Frames)}
	im := &Imported{Policy: p}
	if module := model.Class.text("__module__"); !strings.HasPrefix(module, "stable_baselines3.") && !strings.HasPrefix(module, "sb3_contrib.") {
		im.note("its policy's class is from the module %q, and is taken to act as Stable-Baselines3's own", module)
	}
	logStd, err := model.actor(weights, p)
	if err != nil {
		return nil, err
	}
	e, err := im.setEnvironment(source, policy.Definition{}, func(e *envs.Environment) error { return model.misfit(p, e) })
	if err != nil {
		return nil, err
	}
	if !model.discrete() {
		im.addDeviations(logStd)
	}
	if err := im.normalise(source, model, e); err != nil {
		return nil, err
	}
	if err := nn.CheckFit(p, e); err != nil {
		return nil, err
	}
	return im, nil
}

var errZipDamaged = errors.New("the zip file is cut short or damaged")

func openSB3(file []byte) (*sb3Model, *stateDict, error) {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, nil, errZipDamaged
	}
	model, err := readDescription(archive)
	if err != nil {
		return nil, nil, err
	}
	pth, err := readEntry(archive, weightsEntry, policy.MaxBytes)
	if err != nil {
		return nil, nil, err
	}
	weights, err := openStateDict(pth)
	return model, weights, err
}

func readDescription(archive *zip.Reader) (*sb3Model, error) {
	data, err := readEntry(archive, "data", maxDescription)
	if err != nil {
		return nil, err
	}
	// Python writes NaN and Infinity bare. No value that is read here holds either.
	data = bareNumber.ReplaceAll(data, []byte("${1}null"))
	model := new(sb3Model)
	if err := json.Unmarshal(data, model); err != nil {
		return nil, fmt.Errorf("its entry \"data\" cannot be read: %w", err)
	}
	return model, nil
}

var bareNumber = regexp.MustCompile(`([\s\[,:])(?:NaN|-?Infinity)\b`)

func (m *sb3Model) discrete() bool { return m.Actions.class(":type:") == "Discrete" }

// actor sets p's network up to the means or the logits, and returns the layer for ln σ if there is one.
func (m *sb3Model) actor(d *stateDict, p *policy.Policy) (logStd *policy.Layer, err error) {
	p.Activation = "relu"
	clipped := d.has("actor.log_std")
	switch {
	case d.has("action_net.weight"): // PPO and A2C
		p.Layers = append(slices.Concat(d.sequence("mlp_extractor.shared_net"), d.sequence("mlp_extractor.policy_net")), d.linear("action_net"))
		p.Activation, p.Head = "tanh", policy.Categorical
		if !m.discrete() {
			if p.Head = policy.Normal; strings.EqualFold(m.Options.text("squash_output"), "true") {
				p.Head, p.Rescale = policy.TanhNormal, true
			}
			bias, _, _ := d.take("log_std")
			logStd = &policy.Layer{Out: len(bias), Weights: make([]float32, len(lastLayer(p).Weights)), Bias: bias}
		}
	case d.has("q_net.q_net.0.weight"): // DQN
		p.Layers, p.Head = d.sequence("q_net.q_net"), policy.Argmax
	case d.has("actor.log_std.weight"): // SAC
		p.Layers, p.Head, p.Rescale = append(d.sequence("actor.latent_pi"), d.linear("actor.mu")), policy.TanhNormal, true
		logStd = new(d.linear("actor.log_std"))
	case clipped: // SAC with state-dependent exploration
		d.take("actor.log_std")
		p.Layers, p.Head, p.Rescale = append(d.sequence("actor.latent_pi"), d.sequence("actor.mu")...), policy.TanhNormal, true
		if d.has("actor.mu.weight") {
			p.Layers = append(p.Layers, d.linear("actor.mu"))
		}
	default: // TD3
		p.Layers, p.Head, p.Rescale = d.sequence("actor.mu"), policy.TanhNormal, true
	}
	p.Activation = strings.ToLower(cmp.Or(m.Options.class("activation_fn"), p.Activation))
	if err := cmp.Or(m.unsupported(d, p), d.err, p.Check()); err != nil {
		return nil, err
	}
	if clipped {
		return nil, m.clipMeans(p)
	}
	if m.SDE { // its noise lasts many steps, which no head can do
		return nil, nil
	}
	return logStd, nil
}

// unsupported names the first part of a model that a policy cannot have, given the tensors that its actor left.
func (m *sb3Model) unsupported(d *stateDict, p *policy.Policy) error {
	// Stable-Baselines3 flattens these as gymnasium.spaces.flatten does, but for an image, which it also scales and transposes.
	if kind := m.Observations.class(":type:"); !slices.Contains([]string{"Box", "Discrete", "MultiDiscrete", "MultiBinary", "Dict"}, kind) {
		return fmt.Errorf("its observation space is a %s, which is not supported", kind)
	}
	if shape, _ := m.Observations["_shape"].([]any); len(shape) == 3 && m.Observations.text("dtype") == "uint8" {
		return errors.New("its observations are images, which are not supported")
	}
	if kind := m.Actions.class(":type:"); kind != "Box" && (kind != "Discrete" || cmp.Or(m.Actions.text("start"), "0") != "0") {
		return fmt.Errorf("its action space is a %s, and only a Box or a Discrete from 0 is supported", kind)
	}
	if kind := m.Options.class("features_extractor_class"); kind != "" && kind != "FlattenExtractor" && kind != "CombinedExtractor" {
		return fmt.Errorf("its features extractor, %s, is not supported", kind)
	}
	if class := m.Options.text("activation_fn"); class != "" {
		if _, err := nn.FindActivation(p.Activation); err != nil || !strings.HasPrefix(class, "<class 'torch.nn.") {
			return fmt.Errorf("its activation, %s, is not supported", class)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.tensors)) {
		if !slices.ContainsFunc(learnersParts, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return fmt.Errorf("the layer of its tensor %q is not supported: only the MLP policies of PPO, A2C, DQN, SAC and TD3 are", name)
		}
	}
	return nil
}

// clipMeans holds the means within ±c, as SAC does under state-dependent exploration. That takes one more layer, since
// clip(x) = relu(x + c) − relu(x − c) − c.
func (m *sb3Model) clipMeans(p *policy.Policy) error {
	c := append(m.Options.numbers("clip_mean"), 2)[0]
	if c <= 0 {
		return nil
	}
	l := lastLayer(p)
	n := l.Out
	if p.Activation != "relu" || n > maxParts {
		return errors.New("its Hardtanh layer, which use_sde adds, is supported only with the ReLU activation")
	}
	join := policy.Layer{In: 2 * n, Out: n, Weights: make([]float32, 2*n*n), Bias: slices.Repeat([]float32{float32(-c)}, n)}
	l.Out, l.Weights, l.Bias = 2*n, slices.Repeat(l.Weights, 2), slices.Repeat(l.Bias, 2)
	for i := range n {
		l.Bias[i] += float32(c)
		l.Bias[n+i] -= float32(c)
		join.Weights[2*n*i+i], join.Weights[2*n*i+n+i] = 1, -1
	}
	p.Layers = append(p.Layers, join)
	return nil
}

func (m *sb3Model) misfit(p *policy.Policy, e *envs.Environment) error {
	if err := checkSizes(p, m.discrete(), e); err != nil {
		return err
	}
	// NumPy leaves out the middle of a long array, and then there is nothing to compare.
	if e.ObservationLow != nil && len(m.Observations.numbers("low")) == e.Observations {
		if err := checkBounds("observations", m.Observations, e.ID, e.ObservationLow, e.ObservationHigh); err != nil {
			return err
		}
	}
	if m.discrete() {
		return nil
	}
	return checkBounds("actions", m.Actions, e.ID, e.Actions.Low, e.Actions.High)
}

func checkBounds(what string, space fields, id string, wantLow, wantHigh []float64) error {
	low, high := space.numbers("low"), space.numbers("high")
	if !slices.EqualFunc(low, wantLow, sameBound) || !slices.EqualFunc(high, wantHigh, sameBound) {
		return fmt.Errorf("its %s go from %.4g to %.4g, and those of %s from %.4g to %.4g", what, low, high, id, wantLow, wantHigh)
	}
	return nil
}
