package exchange

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/envs"
)

func TestStatisticsAreAppliedOnlyToTheirOwnModel(t *testing.T) {
	restarted := func(b []byte) []byte {
		return regexp.MustCompile(`"start_time": \d+`).ReplaceAll(b, []byte(`"start_time": 1`))
	}
	unnormalised := func(b []byte) []byte {
		return regexp.MustCompile(`"_last_original_obs": \{[^}]*\}`).ReplaceAll(b, []byte(`"_last_original_obs": null`))
	}
	// A file's name says what it holds. m.zip and its like are PPO models, trained under VecNormalize.
	content := func(name string) []byte {
		switch {
		case strings.HasSuffix(name, ".pkl"):
			return sample("ppo_vecnormalize.pkl")
		case strings.Contains(name, "td3"):
			return sample("td3.zip")
		case strings.Contains(name, "plain"):
			return edit(edit(sample("ppo.zip"), "data", restarted), "data", unnormalised)
		case strings.Contains(name, "rival"):
			return edit(sample("ppo.zip"), "data", restarted)
		}
		return sample("ppo.zip")
	}
	const applied, plain = "applied", "plain"
	for _, c := range []struct {
		model, beside string
		choice        StatisticsChoice
		want          string
	}{
		{"m.zip", "vec_normalize.pkl", "", applied},
		{"m.zip", "stats.pkl plain.zip best_model.zip", "", applied},
		{"m.zip", "VecNormalize.pkl rival.zip m_vecnormalize.pkl", "", applied},
		{"m.zip", "vecnormalize.pkl rival.zip rival.pkl", "", applied},
		{"m_20_steps.zip", "m_vecnormalize_10_steps.pkl m_vecnormalize_20_steps.pkl", "", applied},
		{"run/best_model/best_model.zip", "run/vecnormalize.pkl", "", applied},
		{"best_model.zip", "Pendulum-v1.zip Pendulum-v1/vecnormalize.pkl", "", applied},
		{"td3.zip", "td3/vecnormalize.pkl", "", applied},
		{"td3.zip", "td3_vecnormalize.pkl", "", applied},
		{"td3.zip", "", "", plain},
		{"td3.zip", "m.zip m_vecnormalize.pkl", "", plain},
		{"plain.zip", "m.zip vecnormalize.pkl", "", plain},
		{"plain.zip", "vecnormalize.pkl", "", plain},
		{"td3.zip", "vecnormalize.pkl", "", plain},
		{"m.zip", "vecnormalize.pkl rival.zip", "", "may be another model's"},
		{"m.zip", "", "", "were not found"},
		{"run/m.zip", "vecnormalize.pkl", "", "were not found"},
		{"m.zip", "other.zip other_vecnormalize.pkl", "", "were not found"},
		{"m.zip", "vecnormalize.pkl vec_normalize.pkl", "", "keep one"},
		{"td3.zip", "vecnormalize.pkl", StatisticsBeside, applied},
		{"m.zip", "m.pkl", NoStatistics, plain},
	} {
		folder := fstest.MapFS{}
		for name := range strings.FieldsSeq(c.model + " " + c.beside) {
			folder[name] = &fstest.MapFile{Data: content(name)}
		}
		im, err := Load(Source{Folder: folder, Name: c.model, Options: Options{Env: "Pendulum-v1", VecNormalize: c.choice}})
		switch {
		case err != nil && (!errors.Is(err, ErrStatistics) || c.want == applied || c.want == plain || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%+v: %v", c, err)
		case err == nil && c.want != map[bool]string{true: applied, false: plain}[im.Policy.Normaliser != nil]:
			t.Errorf("%+v: %q", c, im.Notices)
		}
	}
}

func TestAnOffPolicyModelShowsItsNeedByAnImpossibleObservation(t *testing.T) {
	if _, err := Read(Source{File: sample("sac.zip"), Options: Options{Env: "MountainCarContinuous-v0"}}); !errors.Is(err, ErrStatistics) {
		t.Errorf("got %v", err)
	}
}

// The last observations of each model are replaced by those of a training under VecNormalize, which lie within the bounds.
func TestAnOffPolicyModelShowsItsNeedByAStepThatCannotBe(t *testing.T) {
	for _, c := range []struct {
		model, env string
		raw, seen  []float32
		want       evidence
	}{
		{"dqn.zip", "CartPole-v1", []float32{0.1, 0.5, 0.02, -0.3}, []float32{0.3, 0.8, 0.2, -0.4}, normalised},
		{"dqn.zip", "CartPole-v1", []float32{0.1, 0.5, 0.02, -0.3}, []float32{0.11, 0.6948, 0.014, -0.5863}, unnormalised},
		{"dqn.zip", "CartPole-v1", []float32{0.1, 0.5, 0.2, 1.3}, []float32{0.049, -0.049, 0.01, 0}, unnormalised}, // a new episode
		{"dqn.zip", "CartPole-v1", []float32{0.1, 0.5, 0.02, -0.3}, []float32{0.1, 0.5, 0.02, -0.3}, unnormalised}, // norm_obs=False
		{"td3.zip", "Pendulum-v1", []float32{0.6, 0.8, 1}, []float32{0.3, 0.9, 0.4}, normalised},
		{"td3.zip", "Pendulum-v1", []float32{0.6, 0.8, 1}, []float32{0.8, 0.6, 1.2}, unnormalised},
	} {
		model, _, err := openSB3(sample(c.model))
		must(0, err)
		model.RawObservation, model.Observation = replaced(model.RawObservation, c.raw), replaced(model.Observation, c.seen)
		if got := model.evidence(must(envs.Lookup(c.env))); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

// replaced is a pickled array with other numbers.
func replaced(array fields, values []float32) fields {
	raw := func(values []float32) []byte { return must(binary.Append(nil, binary.LittleEndian, values)) }
	old, _ := array.array()
	pickled := must(base64.StdEncoding.DecodeString(array.text(":serialized:")))
	return fields{":serialized:": base64.StdEncoding.EncodeToString(bytes.Replace(pickled, raw(old), raw(values), 1))}
}

func TestAnExportCarriesItsDoubts(t *testing.T) {
	im := must(Read(Source{File: sample("ppo.zip"), Options: Options{Env: "Pendulum-v1", VecNormalize: NoStatistics}}))
	for range 2 {
		im = must(Read(Source{File: must(ONNX(im.Policy, im.Notices...))}))
		if len(im.Notices) != 1 || !strings.HasPrefix(im.Notices[0], exportedNotice+"it was trained under VecNormalize") {
			t.Errorf("got %q", im.Notices)
		}
	}
}

func TestLaterStatisticsAreADoubt(t *testing.T) {
	early := edit(sample("ppo.zip"), "data", func(b []byte) []byte {
		return bytes.Replace(b, []byte(`"num_timesteps": 128`), []byte(`"num_timesteps": 64`), 1)
	})
	for want, file := range map[bool][]byte{true: early, false: sample("ppo.zip")} {
		im := must(Read(Source{File: file, Options: Options{Env: "Pendulum-v1", Statistics: sample("ppo_vecnormalize.pkl")}}))
		if strings.Contains(im.Notices[0], "later in the training") != want {
			t.Errorf("got %q", im.Notices)
		}
	}
}
