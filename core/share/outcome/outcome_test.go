package outcome

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/reference"
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/core/share"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var swinger = &policy.Policy{
	Env: "Pendulum-v1", Head: policy.TanhNormal, Rescale: true, Score: math.NaN(), Numerics: 1,
	Layers: []policy.Layer{{In: 3, Out: 2, Weights: []float32{0.5, -2, -0.25, 0, 0, 0}, Bias: []float32{0.1, -1}}},
}

func contest(policies int) Contest {
	c := Contest{Title: "/home/someone/runs", Board: Board{Settings: rollout.Settings{Episodes: 400}, Round: 1, Rounds: 1}}
	for i := range policies {
		score := jsonnum.Float(500 - 10*math.Sqrt(float64(i)))
		c.Board.Rows = append(c.Board.Rows, Row{
			Index: policies - 1 - i, Name: fmt.Sprintf("/home/someone/runs/itr_%d.safetensors", i), Env: "CartPole-v1", State: "done",
			SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i)})), Episodes: 400, Score: score, Low: score - 3, High: score + 3,
		})
	}
	c.Board.Rows[0].State = "winner"
	c.Board.Verdict = &race.Verdict{Winner: policies - 1, Grounds: race.Grounds{Confidence: 0.95, EpisodesPlayed: int64(400 * policies)}}
	return c
}

// sample opens a link that the first release made. These must open for ever.
func sample(kind share.Kind) []byte {
	return must(share.DecodeAs(kind, string(must(os.ReadFile("testdata/"+string(kind)+"1.txt"))))).Payload
}

func TestSampleEvaluationOpens(t *testing.T) {
	e := must(OpenEvaluation(sample(share.Evaluation)))
	again := must(rollout.Evaluate(context.Background(), reference.Backend{}, swinger, e.Settings, nil))
	if e.Policy != "best.safetensors" || e.Result.Episodes != 32 || e.Result.Score() != again.Score() || !reflect.DeepEqual(e.Result.Histogram, again.Histogram) {
		t.Errorf("got %+v, and its settings give %+v", e, again)
	}
}

func TestSampleVerdictOpens(t *testing.T) {
	c := must(OpenContest(sample(share.Verdict)))
	if rows := c.Board.Rows; c.Title != "runs" || c.Policies != 3 || rows[1].Name != "itr_1.safetensors" || rows[1].Score != 490 || c.Board.Verdict.Winner != 2 {
		t.Errorf("got %+v", c)
	}
}

func TestSampleReplayGivesItsReturn(t *testing.T) {
	r, p, _, err := OpenReplay(sample(share.Replay))
	if err != nil {
		t.Fatal(err)
	}
	if got := must(rollout.Replay(context.Background(), reference.Backend{}, p, r.Settings, r.Episode)).Return; r.Episode != 17 || float64(got) != float64(r.Return) {
		t.Errorf("episode %d returns %v, and returned %v", r.Episode, got, r.Return)
	}
}

func TestReplayIsTheEvaluationsEpisode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		settings := rollout.Settings{
			Episodes: 8, PerEpisode: true, EpisodeLength: rapid.IntRange(3, 12).Draw(t, "length"), ActionRepeat: rapid.IntRange(0, 3).Draw(t, "repeat"),
			Seed: rapid.Uint32().Draw(t, "seed"), Stochastic: rapid.Bool().Draw(t, "stochastic"),
		}
		episode := rapid.Uint32Max(7).Draw(t, "episode")
		want := must(rollout.Evaluate(context.Background(), reference.Backend{}, swinger, settings, nil)).Returns[episode]
		r, p, _, err := OpenReplay(must(Replay{Settings: settings, Episode: episode}.Pack(swinger.Encode())))
		if err != nil {
			t.Fatal(err)
		}
		if got := must(rollout.Replay(context.Background(), reference.Backend{}, p, r.Settings, r.Episode)).Return; got != want {
			t.Fatalf("the replay returns %v, and the evaluation %v", got, want)
		}
	})
}

