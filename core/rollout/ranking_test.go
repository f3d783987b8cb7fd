package rollout

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/mimic"
	"github.com/rollscope/rollscope/core/policy"
)

// Scores are quarters, so that plain sums are exact and ties are common.
func TestRankingsAreThoseOfTheListedScores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SliceOfN(rapid.IntRange(-40, 40), 1, 40).Draw(t, "pattern")
		n := rapid.OneOf(rapid.IntRange(1, 600), rapid.IntRange(medianOf-2, medianOf+300)).Draw(t, "episodes")
		p, e := &policy.Policy{}, &envs.Environment{}
		if rapid.Bool().Draw(t, "mimics") {
			e.ID, e.Metrics = mimic.ID, []env.Metric{{Name: "pose_error", Averaged: true}}
		}
		e.Score = envs.ScoreOf(e.ID)
		sign := float32(e.Score.Direction)
		scores, order := make([]float32, n), make([]int, n)
		for i := range scores {
			scores[i], order[i] = float32(pattern[i%len(pattern)]+i/medianOf*i%3)/4, i
		}

		var whole *Tally
		for first := 0; first < n; {
			count := rapid.IntRange(1+(n-first)/8, n-first).Draw(t, "count")
			part := newTally(Settings{Env: e.ID, Episodes: int64(n), ActionRepeat: 1}, e, p, int64(first))
			part.add(slices.Repeat([]float32{1}, count), func(int) []float32 { return slices.Clone(scores[first : first+count]) })
			if part, first = must(DecodeTally(part.Encode())), first+count; whole == nil {
				whole = part
			} else {
				whole.Append(part)
			}
		}
		got := whole.Result(ir.Info{}, 0, 0)

		blocks := make([]float64, min(n, 256))
		for b := range blocks {
			for _, score := range scores[n*b/len(blocks) : n*(b+1)/len(blocks)] {
				blocks[b] += float64(score)
			}
		}
		worse := func(a, b int) int { return cmp.Compare(sign*scores[a], sign*scores[b]) }
		early := slices.SortedFunc(slices.Values(order[:min(n, medianOf)]), worse)
		want := [3]int{slices.MinFunc(order, worse), slices.Index(scores, scores[early[(len(early)-1)/2]]), slices.MaxFunc(order, worse)}
		for i, s := range []Scored{got.Notable.Worst, got.Notable.Median, got.Notable.Best} {
			if int(s.Episode) != want[i] || float32(s.Score) != scores[want[i]] || s.Return != s.Score {
				t.Fatalf("got %+v, want the episodes %v", got.Notable, want)
			}
		}
		if !slices.Equal(got.Blocks, blocks) {
			t.Fatalf("got the sums %v, want %v", got.Blocks, blocks)
		}
	})
}

func TestATallyTravelsWholeOrNotAtAll(t *testing.T) {
	policy := randomPolicy("Pendulum-v1", 1, "tanh", 4)
	policy.Training = map[string]float64{"loss": math.Inf(1)}
	e := must(NewEvaluator(fastest(), policy, Settings{Episodes: 9, EpisodeLength: 5, PerEpisode: true, Record: true}))
	defer e.Close()
	tally := must(e.Play(t.Context(), 0, 9, nil))
	file := tally.Encode()
	if got, want := must(DecodeTally(file)).Result(ir.Info{}, 0, 0), tally.Result(ir.Info{}, 0, 0); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for n := range file {
		if _, err := DecodeTally(file[:n]); err == nil {
			t.Fatalf("the first %d of %d bytes were taken for a tally", n, len(file))
		}
	}
}
