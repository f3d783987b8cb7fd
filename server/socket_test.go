package server

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

// leaning pushes the cart the way that the pole leans, which lasts some tens of steps.
func leaning() *policy.Policy {
	layer := policy.Layer{In: 4, Out: 2, Weights: []float32{0, 0, -9, 0, 0, 0, 9, 0}, Bias: []float32{0, 0}}
	return &policy.Policy{Env: "CartPole-v1", Layers: []policy.Layer{layer}, Head: policy.Categorical, Score: math.NaN()}
}

var endless = rollout.Settings{Episodes: 200_000_000}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func connect(t *testing.T, address string) *client.Client {
	t.Helper()
	client, err := client.Dial(t.Context(), "http://"+address, secret)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// bare is the connection that a client has now, whose requests are not repeated.
func bare(client *client.Client) (peer *protocol.Client) {
	_ = client.Do(context.Background(), func(c *protocol.Client) error { peer = c; return nil })
	return peer
}

// working returns a store with one worker.
func working(t *testing.T) *jobs.Store {
	store := must(jobs.Open(t.Context(), jobs.Options{Dir: t.TempDir(), Limit: 1e9}))
	self, ended := &jobs.Worker{ID: "w", Name: "here", Cores: 1, Backends: []string{"reference"}}, make(chan error)
	store.Register(self)
	go func() { ended <- store.Work(t.Context(), self) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
		store.Close()
	})
	return store
}

func evaluating(t *testing.T) (client *protocol.Client, address string, stop func()) {
	address, stop = start(t, Config{Jobs: working(t)})
	return bare(connect(t, address)), address, stop
}

// evaluate sends the request of that name, as the page and users' programs do.
func evaluate(
	ctx context.Context, client *protocol.Client, backend string, p *policy.Policy, settings rollout.Settings, progress func(rollout.Progress),
) (*rollout.Result, error) {
	report := func(body json.RawMessage) {
		var reached rollout.Progress
		if must(0, json.Unmarshal(body, &reached)); progress != nil {
			progress(reached)
		}
	}
	var body json.RawMessage
	data, err := client.Ask(ctx, "evaluate", object{"backend": backend, "settings": settings}, p.Encode(), report, &body)
	if err != nil {
		return nil, err
	}
	return protocol.ReadResult(body, data)
}

// untimed also drops the sums for paired tests, which stay with the job.
func untimed(r *rollout.Result) *rollout.Result {
	r.Blocks = nil
	for _, name := range []string{"eval/sps", "eval/walltime", "eval/epoch_eval_time"} {
		delete(r.Metrics, name)
	}
	return r
}

