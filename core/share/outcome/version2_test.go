package outcome

import (
	"math"
	"os"
	"reflect"
	"testing"

	"github.com/rollscope/rollscope/core/engine/enginetest"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/share"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks"
)

// The samples of version 2 are of a policy that carries its own model, played with these arguments.
var sampleArgs = map[string]any{"healthy_reward": 0.5, "friction_scale_range": []any{0.5, 1.5}}

func sample2(kind share.Kind) []byte {
	return must(share.DecodeAs(kind, string(must(os.ReadFile("testdata/"+string(kind)+"2.txt"))))).Payload
}

func TestVersion2SamplesGiveTheirResults(t *testing.T) {
	r, p, _, err := OpenReplay(sample2(share.Replay))
	if err != nil {
		t.Fatal(err)
	}
	got := must(rollout.Replay(t.Context(), enginetest.Fastest(), p, r.Settings, r.Episode)).Return
	if len(p.EnvFiles) != 3 || math.IsNaN(float64(got)) || float64(got) != float64(r.Return) {
		t.Errorf("with %d files the episode returns %v, and returned %v", len(p.EnvFiles), got, r.Return)
	}

	e := must(OpenEvaluation(sample2(share.Evaluation)))
	again := must(rollout.Evaluate(t.Context(), enginetest.Fastest(), p, e.Settings, nil))
	if e.Result.Score() != again.Score() || !reflect.DeepEqual(e.Result.Histogram, again.Histogram) {
		t.Errorf("got %+v, and its settings give %+v", e, again)
	}

	c := must(OpenContest(sample2(share.Verdict)))
	for _, settings := range []rollout.Settings{r.Settings, e.Settings, c.Board.Settings} {
		if !reflect.DeepEqual(settings.EnvArgs, sampleArgs) {
			t.Errorf("the arguments are %v", settings.EnvArgs)
		}
	}
}
