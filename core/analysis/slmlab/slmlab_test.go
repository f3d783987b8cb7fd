package slmlab

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

type edgeCase struct {
	Name, Level string
	Baseline    float64
	Standard    map[string]float64
	Input       json.RawMessage
	Metrics     map[string]jsonnum.Float
}

type columns map[string][]jsonnum.Float

func (c columns) floats(name string) (values []float64) {
	for _, v := range c[name] {
		values = append(values, float64(v))
	}
	return values
}

func decode[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (c edgeCase) compute(t *testing.T, g Generation) Metrics {
	switch {
	case c.Level == "consistency":
		return Metrics{"consistency": g.Consistency(decode[[]Vector](t, c.Input))}
	case g.UsesFitness():
		in, b := decode[columns](t, c.Input), Baseline{c.Standard["rand_epi_reward"], c.Standard["std_epi_reward"], c.Standard["std_timestep"]}
		return g.FitnessSession([]Vector{g.Body(in.floats("reward"), in.floats("total_t"), b)})
	case c.Level == "session":
		c.Input = []byte("[" + string(c.Input) + "]")
	}
	var logs []Log
	var sessions []Metrics
	for i, in := range decode[[]columns](t, c.Input) {
		logs = append(logs, Log{in.floats("total_reward"), in.floats("frame"), in.floats("opt_step")})
		sessions = append(sessions, g.Session(logs[i], c.Baseline))
	}
	if c.Level == "session" {
		return sessions[0]
	}
	return g.Trial(logs, sessions, c.Baseline)
}

func TestEdgeCasesMatchUpstream(t *testing.T) {
	text, err := os.ReadFile(sharedtest.Path(t, "slm-lab/edge-cases.json"))
	if err != nil {
		t.Fatal(err)
	}
	cases := decode[map[string][]edgeCase](t, text)
	for version, g := range map[string]Generation{"v3.2.1": V32, "v4.2.4": V4, "v5.3.0": V5} {
		if len(cases[version]) == 0 {
			t.Fatalf("no cases for %s", version)
		}
		tolerance := 1e-9
		if g.UsesFitness() {
			tolerance = 1e-5
		}
		for _, c := range cases[version] {
			got := c.compute(t, g)
			for name, want := range c.Metrics {
				a, b := got[name], float64(want)
				if len(got) != len(c.Metrics) || !(a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a/b-1) <= tolerance) {
					t.Errorf("%s %s %s: %s = %v, want %v", version, c.Level, c.Name, name, a, b)
				}
			}
		}
	}
}

func TestEachGenerationHasItsOwnBaselines(t *testing.T) {
	for _, c := range []struct {
		g      Generation
		env    string
		want   Baseline
		listed bool
	}{
		{V4, "CartPole-v1", Baseline{Random: 22.64}, true}, {V5, "CartPole-v1", Baseline{Random: 22.97}, true}, {V5, "CartPole", Baseline{}, false},
		{V31, "CartPole-v0", Baseline{22, 195, 5000}, true}, {V32, "CartPole-v0", Baseline{22, 195, 50000}, true}, {V2, "Mine", Baseline{0, 1, 1}, false},
	} {
		if got, listed := c.g.Listed(c.env); got != c.want || listed != c.listed {
			t.Errorf("%s %s: %+v, %v", c.g, c.env, got, listed)
		}
	}
}
