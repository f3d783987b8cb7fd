package lesson

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/lesson/internal/deep"
	"github.com/rollscope/rollscope/core/lesson/internal/demo"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
	"pgregory.net/rapid"
)

var update = flag.Bool("update", false, "write testdata/hashes.json anew")

type golden struct {
	Setup setup  `json:"setup"`
	Steps int64  `json:"steps"`
	Hash  string `json:"hash"`
}

// Links that students have handed in stand for these bits. A lesson whose experiment must change takes a new id instead.
func TestGoldenHashes(t *testing.T) {
	var got []golden
	for _, f := range allLessons() {
		for _, changed := range []settings{nil, f.Contrast} {
			r := begin(t, setup{Lesson: f.ID, Seed: f.Seed, Settings: changed})
			if limit, long := map[string]int64{"humanoid": 12288, "rewards": 20480, "sandbox": 4000}[f.ID]; long {
				r.until(limit)
			} else {
				r.until(maxSteps)
			}
			got = append(got, golden{r.setup, r.steps, must(r.progress(nil)).Hash})
		}
	}
	var lines []string
	for _, g := range got {
		lines = append(lines, string(must(json.Marshal(g))))
	}
	const path = "testdata/hashes.json"
	if *update {
		must(0, os.WriteFile(path, []byte("[\n"+strings.Join(lines, ",\n")+"\n]\n"), 0o600))
	}
	var want []golden
	if must(0, json.Unmarshal(must(os.ReadFile(path)), &want)); len(got) != len(want) {
		t.Fatalf("there are %d runs, and %d hashes", len(got), len(want))
	}
	for i := range got {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("%+v, not %+v", got[i], want[i])
		}
	}
}

func TestTheBrowsersBackEndGivesTheSameBits(t *testing.T) {
	for _, id := range []string{"baseline", "clipping", "checkpoints"} {
		native := begin(t, setup{Lesson: id}).until(2500)
		emitted := must(newRun(must(device.Open("wasm", 1)), native.checked)).until(2500)
		if must(native.progress(nil)).Hash != must(emitted.progress(nil)).Hash {
			t.Errorf("%s differs", id)
		}
		must(0, emitted.Close())
	}
}

func TestLookingChangesNothing(t *testing.T) {
	lessons := slices.DeleteFunc(allLessons(), func(f *file) bool { return f.ID == "humanoid" || f.ID == "rewards" || f.ID == "sandbox" })
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.SampledFrom(extremes(rapid.SampledFrom(lessons).Draw(t, "lesson"))).Draw(t, "setup")
		s.Seed = rapid.Uint32().Draw(t, "seed")
		p := NewService(processor())
		start := ask[started](t, p, "lesson_start", startRequest{s})
		defer ask[any](t, p, "lesson_close", runRequest{start.Run})
		now, points := start.Progress, start.Progress.Points
		for _, steps := range rapid.SliceOfN(rapid.Int64Range(0, 900), 1, 6).Draw(t, "slices") {
			now = ask[progress](t, p, "lesson_advance", advanceRequest{start.Run, steps})
			points = append(points, now.Points...)
			at := snapshotRequest{Run: start.Run, Snapshot: rapid.Ptr(rapid.IntRange(0, len(points)-1), true).Draw(t, "snapshot")}
			ask[demo.Learned](t, p, "lesson_learned", at)
			ask[trajectory](t, p, "lesson_episode", at)
		}
		straight := must(newRun(processor(), must(catalogue{}.check(start.Setup)))).until(now.Steps)
		defer straight.Close()
		if want := must(straight.progress(nil)); want.Hash != now.Hash || string(must(json.Marshal(points))) != string(must(json.Marshal(want.Points))) {
			t.Fatalf("at step %d the run has %v, and one that nobody watched %v", now.Steps, points, want.Points)
		}
	})
}

// The lab's session is the reference for the weights, and its replay for the episodes that are shown.
func TestLessonsTrainAsTheLabDoes(t *testing.T) {
	var setups []setup
	for _, f := range allLessons() {
		if f.Experiment == "lab" && f.ID != "humanoid" {
			setups = append(setups, setup{Lesson: f.ID})
		}
	}
	for _, choice := range must(catalogue{}.find("sandbox")).Controls[0].Choices {
		setups = append(setups, setup{Lesson: "sandbox", Settings: settings{"preset": choice.Value}})
	}
	for _, s := range setups {
		s.Seed = 7
		r := begin(t, s)
		frames := min(4096, r.outline.Total/16)
		from := must(deep.Spec(r.recipe()))
		must(0, from.SetFrames(frames))
		session := must(train.NewSession(processor(), from, s.Seed))
		for !session.Done() {
			must(session.Advance())
		}
		got := must(play(must(r.until(frames).snapshot(nil)), 3))
		how := rollout.Settings{Seed: s.Seed ^ 1<<31, Stochastic: got.OutputKind == demo.Probability, EpisodeLength: len(got.Actions)}
		want := must(rollout.Replay(t.Context(), processor(), must(session.Policy(0)), how, 3))
		if !slices.EqualFunc(got.States, want.State, func(a demo.Numbers, b []float32) bool { return slices.Equal(a, b) }) || got.Return != want.Return {
			t.Errorf("%v: an episode of %d steps and the return %v, not %d and %v", s, len(got.Actions), got.Return, len(want.Actions), want.Return)
		}
		must(0, session.Close())
	}
}

