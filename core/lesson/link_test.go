package lesson

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/share"
	"pgregory.net/rapid"
)

// forge makes a link without its checks.
func forge(payload any) string { return must(share.Encode(share.Lesson, must(json.Marshal(payload)))) }

func submit(r *run, name string) string {
	return must(catalogue{}.seal(sealRequest{shared{Setup: r.setup, Run: &submission{name, r.steps, must(r.progress(nil)).Hash, r.points}}})).Fragment
}

func TestLinksOfTheFirstVersionStillOpen(t *testing.T) {
	links, p := strings.Fields(string(must(os.ReadFile("testdata/links-v1.txt")))), NewService(processor())
	lecture := ask[unsealed](t, p, "lesson_open", textRequest{links[0]})
	want := shared{
		Setup: setup{Lesson: "bandits", Seed: 42, Settings: settings{"epsilon": 0.05, "optimism": 0.0}},
		Title: "Week 1", Question: `Is <b>ε</b> "too small"?`, Shown: []string{"epsilon"},
	}
	if !reflect.DeepEqual(lecture, unsealed{Link: want}) {
		t.Errorf("%+v", lecture)
	}
	for _, text := range links[1:] { // an edited cliff, and DQN part of the way
		opened := ask[unsealed](t, p, "lesson_open", textRequest{text})
		got := opened.Link
		again := must(begin(t, got.Setup).until(got.Run.Steps).progress(nil))
		if len(again.Points) != len(got.Run.Points) || got.Run.Name != "Zoë" {
			t.Fatalf("%+v gives %+v", got.Run, again)
		}
		// DQN's weights have other last bits under version 2 of training, and the reader is told.
		if older := got.Setup.Lesson == "dqn"; older != (again.Hash != got.Run.Hash) || older != strings.Contains(opened.Notice, "older Rollscope") {
			t.Errorf("the hash is %s for %s, with the notice %q", again.Hash, got.Run.Hash, opened.Notice)
		}
		for i, p := range again.Points {
			if carried := got.Run.Points[i]; carried.X != p.X || math.Abs(float64(carried.Y[0]/p.Y[0])-1) > 5e-4 {
				t.Errorf("the link has the point %v, and the run %v", carried, p)
			}
		}
	}
}

func TestLinksOfTheSecondVersionStillOpen(t *testing.T) {
	links := strings.Fields(string(must(os.ReadFile("testdata/links-v2.txt"))))
	redrawn := must(catalogue{}.open(textRequest{links[0]})).Link
	if !slices.Equal(redrawn.GivenGrid, []string{"S.T"}) || !slices.Equal(redrawn.Setup.Grid, []string{"ScT"}) {
		t.Errorf("%+v", redrawn)
	}
	got := must(catalogue{}.open(textRequest{links[1]})).Link
	again := begin(t, got.Setup).until(got.Run.Steps)
	gap := *again.file.Controls[0].Claim
	between(t, "the gap in the link, less the run's", -0.01, gap.score(again.file, got.Run.Points)-gap.score(again.file, again.points), 0.01)
	if hash := must(again.progress(nil)).Hash; hash != got.Run.Hash {
		t.Errorf("the run has the hash %s, not %s", hash, got.Run.Hash)
	}
}

func TestALinkKeepsWhatItIsGiven(t *testing.T) {
	lessons, p := allLessons(), NewService(nil)
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.SampledFrom(lessons).Draw(t, "lesson")
		anySetup := rapid.Custom(func(t *rapid.T) setup {
			s := rapid.SampledFrom(extremes(f)).Draw(t, "setup")
			s.Seed = rapid.Uint32().Draw(t, "seed")
			return must(catalogue{}.check(s)).setup
		})
		want := shared{
			Setup: anySetup.Draw(t, "main"), Ghosts: append([]setup(nil), rapid.SliceOfN(anySetup, 0, maxGhosts).Draw(t, "ghosts")...),
			Title: rapid.StringN(0, maxTitle, -1).Draw(t, "title"), Question: rapid.StringN(0, maxQuestion, -1).Draw(t, "question"),
			Shown:    rapid.SampledFrom([][]string{nil, {}, {"seed", f.Controls[0].Key}}).Draw(t, "shown"),
			HideText: rapid.Bool().Draw(t, "hideText"), OwnSeed: rapid.Bool().Draw(t, "ownSeed"),
		}
		fragment := ask[sealed](t, p, "lesson_link", sealRequest{want}).Fragment
		if got := ask[unsealed](t, p, "lesson_open", textRequest{"https://example.org/a/learn.html#" + fragment}).Link; !reflect.DeepEqual(got, want) {
			t.Fatalf("%+v", got)
		}
		if _, err := try[any](p, "lesson_open", textRequest{fragment[:rapid.IntRange(0, len(fragment)-2).Draw(t, "cut")]}); err == nil {
			t.Fatal("a cut link opened")
		}
	})
}

func TestAHandInIsShort(t *testing.T) {
	for _, id := range []string{"bandits", "prediction", "cliff", "baseline", "dqn", "checkpoints"} {
		between(t, "characters", 0, float64(len(submit(finish(t, setup{Lesson: id}), "A student's name"))), 700)
	}
}

