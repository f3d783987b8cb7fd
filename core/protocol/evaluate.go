package protocol

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/format/npy"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["inspect"] = plain(inspect)
	handlers["evaluate"] = (*Conn).evaluate
	handlers["replay"] = (*Conn).replay
}

// maxReturns is how many per-episode returns and metrics are sent.
const maxReturns = 50_000_000

// The requests of this file have a policy's file as their data.
type (
	evaluateRequest struct {
		withTask
		Backend  string           `json:"backend,omitempty"`
		Settings rollout.Settings `json:"settings"`
	}
	replayRequest struct {
		Settings rollout.Settings `json:"settings"`
		Episode  uint32           `json:"episode"`
	}
)

type evaluateResult struct {
	Result *rollout.Result `json:"result"`
	Figure *figure         `json:"figure"`
	// Robustness has a figure for each response of the result.
	Robustness []*figure `json:"robustness,omitempty"`
	// These hold float32 numbers, and are empty unless the settings ask for them.
	Returns        span            `json:"returns"`
	EpisodeMetrics map[string]span `json:"episode_metrics,omitempty"`
	States         span            `json:"states"`  // a .npy file
	Latents        span            `json:"latents"` // likewise
}

type replayResult struct {
	Env     string        `json:"env"`
	States  span          `json:"states"`  // float32, before each step and after the last
	Actions span          `json:"actions"` // float32
	Steps   int           `json:"steps"`
	Frames  int64         `json:"frames"` // for which the policy was trained
	Return  jsonnum.Float `json:"return"`
}

type inspectResult struct {
	Env       string         `json:"env"`
	EnvArgs   map[string]any `json:"env_args,omitempty"`
	Network   string         `json:"network"`
	Score     jsonnum.Float  `json:"score"`
	Iteration int            `json:"iteration"`
	Frames    int64          `json:"frames"`
	Motions   []string       `json:"motions,omitempty"` // the names of the clips that it follows
}

func describe(p *policy.Policy) inspectResult {
	return inspectResult{
		Env: p.Env, EnvArgs: p.EnvArgs, Network: p.Network(), Score: jsonnum.Float(p.Score), Iteration: p.Iteration, Frames: p.Frames,
		Motions: p.Definition().Motions(),
	}
}

// policy reads the request's body into v, and its data as a policy.
func (r *request) policy(v any) (*policy.Policy, error) {
	if err := r.Decode(v); err != nil {
		return nil, err
	}
	return policy.Decode(r.Data)
}

// inspect describes a policy, if it is one that can be played.
func inspect(r *request) (reply, error) {
	p, err := r.policy(new(struct{}))
	if err != nil {
		return reply{}, err
	}
	_, err = rollout.Settings{Episodes: 1}.Resolve(p)
	return reply{body: describe(p)}, err
}

func (c *Conn) evaluate(ctx context.Context, r *request) (reply, error) {
	if c.host.Evaluate == nil {
		return reply{}, errors.New("no policies are evaluated here")
	}
	var ask evaluateRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	policy, err := ask.policy(r.Data)
	if err != nil {
		return reply{}, err
	}
	_, e, err := ask.Settings.ResolveEnv(policy)
	if err != nil {
		return reply{}, err
	}
	if most := int64(maxReturns / len(rollout.MetricsOf(policy, e))); ask.Settings.PerEpisode && ask.Settings.Episodes > most {
		return reply{}, fmt.Errorf("the limit for sending each episode's return is %d episodes, not %d", most, ask.Settings.Episodes)
	}
	result, err := c.host.Evaluate(ctx, cmp.Or(ask.Backend, "auto"), policy, ask.Settings, func(progress rollout.Progress) {
		if r.due() {
			r.report(reply{body: progress})
		}
	})
	if result == nil || err != nil && !errors.Is(err, context.Canceled) {
		return reply{}, err
	}
	body, data, err := ResultAnswer(result)
	return reply{body, data}, err
}

// ResultAnswer gives the body and the data with which "evaluate" answers.
func ResultAnswer(result *rollout.Result) (body any, _ []byte, err error) {
	var data attachments
	answer := evaluateResult{Result: result}
	answer.Figure, answer.Robustness, err = attachResultFigures(&data, result)
	answer.attachArrays(&data)
	return answer, data, err
}

// attachArrays adds what the result's JSON leaves out.
func (a *evaluateResult) attachArrays(data *attachments) {
	a.Returns, a.EpisodeMetrics = attach(data, a.Result.Returns), map[string]span{}
	for name, values := range a.Result.EpisodeMetrics {
		a.EpisodeMetrics[name] = attach(data, values)
	}
	for at, array := range a.recorded() {
		if array != nil {
			*at = attach(data, npy.Recording.Encode(array.Shape, array.Values))
		}
	}
}

// restoreArrays undoes attachArrays. It reports whether the data holds all that the body says.
func (a *evaluateResult) restoreArrays(data []byte) bool {
	whole := true
	read := func(s span) (values []float32) {
		if whole = whole && s.At >= 0 && s.Size >= 0 && s.Size <= len(data)-s.At; whole && s.Size > 0 {
			values = make([]float32, s.Size/4)
			_, _ = binary.Decode(data[s.At:], binary.LittleEndian, values) // the length is checked above
		}
		return values
	}
	a.Result.Returns = read(a.Returns)
	if len(a.EpisodeMetrics) > 0 {
		a.Result.EpisodeMetrics = map[string][]float32{}
	}
	for name, s := range a.EpisodeMetrics {
		a.Result.EpisodeMetrics[name] = read(s)
	}
	for at, array := range a.recorded() {
		if array != nil {
			size := 4
			for _, n := range array.Shape {
				size *= n
			}
			array.Values = read(span{at.At + at.Size - size, size}) // the numbers end the file
		}
	}
	return whole
}

func (a *evaluateResult) recorded() map[*span]*rollout.Array {
	return map[*span]*rollout.Array{&a.States: a.Result.States, &a.Latents: a.Result.Latents}
}

func (c *Conn) replay(ctx context.Context, r *request) (reply, error) {
	if c.host.Backend == nil {
		return reply{}, errors.New("no episodes are replayed here: the page replays them in the browser")
	}
	var ask replayRequest
	policy, err := r.policy(&ask)
	if err != nil {
		return reply{}, err
	}
	episode, err := rollout.Replay(ctx, c.host.Backend, policy, ask.Settings, ask.Episode)
	if err != nil {
		return reply{}, err
	}
	var data attachments
	states := attach(&data, slices.Concat(episode.State...))
	actions := attach(&data, slices.Concat(episode.Actions...))
	return reply{replayResult{cmp.Or(ask.Settings.Env, policy.Env), states, actions, len(episode.Actions), policy.Frames, jsonnum.Float(episode.Return)}, data}, nil
}

// ReadResult undoes [ResultAnswer].
func ReadResult(body json.RawMessage, data []byte) (*rollout.Result, error) {
	var answer evaluateResult
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, err
	}
	if answer.Result == nil || !answer.restoreArrays(data) {
		return nil, errors.New("the answer does not hold the result that it should")
	}
	return answer.Result, nil
}