func TestEveryViewHasItsShape(t *testing.T) {
	p := NewService(processor())
	for _, f := range allLessons() {
		start := ask[started](t, p, "lesson_start", startRequest{setup{Lesson: f.ID}})
		step := ask[progress](t, p, "lesson_advance", advanceRequest{start.Run, 1})
		if len(start.Progress.Points) != 1 || !demo.Finite(start.Progress.Points[0].Y[0]) || step.Steps != start.Stride || len(step.Figures) == 0 ||
			(step.Last == nil) != (f.ID == "values" || start.Bodies != nil) {
			t.Errorf("%s starts with %+v, and steps to %+v", f.ID, start.Progress, step)
		}
		e := ask[trajectory](t, p, "lesson_episode", snapshotRequest{Run: start.Run})
		if n := len(e.Actions); len(e.States) != n+1 || len(e.Outputs) != n || e.Returns[n-1] != e.Return || e.Ending == "" {
			t.Errorf("%s has the episode %+v", f.ID, e)
		}
		l := ask[demo.Learned](t, p, "lesson_learned", snapshotRequest{Run: start.Run})
		sizes := map[string][2]int{
			"arms": {len(l.Estimates), len(start.Actions)}, "grid": {len(l.Policy), len(strings.Join(start.Setup.Grid, ""))},
			"map": {len(l.Actions), l.Rows * l.Columns}, "bars": {len(l.Values), map[string]int{"humanoid": len(e.Actions), "rewards": 6}[f.ID]},
		}[l.Kind]
		if sizes[0] == 0 || sizes[0] != sizes[1] {
			t.Errorf("%s has learned %+v", f.ID, l)
		}
	}
	if _, err := try[any](p, "lesson_advance", advanceRequest{Run: 1}); err == nil || len(p.open) != maxOpen {
		t.Errorf("%d runs are open, and the first gives %v", len(p.open), err)
	}
}

func TestASingleStepShowsTheRealMove(t *testing.T) {
	for _, s := range []setup{{Lesson: "cliff"}, {Lesson: "sparse"}, {Lesson: "sandbox", Settings: settings{"preset": "ppo-pendulum"}}} {
		r := begin(t, s)
		last := must(r.advance(1))
		for i := 0; i < 20 && last.Reward > -100; i++ {
			move := must(r.advance(1))
			if !slices.Equal(move.State, last.Next) {
				t.Fatalf("%v: a move led to %v, and the next starts from %v", s, last.Next, move.State)
			}
			last = move
		}
	}
}

func TestAStudentWhoCopiesTheAgentEarnsTheSame(t *testing.T) {
	p := NewService(processor())
	for _, s := range []setup{{Lesson: "bandits"}, {Lesson: "values", Settings: settings{"slip": 0.3}}, {Lesson: "cliff"}, {Lesson: "baseline"}} {
		id := ask[started](t, p, "lesson_start", startRequest{s}).Run
		e := ask[trajectory](t, p, "lesson_episode", episodeRequest{snapshotRequest{Run: id}, 5})
		ask[manualState](t, p, "lesson_hand", manualRequest{Run: id, Episode: 5, Actions: []float32{1, 0, 1}}) // a false start
		for n := range len(e.States) + 2 {
			got := ask[manualState](t, p, "lesson_hand", manualRequest{Run: id, Episode: 5, Actions: append(e.Actions, 0, 0)[:n]})
			over := n >= len(e.Actions)
			if !slices.Equal(got.State, e.States[min(n, len(e.Actions))]) || got.Done != over || got.AgentReturn != e.Return || over && got.Return != e.Return {
				t.Fatalf("%s, after %d actions: %+v", s.Lesson, n, got)
			}
		}
		for _, bad := range []manualRequest{{Run: id, Actions: []float32{9}}, {Run: id, Actions: []float32{0.5}}, {Run: id, Snapshot: new(1)}} {
			if _, err := try[any](p, "lesson_hand", bad); err == nil {
				t.Errorf("%s took %+v", s.Lesson, bad)
			}
		}
	}
}

func TestADivergedRunExplainsItselfAndStillReplays(t *testing.T) {
	p := NewService(processor())
	id := ask[started](t, p, "lesson_start", startRequest{setup{Lesson: "sandbox", Settings: settings{"preset": "sac-pendulum", "optimiser": "sgd", "rate": 1.0}}}).Run
	var now progress
	for !now.Done {
		now = ask[progress](t, p, "lesson_advance", advanceRequest{id, 1e18})
	}
	again := ask[progress](t, p, "lesson_advance", advanceRequest{id, 1})
	if !strings.Contains(now.Failure, "lower learning rate") || again.Hash != now.Hash || again.Failure != now.Failure {
		t.Errorf("%+v, then %+v", now, again)
	}
	ask[demo.Learned](t, p, "lesson_learned", snapshotRequest{Run: id})
	ask[trajectory](t, p, "lesson_episode", snapshotRequest{Run: id})
}
