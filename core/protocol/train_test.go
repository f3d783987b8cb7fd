package protocol

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/rollscope/rollscope/core/lab"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/device"
)

func TestATrainingMovesOnlyByStepsAndKeepsItsPolicyWhenCancelled(t *testing.T) {
	backend, err := device.Open(device.Auto, 1)
	if err != nil {
		t.Fatal(err)
	}
	spec, err := lab.Preset("ppo-cartpole")
	if err != nil {
		t.Fatal(err)
	}
	twin, err := lab.NewSession(backend, spec, 3)
	if err != nil {
		t.Fatal(err)
	}
	defer twin.Close()

	p := connect(t, Host{Backend: backend})
	var file []byte
	expect := func(messageType string) {
		t.Helper()
		m := <-p.replies
		var state trainState
		if err := json.Unmarshal(m.Body, &state); err != nil || m.Type != messageType || state.Partial != (m.Type == typeResult) {
			t.Fatalf("got %s %s, want %s", m.Type, m.Body, messageType)
		}
		file = m.Data[state.Policy.At:][:state.Policy.Size]
		if want, _ := twin.Policy(0); state.Frames != twin.History().Frames || !bytes.Equal(file, want.Encode()) {
			t.Fatalf("at frame %d the policy is not that of the same session at frame %d", state.Frames, twin.History().Frames)
		}
	}
	p.send(1, "train", `{"preset":"ppo-cartpole","seed":3}`, nil)
	expect(typeProgress)
	for range 40 {
		p.send(1, typeStep, `{}`, nil)
		if _, err := twin.Advance(); err != nil {
			t.Fatal(err)
		}
		expect(typeProgress)
	}
	p.send(1, typeCancel, `{}`, nil)
	expect(typeResult)

	// What the page animates is an episode of an evaluation.
	policy, err := snapshot.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	want, err := rollout.Evaluate(t.Context(), backend, policy, rollout.Settings{Episodes: 5, Seed: 8, Stochastic: true, PerEpisode: true}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var episode replayResult
	data := p.ask("replay", `{"settings":{"seed":8,"stochastic":true},"episode":4}`, file, &episode)
	states := numbers[float32](t, data, episode.States)
	if float32(episode.Return) != want.Returns[4] || episode.Width != 4 || len(states) != 4*(int(episode.Return)+1) {
		t.Errorf("the replay is %+v, and the evaluation's return %v", episode, want.Returns[4])
	}
}

func TestAHostRefusesWhatItDoesNotOffer(t *testing.T) {
	p := connect(t, Host{})
	for _, requestType := range []string{"train", "replay", "analyze", "evaluate"} {
		p.send(1, requestType, `{}`, nil)
		p.wantError(1, " here")
	}
}