func TestALinkAtItsLimitsOpens(t *testing.T) {
	bandits := setup{Lesson: "bandits"}
	full := shared{
		Setup: bandits, Title: strings.Repeat("é", 120), Question: strings.Repeat("?", 1000), Ghosts: slices.Repeat([]setup{bandits}, 4),
		Run: &submission{Name: strings.Repeat("n", 80), Hash: strings.Repeat("a", 16)},
	}
	if _, err := try[any](NewService(nil), "lesson_open", textRequest{forge(full)}); err != nil {
		t.Error(err)
	}
}

func TestAClassHasAThousandLinksInFourMegabytes(t *testing.T) {
	links := make([]string, 1001)
	for i := range links {
		links[i] = "#" + forge(shared{Setup: setup{Lesson: "bandits", Seed: uint32(i)}, Run: &submission{Hash: strings.Repeat("a", 16)}}) + "\n"
	}
	full := strings.Join(links[:1000], "")
	full += strings.Repeat("\n", 4_000_000-len(full))
	if got := must(try[class](NewService(nil), "lesson_class", textRequest{full})); len(got.Runs) != 1000 {
		t.Errorf("%d runs: %v", len(got.Runs), got.Problems[:1])
	}
	for want, text := range map[string]string{"limit is 1000": strings.Join(links, ""), "limit of 4 MB": full + " "} {
		if _, err := try[any](NewService(nil), "lesson_class", textRequest{text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func TestBadLinksAreRefused(t *testing.T) {
	bandits, hash := setup{Lesson: "bandits"}, strings.Repeat("a", 16)
	for want, bad := range map[string]any{
		"title has 121":     shared{Setup: bandits, Title: strings.Repeat("é", 121)},
		"question has 1001": shared{Setup: bandits, Question: strings.Repeat("?", 1001)},
		"name has 81":       shared{Setup: bandits, Run: &submission{Name: strings.Repeat("n", 81), Hash: hash}},
		"no control":        shared{Setup: bandits, Shown: []string{"grid"}},
		"needs one start":   shared{Setup: setup{Lesson: "cliff"}, GivenGrid: []string{".."}},
		"at most 4":         shared{Setup: bandits, Ghosts: slices.Repeat([]setup{bandits}, 5)},
		"its own lesson":    shared{Setup: bandits, Ghosts: []setup{{Lesson: "humanoid"}}},
		"-1 steps":          shared{Setup: bandits, Run: &submission{Steps: -1, Hash: hash}},
		"hexadecimal":       shared{Setup: bandits, Run: &submission{Hash: "aaaaaaa=aaaaaaaa"}},
		"out of order":      payload{shared: shared{Setup: bandits, Run: &submission{Steps: 9, Hash: hash}}, Gaps: []int64{5, -1}, Heights: []float32{0, 0}},
		"at most 101":       payload{shared: shared{Setup: bandits, Run: &submission{Steps: 999, Hash: hash}}, Gaps: slices.Repeat([]int64{1}, 102), Heights: make([]float32, 102)},
		"damaged":           payload{shared: shared{Setup: bandits, Run: &submission{Hash: hash}}, Gaps: []int64{0}},
		"cannot be read":    []int{1},
	} {
		if _, err := try[any](NewService(nil), "lesson_open", textRequest{forge(bad)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, not %q", err, want)
		}
	}
}

func TestAClassAsItIsPasted(t *testing.T) {
	var links []string
	for seed := range uint32(7) {
		links = append(links, "https://example.org/learn.html#"+submit(finish(t, setup{Lesson: "bandits", Seed: seed}), string(rune('A'+seed))))
	}
	nameless := submit(begin(t, setup{Lesson: "bandits"}).until(30), "")
	text := strings.Join([]string{
		"name,link for group #3",
		"A;" + links[0][:70] + "\u200b" + links[0][70:] + ";late",
		"See <" + links[1] + "> and (" + links[2] + ").",
		"> " + links[3][:60], "> " + links[3][60:130], "> " + links[3][130:],
		"",
		links[4][:100],
		"thanks",
		links[0],
		"  " + nameless,
		nameless,
		"https://example.org/learn.html#" + forge(shared{Setup: setup{Lesson: "bandits"}}),
		"https://example.org/learn.html#" + submit(begin(t, setup{Lesson: "cliff"}), "X"),
		`"` + links[5] + "\"\thttps://filter.example/?url=" + url.QueryEscape(links[6]) + "&data=1",
		"https://example.org/learn.html#bandits",
	}, "\r\n")
	got := ask[class](t, NewService(nil), "lesson_class", textRequest{text})
	var names []string
	for _, e := range got.Runs {
		names = append(names, fmt.Sprint(e.Name, ":", e.Line, e.SameAs))
	}
	if list := strings.Join(names, " "); list != "A:2 B:3 C:3 D:4 Line 11:11 Line 12:12Line 11 F:15 G:15" {
		t.Error(list)
	}
	want := []problem{{8, "cut short"}, {10, "also on line 2"}, {13, "no run in it"}, {14, `"cliff"`}, {16, "no run in it"}}
	if !slices.EqualFunc(got.Problems, want, func(a, b problem) bool { return a.Line == b.Line && strings.Contains(a.Message, b.Message) }) {
		t.Error(got.Problems)
	}
	if compared := ask[comparison](t, NewService(nil), "lesson_compare", compareRequest{got.Runs}); !strings.Contains(compared.Groups[0].Score, "(6 seeds") {
		t.Error(compared.Groups[0].Score)
	}
}