func TestARemoteResultIsTheLocalOne(t *testing.T) {
	client, _, _ := evaluating(t)
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		settings := rollout.Settings{
			Episodes: rapid.Int64Range(1, 300).Draw(t, "episodes"), Seed: rapid.Uint32().Draw(t, "seed"),
			EpisodeLength: rapid.IntRange(3, 60).Draw(t, "length"), ActionRepeat: rapid.IntRange(0, 3).Draw(t, "repeat"),
			Stochastic: rapid.Bool().Draw(t, "stochastic"), PerEpisode: rapid.Bool().Draw(t, "per episode"),
		}
		got, err := evaluate(ctx, client, "", leaning(), settings, nil)
		want, localErr := device.Evaluate(ctx, device.Auto, leaning(), settings, nil)
		if err := errors.Join(err, localErr); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(untimed(got), untimed(want)) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestPoliciesAndReturnsLargerThanAFrameArriveWhole(t *testing.T) {
	client, _, _ := evaluating(t)
	wide := leaning()
	const units = frame.MaxSize / 24
	wide.Layers = []policy.Layer{
		{In: 4, Out: units, Weights: make([]float32, 4*units), Bias: make([]float32, units)},
		{In: units, Out: 2, Weights: make([]float32, 2*units), Bias: []float32{0, 1}},
	}
	for policy, episodes := range map[*policy.Policy]int64{wide: 1, leaning(): frame.MaxSize/4 + 9} {
		settings := rollout.Settings{Episodes: episodes, EpisodeLength: 12, Stochastic: true, PerEpisode: true}
		got, err := evaluate(t.Context(), client, "", policy, settings, nil)
		want, localErr := device.Evaluate(t.Context(), device.Auto, policy, settings, nil)
		if err := errors.Join(err, localErr); err != nil || !slices.Equal(got.Returns, want.Returns) {
			t.Errorf("the returns of %d episodes differ: %v", episodes, err)
		}
	}
}

func TestStatesLatentsAndEpisodeMetricsArriveWhole(t *testing.T) {
	client, _, _ := evaluating(t)
	spec, err := train.Preset("cvae-mimic")
	if err != nil {
		t.Fatal(err)
	}
	backend, err := device.Open(device.Auto, 1)
	if err != nil {
		t.Fatal(err)
	}
	session, err := train.NewSession(backend, spec, 1)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	policy, err := session.Policy(0)
	if err != nil {
		t.Fatal(err)
	}
	policy.Training = nil // before any training they are NaN, which equals nothing
	settings := rollout.Settings{Episodes: 100, EpisodeLength: 60, Stochastic: true, PerEpisode: true, Record: true}
	got, err := evaluate(t.Context(), client, "", policy, settings, nil)
	want, localErr := device.Evaluate(t.Context(), device.Auto, policy, settings, nil)
	if err := errors.Join(err, localErr); err != nil {
		t.Fatal(err)
	}
	if 4*len(want.States.Values) <= frame.MaxSize || want.Latents == nil || len(want.EpisodeMetrics["eval/episode_kl_div"]) != 100 {
		t.Fatal("the result should have latents and listed metrics, and states that need several frames")
	}
	if !reflect.DeepEqual(untimed(got), untimed(want)) {
		t.Errorf("the results differ; their metrics are\n%v\n%v", got.Metrics, want.Metrics)
	}
}

func TestCancellingGivesThePartialResult(t *testing.T) {
	client, _, _ := evaluating(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reached int64
	result, err := evaluate(ctx, client, "", leaning(), endless, func(p rollout.Progress) {
		if reached = p.Done; reached > 0 && p.Total == endless.Episodes {
			cancel()
		}
	})
	if err != nil || !result.Partial || result.Episodes < reached {
		t.Fatalf("after %d episodes: %+v, %v", reached, result, err)
	}
}

func TestARefusedJobIsExplainedAndTheConnectionLasts(t *testing.T) {
	client, _, _ := evaluating(t)
	for _, c := range []struct {
		backend  string
		settings rollout.Settings
		want     string
	}{
		{"abacus", rollout.Settings{}, `"abacus"`},
		{"", rollout.Settings{Env: "MoonWalk-v9"}, "MoonWalk-v9"},
		{"", rollout.Settings{Episodes: 4e9}, "limit"},
		{"", rollout.Settings{Episodes: 6e7, PerEpisode: true}, "limit"},
	} {
		if _, err := evaluate(t.Context(), client, c.backend, leaning(), c.settings, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gave %v", c, err)
		}
	}
	if _, err := evaluate(t.Context(), client, "", leaning(), rollout.Settings{}, nil); err != nil {
		t.Error(err)
	}
}

func TestAStoppedServerIsNamed(t *testing.T) {
	client, address, stop := evaluating(t)
	_, err := evaluate(t.Context(), client, "", leaning(), endless, func(rollout.Progress) { stop() })
	if err == nil || !strings.Contains(err.Error(), address+" was lost: the server is stopping") {
		t.Errorf("the job ended with %v", err)
	}
}

func TestALeavingClientEndsItsJob(t *testing.T) {
	began, ended := make(chan struct{}), make(chan struct{})
	wait := func(ctx context.Context, _ string, _ *policy.Policy, _ rollout.Settings, _ func(rollout.Progress)) (*rollout.Result, error) {
		close(began)
		<-ctx.Done()
		close(ended)
		return nil, ctx.Err()
	}
	address, _ := start(t, Config{Host: protocol.Host{Evaluate: wait}})
	client := connect(t, address)
	go func() { <-began; _ = client.Close() }()
	if _, err := evaluate(t.Context(), bare(client), "", leaning(), endless, nil); err == nil {
		t.Error("the job had a result")
	}
	<-ended
}

func TestAnOversizedFrameClosesOnlyItsOwnConnection(t *testing.T) {
	client, address, _ := evaluating(t)
	socket, _, err := websocket.DefaultDialer.Dial("ws://"+address+"/ws", http.Header{"Authorization": {"Bearer " + secret}}) //nolint:bodyclose // the dialler owns it
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	go socket.WriteMessage(websocket.BinaryMessage, make([]byte, frame.MaxSize+1)) //nolint:errcheck // the server hangs up on it
	if _, reply, err := socket.ReadMessage(); err == nil {
		t.Errorf("the server answered %q", reply)
	}
	if _, err := evaluate(t.Context(), client, "", leaning(), rollout.Settings{}, nil); err != nil {
		t.Error(err)
	}
}

func TestDiallingSaysWhatIsWrongWithTheAddress(t *testing.T) {
	for _, address := range []string{"127.0.0.1:8080", "localhost", "ws://127.0.0.1:8080/ws"} {
		if _, err := client.Dial(t.Context(), address, ""); !errors.Is(err, client.ErrAddress) {
			t.Errorf("%s gave %v", address, err)
		}
	}
	other := httptest.NewServer(pageHandler(nil))
	if _, err := client.Dial(t.Context(), other.URL, ""); err == nil || !strings.Contains(err.Error(), "not a Rollscope server") {
		t.Errorf("a web server with no socket gave %v", err)
	}
	other.Close()
	if _, err := client.Dial(t.Context(), other.URL, ""); err == nil || !strings.Contains(err.Error(), "no server answers at 127.0.0.1") {
		t.Errorf("a closed port gave %v", err)
	}
}
