package exchange

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/envs"
)

func TestRLZoosKeywordsMakeTheEnvironment(t *testing.T) {
	for _, c := range []struct {
		kwargs  string
		options Options
		want    string // the arguments, or part of the refusal
	}{
		{"null", Options{}, "null"},
		{"max_episode_steps: 50\n      render_mode: rgb_array", Options{}, `{"max_episode_steps":50}`},
		{"max_episode_steps: 50", Options{Env: "CartPole-v0"}, `{"max_episode_steps":50}`},
		{"max_episode_steps: 50", Options{Env: "CartPole-v1"}, "null"},
		{"max_episode_steps: 50", Options{EnvArgs: map[string]any{"max_episode_steps": 7.0}}, `{"max_episode_steps":7}`},
		{"a: 1\n\tb: 2", Options{Env: "CartPole-v0"}, "args.yml has env_kwargs, and cannot be read: yaml: line"},
		{"sutton_barto_reward: true", Options{}, "trained with env_kwargs, of which sutton_barto_reward is not supported"},
	} {
		folder := fstest.MapFS{
			"best_model.zip":       {Data: sample("dqn.zip")},
			"CartPole-v0/args.yml": {Data: []byte(strings.Replace(zooArguments, "null", c.kwargs, 1))},
		}
		im, err := Load(Source{Folder: folder, Name: "best_model.zip", Options: c.options})
		got := fmt.Sprint(err)
		if err == nil {
			got = envs.Show(im.Policy.EnvArgs)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestRLZoosSettingsAreRead(t *testing.T) {
	const head = "!!python/object/apply:collections.OrderedDict\n- - - gamma\n    - 0.9\n  - - "
	for text, want := range map[string]string{
		"normalize\n    - true": "true false null",
		"normalize\n    - '{''norm_obs'': True, ''norm_reward'': False}'":            "true false null",
		"normalize\n    - '{''norm_obs'': False, ''norm_reward'': True}'":            "false false null",
		"env_wrapper\n    - sb3_contrib.common.wrappers.TimeFeatureWrapper":          "false true null",
		"env_kwargs\n    - healthy_z_range: !!python/tuple\n      - 1\n      - .inf": `false false {"healthy_z_range":[1,"inf"]}`,
	} {
		s := settingsIn(fstest.MapFS{"Hopper-v5/config.yml": {Data: []byte(head + text)}}, ".")[0]
		if got := fmt.Sprint(s.normalised, s.wrapped, " ", envs.Show(s.kwargs)); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}