func TestVerdictKeepsAsManyRowsAsFit(t *testing.T) {
	for _, room := range []int{1, 700, 1950, 7950} {
		payload, rows, err := contest(500).Pack(room)
		if err != nil {
			t.Fatal(err)
		}
		c, length := must(OpenContest(payload)), len(must(share.Encode(share.Verdict, payload)))
		if len(c.Board.Rows) != rows || c.Policies != 500 || c.Board.Rows[0].SHA256 == "" || rows > 1 && (length > room || length < room-100) {
			t.Errorf("room %d: %d rows take %d characters", room, rows, length)
		}
		if bytes.Contains(payload, []byte("someone")) {
			t.Errorf("the payload names a folder: %s", payload)
		}
	}
	if payload, rows, _ := contest(3).Pack(1950); rows != 0 || must(OpenContest(payload)).Board.Rows[2].SHA256 == "" {
		t.Errorf("a verdict that fits was reduced: %s", payload)
	}
}

func TestReducedVerdictKeepsItsCounts(t *testing.T) {
	whole := contest(500)
	whole.Board.Rows[499].State = "failed"
	for _, row := range whole.Board.Rows[1:450] {
		whole.Board.Verdict.Indistinguishable = append(whole.Board.Verdict.Indistinguishable, row.Index)
	}
	payload, rows, _ := whole.Pack(1950)
	c := must(OpenContest(payload))
	if tied := len(c.Board.Verdict.Indistinguishable); rows < 20 || c.Policies != 499 || tied != 449 {
		t.Errorf("%d rows of %d, with %d tied", rows, c.Policies, tied)
	}
}

func TestNamesLoseTheirFoldersAndStayApart(t *testing.T) {
	for _, c := range []struct{ names, want []string }{
		{[]string{"/home/a/best.zip"}, []string{"best.zip"}},
		{[]string{`C:\Users\a\ppo\best.zip`, `C:\Users\a\dqn\best.zip`}, []string{"ppo/best.zip", "dqn/best.zip"}},
		{[]string{"~/x/1", "../../a/x/2", `\\host\disk\3`, "ppo/4", "a / b"}, []string{"1", "2", "3", "ppo/4", "a / b"}},
		{[]string{"/home/a/1", "/home/a/1", "/"}, []string{"1", "1", ""}},
	} {
		if got := unrooted(c.names...); !slices.Equal(got, c.want) {
			t.Errorf("%q become %q, want %q", c.names, got, c.want)
		}
	}
}

func TestValuesPassTheLimits(t *testing.T) {
	evaluation := func(p []byte) error { _, err := OpenEvaluation(p); return err }
	verdict := func(p []byte) error { _, err := OpenContest(p); return err }
	replay := func(p []byte) error { _, _, _, err := OpenReplay(p); return err }
	for _, c := range []struct {
		kind           share.Kind
		open           func([]byte) error
		old, new, want string
	}{
		{share.Evaluation, evaluation, `"counts":[`, `"counts":[1,`, "histogram"},
		{share.Evaluation, evaluation, `"episodes":32,"steps"`, `"episodes":0,"steps"`, "no episodes"},
		{share.Evaluation, evaluation, `"policy":"`, `"policy":["`, "cannot be read"},
		{share.Verdict, verdict, `"policies":3`, `"policies":5001`, "to 5000 policies"},
		{share.Verdict, verdict, `"policies":3`, `"policies":3,"tied":9000000000`, "does not have"},
		{share.Verdict, verdict, `"winner":2`, `"winner":9`, "does not have"},
		{share.Verdict, verdict, `"state":"done"`, `"state":"<b>"`, "no known state"},
		{share.Replay, replay, `"episode_length":200`, `"episode_length":99999999`, "episode length must be"},
		{share.Replay, replay, `"episode":17`, `"episode":-1`, "cannot be read"},
		{share.Replay, replay, `"env":"Pendulum-v1"`, `"env":"Nowhere"`, "Nowhere"},
	} {
		if err := c.open(bytes.Replace(sample(c.kind), []byte(c.old), []byte(c.new), 1)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.new, err, c.want)
		}
	}
}
