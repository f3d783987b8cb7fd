package train

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/policy/nn"
	"github.com/rollscope/rollscope/core/train/agent"
	"github.com/rollscope/rollscope/core/train/spec"
	"github.com/rollscope/rollscope/internal/fuzztest"
	"github.com/rollscope/rollscope/internal/sharedtest"
)

func sharedSpec(t *testing.T, file, name string) *Spec {
	return must(ParseSpec(must(os.ReadFile(sharedtest.Path(t, "slm-lab/specs/"+file))), name))
}

func TestPresetsAreCleanAndPrintAsThemselves(t *testing.T) {
	for _, name := range Presets() {
		s := preset(name)
		if name == "ppo-lunarlander" { // the command line's tests have its Python
			must(0, s.SetEnv("CartPole-v1", nil))
			s = must(ParseSpec(s.JSON(), ""))
		}
		if notices, err := s.Check(); notices != nil || err != nil || !reflect.DeepEqual(must(ParseSpec(s.JSON(), "")), s) {
			t.Errorf("%s: %v, %v", name, notices, err)
		}
	}
}

func TestSLMLabsSpecsTrainWithEveryKeyUnderstood(t *testing.T) {
	files := must(filepath.Glob(sharedtest.Path(t, "slm-lab/specs/*/*")))
	saved := must(filepath.Glob(sharedtest.Path(t, "slm-lab/v3.2-space/*/multitask_dqn_spec.json")))
	count := 0
	for _, file := range append(files, saved...) {
		text := must(os.ReadFile(file))
		for _, name := range must(SpecNames(text)) {
			count++
			s := must(ParseSpec(text, name))
			plan, err := s.plan()
			if err != nil || plan.Unread != nil {
				t.Fatalf("%s: %v %v", s.Name(), err, plan)
			}
			if s.tree["search"] != nil {
				must(NewRun(s, Options{Search: true}))
			}
			frames := map[agent.Algorithm]int64{agent.PPO: 1024, agent.SAC: 264}[plan.Agents[0].Settings.Algorithm]
			must(0, s.SetFrames(max(frames, 200)))
			session := finish(must(NewSession(fastest(), s, 0)))
			if session.bodies[0].Report().Updates == 0 {
				t.Errorf("%s never trained", s.Name())
			}
			must(0, session.Close())
		}
	}
	if count != 15 {
		t.Errorf("found %d specs", count)
	}
}

func TestSettingsTakeTheirVersionsMeaning(t *testing.T) {
	settings := func(s *Spec) agent.Settings { return must(s.plan()).Agents[0].Settings }
	want := agent.Settings{
		Algorithm: agent.DQN, Gamma: 0.99, Exploration: agent.EpsilonGreedy, Greedy: true, Hold: 1, LogStdFloor: -20,
		Explore: agent.Schedule{Shape: "linear_decay", Start: 1, End: 0.1, To: 1000},
		Memory:  agent.Memory{Every: 4, Capacity: 10000, Batch: 32, Start: 32, Fresh: 1},
		Batches: 4, StepsPerBatch: 8, Blend: 0.1, BlendEvery: 32,
		Actor: agent.Net{
			Hidden: []int{64}, Activation: "selu", Loss: settings(preset("ppo-cartpole")).Critic.Loss,
			Rule: nn.Rule{Name: "Adam", Momentum: 0.9, Smoothing: 0.999, Epsilon: 1e-8, MaxNorm: 0.5},
			Rate: agent.LearningRate{Start: 0.02, Factor: 0.9, Period: 1000},
		},
	}
	if got := settings(sharedSpec(t, "v4/demo.json", "")); !reflect.DeepEqual(got, want) {
		t.Errorf("demo.json:\n got %+v\nwant %+v", got, want)
	}
	ppo := settings(sharedSpec(t, "v5/ppo_cartpole.json", ""))
	if ppo.Actor.Rate.Start != 0.0005909 || ppo.Critic.Rate.Start != 0.0006352 || ppo.Memory.Every != 256 || !ppo.StandardiseEachMinibatch ||
		!reflect.DeepEqual(ppo, settings(sharedSpec(t, "v5/ppo_cartpole.yaml", ""))) {
		t.Errorf("ppo_cartpole: %+v", ppo)
	}
	if same := settings(edited(sharedSpec(t, "v5/ppo_cartpole.json", ""), "agent.net.use_same_optim=true")); same.Critic.Rate.Start != 0.0005909 {
		t.Errorf("with use_same_optim the critic's rate is %v", same.Critic.Rate.Start)
	}
	if sac := settings(sharedSpec(t, "v5/sac_pendulum.json", "")); sac.Blend != 0.005 || sac.Batches != 4 || sac.Explore.At(255) != 1 || sac.Explore.At(256) != 0 {
		t.Errorf("sac_pendulum: %+v", sac)
	}
	book := sharedSpec(t, "v4/reinforce_cartpole.json", "reinforce_cartpole")
	if with, without := settings(book), settings(edited(book, "agent.algorithm.center_return=False")); !with.Centre || without.Centre || with.Scale {
		t.Errorf("reinforce_cartpole: %+v", with)
	}
}

func TestASpecReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := preset("sac-pendulum").JSON()
	want := must(must(ParseSpec(clean, "")).plan()).Agents[0].Settings
	for name, file := range map[string][]byte{
		"CRLF and a byte-order mark": append([]byte("\ufeff\r\n"), bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n"))...),
		"UTF-16":                     must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)),
		"comments and commas":        append([]byte("// mine\n"), regexp.MustCompile(`(\d)\n`).ReplaceAll(clean, []byte("$1,\n"))...),
		"letter case":                []byte(strings.NewReplacer("Adam", " adam ", "relu", "ReLU", "Replay", "REPLAY").Replace(string(clean))),
		"YAML":                       append([]byte("# JSON is YAML too\n---\n"), clean...),
	} {
		s, err := ParseSpec(file, "")
		if err != nil || !reflect.DeepEqual(must(s.plan()).Agents[0].Settings, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestYAMLAnchorsVariablesAndArchitectures(t *testing.T) {
	s := must(ParseSpec([]byte(`
_net: &net
  type: TorchArcNet
  arc: {modules: {body: {Sequential: [{LazyLinear: {out_features: 9}}, {Tanh: null}, {LazyLinear: {out_features: 7}}, {Tanh: null}]}}}
"../my spec":
  agent:
    algorithm: {name: Reinforce, gamma: 0.9, training_frequency: 1}
    memory: {name: OnPolicyReplay}
    net: {<<: *net, optim_spec: {name: Adam, lr: 3e-4}}
  env: {name: "CartPole-${version}", max_frame: "${frames}"}
`), ""))
	if _, err := s.Check(); err == nil || !strings.Contains(err.Error(), "frames, version") {
		t.Errorf("unfilled variables gave %v", err)
	}
	plan := must(edited(s, "version=v0", "frames=1e4").plan())
	net := plan.Agents[0].Settings.Actor
	if !slices.Equal(net.Hidden, []int{9, 7}) || net.Activation != "tanh" || net.Rate.Start != 3e-4 || plan.Bodies[0].MaxFrame != 10_000 ||
		strings.ContainsAny(s.Name(), "/ ") || s.Name()[0] == '.' {
		t.Errorf("%s: %+v", s.Name(), net)
	}
}

func TestWhatIsWrongOrUnsupportedIsNamed(t *testing.T) {
	for assignment, want := range map[string]string{
		"agent.net.type=RecurrentNet":               `agent.net.type "RecurrentNet" is not supported`,
		"env.name=PongNoFrameskip-v4":               `unknown environment "PongNoFrameskip-v4"`,
		"env.frame_op=concat":                       "env.frame_op_len must be a whole number from 1 to 64, not null",
		"env.g=9.8":                                 "env.g is not supported",
		"agent.algorithm.name=SIL":                  `"SIL" is not supported`,
		"meta.distributed=synced":                   "meta.distributed is not supported",
		"agent.net.optim_spec.name=GlobalAdam":      `"GlobalAdam" is not supported`,
		"agent.net.hid_layers_activation=mish":      `unknown activation "mish"`,
		"agent.algorithm.gamma=1.5":                 "agent.algorithm.gamma must be a number from 0 to 1, not 1.5",
		"agent.algorithm.gamma=null":                "agent.algorithm.gamma is missing",
		"agent.algorithm.gama=0.9":                  "agent.algorithm.gama was set",
		"env.num_envs=4096":                         "makes a batch of over",
		"agent.net.critic_optim_spec.x=1":           "was set",
		"gamma=0.9":                                 "gamma was set",
		"agent.net.hid_layers=[]":                   "from 1 to 100 layers",
		"agent.net.hid_layers=[64.5]":               "whole number",
		"agent.net.hid_layers=[9000,9000]":          "over the limit of 50000000",
		"agent.net.hid_layers=[7068,7068]":          "makes 50013170 parameters",
		"agent.memory.name=Replay":                  `"Replay" is not supported`,
		"agent.algorithm.action_pdtype=Normal":      "does not fit the environment's actions",
		"env.max_frame=1e12":                        "from 1 to 100000000000",
		"env.max_frame=1e10":                        "rows in a log",
		`body={"product":"inner","num":[1,2]}`:      "a count for each of the 1 environments",
		`body={"product":"custom","num":[[0,1,0]]}`: "is not [agent, env, body]",
		`body={"product":"custom","num":[]}`:        "gives agent 0 no body",
	} {
		if _, err := preset("ppo-cartpole", assignment).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", assignment, err, want)
		}
	}
	s := must(ParseSpec(bytes.Replace(preset("ppo-cartpole").JSON(), []byte("val_loss_coef"), []byte("val_los_coef"), 1), ""))
	if notices := must(s.Check()); len(notices) != 1 || !strings.Contains(notices[0], "agent.algorithm.val_los_coef has no effect") {
		t.Errorf("a misspelt key gave %q", notices)
	}
	for file, want := range map[string]string{"{\n\"a\": {\n]": "line 3", "a: [\n": "line", "": "no spec", "{}": "no spec", `{"a":{},"b":{}}`: "a, b"} {
		if _, err := ParseSpec([]byte(file), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

func TestWhatWouldSurpriseIsNoticed(t *testing.T) {
	for assignment, want := range map[string]string{
		"env.num_envs=512": "first trains at frame 262144", "env.num_envs=5": "rounded up to 35", "env.max_frame=200000": "rate to 0 at frame 100000",
	} {
		if notices := must(preset("ppo-cartpole", assignment).Check()); !strings.Contains(strings.Join(notices, ""), want) {
			t.Errorf("%s: got %q, want %q", assignment, notices, want)
		}
	}
	if _, err := preset("ppo-cartpole", "agent.net.shared=true", "agent.net.critic_optim_spec.lr=1").Check(); err == nil {
		t.Error("a shared network took a critic's setting")
	}
	searched := preset("ppo-cartpole", "search.agent.algorithm.gamma__choice=[0.9]", "agent.algorithm.gamma=0.5")
	if _, err := NewRun(searched, Options{Search: true}); err == nil || !strings.Contains(err.Error(), "the search sets it too") {
		t.Errorf("a key that is both set and searched gave %v", err)
	}
}

func TestSpecParamsFillVariablesAndJoinTheName(t *testing.T) {
	s := must(ParseSpec(preset("sarsa-cartpole", "env.name=${env}", "agent.net.hid_layers_activation=${unit}",
		`spec_params={"env":["CartPole-v0"],"unit":["relu","tanh"]}`).JSON(), ""))
	if _, err := s.Check(); err == nil || !strings.HasSuffix(err.Error(), "): unit (one of relu, tanh)") {
		t.Errorf("got %v", err)
	}
	if plan := must(edited(s, "unit=tanh").plan()); s.Name() != "sarsa_cartpole_CartPole-v0_tanh" || plan.Bodies[0].World.MaxSteps != 200 {
		t.Errorf("got %s", s.Name())
	}
}

func TestBodyProducts(t *testing.T) {
	for body, want := range map[string]string{
		`{"product":"outer","num":1}`:                          "a0_e0_b0 a0_e1_b0 a1_e0_b0 a1_e1_b0",
		`{"product":"inner","num":[2,1]}`:                      "a0_e0_b0 a0_e0_b1 a1_e1_b0",
		`{"product":"custom","num":[[1,0,0],[0,1,0],[0,0,0]]}`: "a0_e0_b0 a0_e1_b0 a1_e0_b0",
	} {
		s, other := small("dqn-cartpole", "body="+body), small("reinforce-cartpole")
		s.tree["agent"] = []any{s.tree["agent"], other.tree["agent"]}
		edited(s, `env=[{"name":"CartPole-v0","max_frame":60},{"name":"Acrobot-v1","max_frame":60}]`,
			"agent.0.net.type=HydraMLPNet", "agent.0.net.hid_layers=[[[3]],[4],[[4,2]]]")
		session := finish(must(NewSession(fastest(), s, 0)))
		var names []string
		for _, b := range session.Bodies() {
			names = append(names, b.Name)
		}
		if network := must(session.Policy(0)).Network(); strings.Join(names, " ") != want || network != "4-3-4-2-2 relu" {
			t.Errorf("%s: bodies %v, network %s", body, names, network)
		}
		must(0, session.Close())
	}
}

func TestLongListsAreRefusedInFewWordsAndLittleMemory(t *testing.T) {
	series := func(n int, item string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", strconv.Itoa(i))
		}
		return strings.Join(items, ",")
	}
	for want, spec := range map[string]string{
		"environments than the limit of 64":      `"agent":[{}],"body":{"num":64},"env":[` + series(20_000, "{}") + "]",
		"more agents or":                         `"env":[{}],"agent":[` + series(20_000, "{}") + "]",
		"makes more than the limit of 64 bodies": `"body":{"num":64},"env":[` + series(64, "{}") + `],"agent":[` + series(8, "{}") + "]",
		"not -50":                                `"env":{},"agent":{"net":{"hid_layers":[` + series(100_000, "-#") + "]}}",
		"env.k0 is not supported":                `"agent":{},"env":{"name":"CartPole-v1",` + series(50_000, `"k#":1`) + "}",
	} {
		file := []byte("{" + spec + "}")
		fuzztest.Bounded(t, 64<<20, func() {
			_, err := must(ParseSpec(file, "")).Check()
			if err == nil || !strings.Contains(err.Error(), want) || strings.Count(err.Error(), "\n") >= 100 {
				t.Errorf("want %q in at most 100 lines, got %.300v", want, err)
			}
		}, file)
	}
}

func TestYAMLKeysAreCountedAndMayNotRepeat(t *testing.T) {
	numbered := func(n int) (text string) {
		for i := range n {
			text += "s" + strconv.Itoa(i) + ": {}\n"
		}
		return text
	}
	if names := must(SpecNames([]byte(numbered(1000)))); len(names) != 1000 {
		t.Errorf("%d of 1000 specs are listed", len(names))
	}
	for want, text := range map[string]string{
		"line 1001: an object has more than the limit of 1000 keys": numbered(1001),
		`line 3: the key "a" is given twice`:                        "spec:\n" + strings.Repeat(" a: 1\n", 100_000),
	} {
		if _, err := SpecNames([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("want %q, got %.200v", want, err)
		}
	}
}

// leaves lists the paths of everything in a tree.
func leaves(node any, path string) []string {
	paths := []string{path}
	if tree, ok := node.(spec.Tree); ok {
		for key, inner := range tree {
			paths = append(paths, leaves(inner, strings.TrimPrefix(path+"."+key, "."))...)
		}
	}
	slices.Sort(paths)
	return paths
}

func TestAnyEditIsRefusedOrRuns(t *testing.T) {
	specs := variants()
	names := slices.Sorted(maps.Keys(specs))
	values := strings.Fields(`null 0 1 -1 2 0.5 1e300 true "" x [] [0] [1,1] [[]] [[],[],[]] {} [{}] [null] Argmax boltzmann random OnPolicyReplay HydraMLPNet Pendulum-v1`)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			s := must(ParseSpec(specs[rapid.SampledFrom(names).Draw(t, "variant")].JSON(), ""))
			for range rapid.IntRange(1, 2).Draw(t, "edits") {
				_ = s.Set(rapid.SampledFrom(leaves(s.tree, "")[1:]).Draw(t, "key") + "=" + rapid.SampledFrom(values).Draw(t, "value"))
			}
			session, err := NewSession(fastest(), s, 0)
			if err != nil {
				continue
			}
			for err == nil && !session.Done() {
				_, err = session.Advance()
			}
			if must(0, session.Close()); err != nil && !strings.Contains(err.Error(), "diverged") {
				t.Fatal(err)
			}
		}
	})
}
