package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rollscope/rollscope/core/pick"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/internal/device"
	"github.com/rollscope/rollscope/internal/jsonnum"
)

// maxPaired is the most episodes whose scores are fetched for pairing. Past it, the means are precise enough without.
const maxPaired = 1 << 22

type evalVerdict struct {
	Winner            string     `json:"winner"`
	Indistinguishable []string   `json:"indistinguishable"`
	Undecided         int        `json:"undecided"`
	Confidence        float64    `json:"confidence"`
	Fresh             freshScore `json:"fresh"`
	Race              bool       `json:"race"`
	EpisodesPlayed    int64      `json:"episodes_played"`
}

type freshScore struct {
	Seed          uint32        `json:"seed"`
	Episodes      int64         `json:"episodes"`
	Score         jsonnum.Float `json:"score"`
	StandardError jsonnum.Float `json:"standard_error"`
}

// contest is one run of eval.
type contest struct {
	*evalCommand
	console
	evaluate evaluator

	candidates []*candidate
	kept       int            // bytes of the policies that stay in memory
	told       map[string]int // how many policies each notice was about
	failure    error          // the latest, which is held back in case there is no result
	episodes   int64
	output     evalOutput
}

func (t *contest) fail(err error) {
	if t.failure != nil {
		t.warn("%v", t.failure)
	}
	t.failure = err
}

func (t *contest) run(ctx context.Context, paths []string) (evalOutput, error) {
	t.told = map[string]int{}
	for _, path := range paths {
		if ctx.Err() != nil {
			break
		}
		if err := t.enter(path); err != nil {
			t.fail(err)
		}
	}
	alike := !slices.ContainsFunc(t.candidates, func(who *candidate) bool { return who.task != t.candidates[0].task })
	if !alike && t.Race {
		t.fail(nil)
		return t.output, wrongCall{errors.New("--race needs policies for one environment, or one set of motions: name it with --env or --motion")}
	} else if !alike {
		t.warn("there is no verdict, since the policies are for different environments or motions")
	}
	winner, err := t.decide(ctx, alike && len(t.candidates) > 1)
	switch {
	case errors.Is(err, device.ErrUnknown):
		return t.output, wrongCall{errors.Unwrap(err)}
	case ctx.Err() != nil:
		t.fail(errors.New("interrupted"))
	case err != nil && len(t.played()) > 0:
		t.fail(fmt.Errorf("there is no verdict: %w", err))
	}
	t.countNotices()

	ranked := t.played()
	if len(ranked) == 0 {
		return t.output, cmp.Or(t.failure, errors.New("no policy to evaluate"))
	}
	t.fail(nil)
	// cmp.Compare puts NaN below every number. A policy that left a race early can have a luckier mean than its winner.
	slices.SortStableFunc(ranked, func(a, b *candidate) int { return cmp.Compare(b.result.merit(), a.result.merit()) })
	if at := slices.Index(ranked, winner); at > 0 {
		ranked = slices.Concat(ranked[at:at+1], ranked[:at], ranked[at+1:])
	}
	for _, who := range ranked {
		t.output.Results = append(t.output.Results, *who.result)
	}
	return t.output, nil
}

func (t *contest) played() []*candidate {
	return slices.DeleteFunc(slices.Clone(t.candidates), func(who *candidate) bool { return who.result == nil })
}

// decide plays every candidate. If they are to be compared, it adds the verdict to the output and returns the winner.
func (t *contest) decide(ctx context.Context, compare bool) (*candidate, error) {
	verdict, err := pick.Contest{
		Candidates: len(t.candidates), Episodes: t.Episodes, Race: t.Race && compare,
		Play: func(i int, episodes int64) (*pick.Sample, error) { return t.round(ctx, i, episodes, compare) },
	}.Run()
	if err != nil || !compare || len(t.played()) < 2 {
		return nil, err
	}
	winner, settings := t.candidates[verdict.Winner], t.settings()
	settings.Seed, settings.PerEpisode = t.Seed+1, false
	fresh, err := t.play(ctx, winner, settings, "the winner, on fresh episodes")
	if err != nil {
		return winner, err
	}
	v := &evalVerdict{
		Winner: winner.path, Indistinguishable: []string{}, Undecided: verdict.Undecided, Confidence: pick.Confidence,
		Fresh: freshScore{settings.Seed, fresh.Episodes, jsonnum.Float(fresh.Score()), jsonnum.Float(sampleOf(fresh).StandardError())},
		Race:  t.Race, EpisodesPlayed: t.episodes,
	}
	for _, i := range verdict.Tied {
		v.Indistinguishable = append(v.Indistinguishable, t.candidates[i].path)
	}
	t.output.Verdict = v
	return winner, nil
}

// round keeps a candidate's result, even a partial one. A candidate that fails its first round is withdrawn.
func (t *contest) round(ctx context.Context, i int, episodes int64, paired bool) (*pick.Sample, error) {
	who, settings := t.candidates[i], t.settings()
	first := who.result == nil
	settings.Episodes, settings.PerEpisode = episodes, t.PerEpisode || paired && episodes <= maxPaired
	result, err := t.play(ctx, who, settings, fmt.Sprintf("policy %d of %d", i+1, len(t.candidates)))
	if result != nil && (first || result.Episodes > who.result.Episodes) {
		who.result = t.describe(who, result)
		if err := t.saveRecording(result); err != nil {
			t.fail(fmt.Errorf("%s: %w", who.path, err))
		}
	}
	switch {
	case err == nil:
		return sampleOf(result), nil
	case first && ctx.Err() == nil && !errors.Is(err, device.ErrUnknown):
		t.fail(err)
		return nil, nil
	}
	return nil, err
}

func (t *contest) play(ctx context.Context, who *candidate, settings rollout.Settings, title string) (*rollout.Result, error) {
	policy, err := t.policyOf(who)
	if err != nil {
		return nil, err
	}
	settings.Stochastic = settings.Stochastic && !who.greedy
	bar := t.progress(settings.Episodes, title, "episodes")
	result, err := t.evaluate(ctx, t.Backend, policy, settings, func(p rollout.Progress) { _ = bar.Set64(p.Done) })
	_ = bar.Clear() // a bar that cannot be drawn is no failure
	if result != nil {
		t.tell(who, result.Notices...)
		t.output.Backend, t.output.Device = result.Backend, result.Device
		t.episodes += result.Episodes
		t.output.steps += float64(result.Steps)
		t.output.seconds += float64(result.Metrics["eval/epoch_eval_time"])
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", who.path, err)
	}
	return result, nil
}

func sampleOf(r *rollout.Result) *pick.Sample {
	name, scores, sign := "eval/episode_reward", r.Returns, 1.0
	if r.Mimics() {
		name, sign = "eval/episode_pose_error", -1
		scores = r.EpisodeMetrics[name]
	}
	sample := &pick.Sample{Episodes: r.Episodes, Mean: sign * r.Score(), Std: float64(r.Metrics[name+"_std"])}
	if int64(len(scores)) == r.Episodes {
		sample.Pair(scores, sign)
	}
	return sample
}
