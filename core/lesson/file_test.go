package lesson

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/lesson/internal/deep"
)

// extremes are the setups in which one control at a time takes each choice, or each end of its slider.
func extremes(f *file) []setup {
	all := []setup{{Lesson: f.ID}, {Lesson: f.ID, Settings: f.Contrast}}
	for _, c := range f.Controls {
		values := []value{c.Min, c.Max}
		if c.Choices != nil {
			values = nil
		}
		for _, choice := range c.Choices {
			values = append(values, choice.Value)
		}
		for _, v := range values {
			all = append(all, setup{Lesson: f.ID, Settings: settings{c.Key: v}})
		}
	}
	return all
}

func TestEveryLessonIsComplete(t *testing.T) {
	mark := regexp.MustCompile(`[_^]\{[^{}]+\}`)
	for _, f := range allLessons() {
		texts := append([]string{f.Number, f.Title, f.Summary, f.Question, f.Equation.Text, f.Equation.Where, f.Unit}, f.Paragraphs...)
		for _, c := range f.Controls {
			texts = append(texts, c.Label, c.Help)
		}
		for _, m := range f.Measures {
			texts = append(texts, m.Label)
		}
		for _, text := range texts {
			if text == "" || strings.ContainsAny(mark.ReplaceAllString(text, ""), "_^{}") {
				t.Errorf("%s: the text %q is empty, or has a broken mark", f.ID, text)
			}
		}
		for _, c := range f.Controls {
			if c.Claim != nil && (c.Claim.column(f) < 0 || !slices.Contains([]string{scoreMean, scoreFinal, scoreGap}, c.Claim.Score)) {
				t.Errorf("%s: %+v is no claim", f.ID, c.Claim)
			}
		}
		shows := slices.ContainsFunc(f.Controls, func(c control) bool { return c.Shown })
		if len(f.Paragraphs) < 3 || !shows || f.Pace <= 0 || f.Points > 100 || f.Score != "final" && f.Score != "mean" {
			t.Errorf("%s lacks paragraphs, a control to show, a pace or a score, or has too many points", f.ID)
		}
		plain := must(catalogue{}.check(setup{Lesson: f.ID}))
		if plain.brief().Grid != nil || len(plain.brief().Settings) > 0 || plain.alike(must(catalogue{}.check(setup{Lesson: f.ID, Settings: f.Contrast}))) {
			t.Errorf("%s: a default is not itself once checked, or the contrast changes nothing", f.ID)
		}
		if scene := begin(t, plain.setup).outline.Scene; scene != f.Scene {
			t.Errorf("%s has the scene %s, not %s", f.ID, scene, f.Scene)
		}
	}
}

func TestEveryControlHasAnEffect(t *testing.T) {
	for _, f := range allLessons() {
		for _, s := range extremes(f) {
			c, err := catalogue{}.check(s)
			if err != nil {
				t.Fatal(err)
			}
			if !hasSpec(f) {
				finish(t, s)
			} else if notices, err := must(deep.Spec(c.recipe())).Check(); err != nil || len(notices) > 0 {
				t.Errorf("%v: %v, %v", s, err, notices)
			}
			if plain := must(catalogue{}.check(setup{Lesson: f.ID})); !c.alike(plain) && outcome(t, c) == outcome(t, plain) {
				t.Errorf("%v changes nothing", s)
			}
		}
	}
}

func hasSpec(f *file) bool { return f.Experiment == "lab" || f.Experiment == "robot" }

// outcome tells setups apart: by the spec if there is one, and otherwise by the run.
func outcome(t *testing.T, c checked) string {
	if !hasSpec(c.file) {
		return must(finish(t, c.setup).progress(nil)).Hash
	}
	r := c.recipe()
	return fmt.Sprint(string(must(deep.Spec(r)).JSON()), r.Seed, r.Number("episodes"))
}

func TestTheFirstFormatStillReads(t *testing.T) {
	text := must(os.ReadFile("testdata/lesson-v1.json"))
	f := must(parseFile(text))
	r := must(newRun(nil, must(catalogue{f.ID: f}.check(setup{Lesson: f.ID})))).until(maxSteps)
	if got := end("start")(r); got != 0.5*0.5*8 {
		t.Errorf("the start is worth %v", got)
	}
	for old, changed := range map[string]string{`"version": 1`: `"version": 3`, `"question"`: `"quesiton"`} {
		if _, err := parseFile([]byte(strings.Replace(string(text), old, changed, 1))); err == nil {
			t.Errorf("it read a file with %s", changed)
		}
	}
}

func TestBadSetupsAreRefused(t *testing.T) {
	grid := func(rows ...string) setup { return setup{Lesson: "values", Grid: rows} }
	for _, c := range []struct {
		setup setup
		want  string
	}{
		{setup{Lesson: "../lesson"}, "there is no lesson"},
		{setup{Lesson: "bandits", Settings: settings{"steps": 1e12}}, `no setting "steps"`},
		{setup{Lesson: "dqn", Settings: settings{"env.max_frame": 1e12}}, "no setting"},
		{setup{Lesson: "bandits", Settings: settings{"epsilon": 1.01}}, "a number from 0 to 1"},
		{setup{Lesson: "bandits", Settings: settings{"epsilon": "0.1"}}, "a number from 0 to 1"},
		{setup{Lesson: "bandits", Settings: settings{"epsilon": nil}}, "a number from 0 to 1"},
		{setup{Lesson: "bandits", Settings: settings{"epsilon": 0.105}}, "in steps of 0.01"},
		{setup{Lesson: "cliff", Settings: settings{"method": []any{"q"}}}, "one of: Q-learning; SARSA"},
		{setup{Lesson: "dqn", Settings: settings{"memory": 1e9}}, "one of: Off"},
		{setup{Lesson: "bandits", Grid: []string{"S."}}, "no grid that can be edited"},
		{setup{Lesson: "prediction", Grid: []string{"LSR"}}, "no grid that can be edited"},
		{grid("..", ".."), "has 0"},
		{grid("SS"), "has 2"},
		{grid("S.", "."), "row 2"},
		{grid("S..", "é."), "no tile"},
		{grid(""), "2 to 16"},
		{grid("S" + strings.Repeat(".", 16)), "2 to 16"},
		{grid(append(slices.Repeat([]string{".."}, 12), "S.")...), "1 to 12 rows"},
	} {
		for request, body := range map[string]any{
			"lesson_start": startRequest{c.setup}, "lesson_link": sealRequest{shared{Setup: c.setup}}, "lesson_open": textRequest{forge(shared{Setup: c.setup})},
			"lesson_labels": labelRequest{[]setup{c.setup}}, "lesson_compare": compareRequest{[]entry{{Setup: c.setup}}},
		} {
			if _, err := try[any](NewService(nil), request, body); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s of %v: %v, not %q", request, c.setup, err, c.want)
			}
		}
	}
}

func TestASlidersRoundingErrorIsForgiven(t *testing.T) {
	tenth := 0.1
	got := must(catalogue{}.check(setup{Lesson: "bandits", Settings: settings{"epsilon": tenth + 0.2}})).Settings
	if !maps.Equal(got, settings{"epsilon": 0.3, "optimism": 0.0}) {
		t.Error(got)
	}
}
