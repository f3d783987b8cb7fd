package exchange

import (
	"errors"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/internal/sharedtest"
)

func monitor(id string) string { return `#{"t_start": 1.5, "env_id": "` + id + "\"}\nr,l,t\n" }

const zooArguments = "!!python/object/apply:collections.OrderedDict\n- - - algo\n    - dqn\n  - - env\n    - CartPole-v0\n  - - env_kwargs\n    - null\n"

func TestTheEnvironmentIsTakenFromEvidence(t *testing.T) {
	for _, c := range []struct {
		model  string
		beside []string // names and contents
		want   string   // an ID, or part of the refusal
	}{
		{"model.zip", nil, "its spaces fit CartPole-v0, CartPole-v1"},
		{"dqn_cartpole.zip", nil, "CartPole-v1"},
		{"DQN cart-pole_v0.zip", nil, "CartPole-v0"},
		{"runs/CartPole-v0__dqn__1/checkpoints/rl_model_500_steps.zip", nil, "CartPole-v0"},
		{"CartPole-v0_1/dqn_cartpole.zip", nil, "CartPole-v0"},
		{"cartpole/a/b/c/d/model.zip", nil, "nothing says"},
		{"WindyPole-v0/model.zip", nil, "for WindyPole-v0, which is not a known"},
		{"WindyCartPole-v0.zip", nil, "for WindyCartPole-v0, which is not a known"},
		{"WindyPole-v0/cartpole.zip", nil, "names CartPole, and its path names WindyPole-v0"},
		{"cartpole_v7.zip", nil, "for CartPole-v7"},
		{"mountain_car_continuous.zip", nil, "names MountainCarContinuous, but the policy has 4"},
		{"model.zip", []string{"0.monitor.csv", monitor("CartPole-v0")}, "CartPole-v0"},
		{"model.zip", []string{"monitor.csv", monitor("None")}, "nothing says"},
		{"model.zip", []string{"monitor.csv", `"#{""t_start"": 1.5"," ""env_id"": ""CartPole-v0""}"`}, "CartPole-v0"},
		{"cartpole/model.zip", []string{"cartpole/monitor.csv", monitor("WindyPole-v0")}, "for WindyPole-v0"},
		{"cartpole.zip", []string{"monitor.csv", monitor("WindyPole-v0")}, "its monitor file names WindyPole-v0"},
		{"run/best_model/best_model.zip", []string{"run/logs/0.monitor.csv", monitor("CartPole-v0")}, "CartPole-v0"},
		{"run/model.zip", []string{"monitor.csv", monitor("CartPole-v0"), "other/monitor.csv", monitor("CartPole-v0")}, "nothing says"},
		{"model.zip", []string{"a.monitor.csv", monitor("CartPole-v0"), "b.monitor.csv", monitor("Acrobot-v1")}, "Acrobot-v1, and its monitor"},
		{"cartpole.zip", []string{"a.monitor.csv", monitor("CartPole-v0"), "b.monitor.csv", monitor("Acrobot-v1")}, "CartPole-v0"},
		{"best_model.zip", []string{"CartPole-v0/args.yml", zooArguments}, "CartPole-v0"},
		{"model.zip", []string{"config.json", "{\n\t\"task\": \"train\", \"args\": {\"env_id\": \"CartPole-v0\"}}"}, "CartPole-v0"},
		{"model.zip", []string{"config.yaml", "env_name:\n  value: cartpole\n"}, "CartPole-v1"},
		{"cartpole/model.zip", []string{"cartpole/config.yaml", "env:\n  id: windy\n"}, "for windy, which is not"},
	} {
		folder := fstest.MapFS{c.model: {Data: sample("dqn.zip")}}
		for i := 0; i < len(c.beside); i += 2 {
			folder[c.beside[i]] = &fstest.MapFile{Data: []byte(c.beside[i+1])}
		}
		im, err := Load(Source{Folder: folder, Name: c.model})
		if err == nil && im.Policy.Env != c.want || err != nil && (!errors.Is(err, ErrEnvironment) || !strings.Contains(c.want, " ") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%s beside %q: %+v and %v, want %q", c.model, c.beside, im, err, c.want)
		}
		if im, err := Load(Source{Folder: folder, Name: c.model, Options: Options{Env: "CartPole-v0"}}); err != nil || im.Policy.Env != "CartPole-v0" {
			t.Errorf("%s with its environment named: %v", c.model, err)
		}
	}
}

func TestMisleadingModelsAreRefused(t *testing.T) {
	folder := os.DirFS(sharedtest.Path(t, "misleading"))
	for _, c := range []struct{ name, env, want string }{
		{"other-environment/WindyPole-v0/seed0/final.zip", "", "its monitor file says that it is for WindyPole-v0"},
		{"stacked-frames/mountaincar_stack3.zip", "", "its path names MountainCar, but the policy has 6 observations"},
		{"stacked-frames/mountaincar_stack3.zip", "Acrobot-v1", "its observations go from [-1.2 -1.2 -1.2 -0.07 -0.07 -0.07]"},
	} {
		if _, err := Load(Source{Folder: folder, Name: c.name, Options: Options{Env: c.env}}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", path.Base(c.name), err, c.want)
		}
	}
}
