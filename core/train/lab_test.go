package train

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/engine/x86"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fastest() ir.Backend {
	if widths := x86.Widths(); len(widths) > 0 {
		return x86.Backend{Width: widths[0], Threads: 1}
	}
	return wasm.Native{Threads: 1}
}

func edited(s *Spec, assignments ...string) *Spec {
	for _, assignment := range assignments {
		must(0, s.Set(assignment))
	}
	return s
}

func preset(name string, assignments ...string) *Spec {
	return edited(must(Preset(name)), assignments...)
}

// small is a preset cut down to a few hundred frames, in which it still trains, evaluates and ends episodes.
func small(name string, assignments ...string) *Spec {
	s := preset(name, "agent.net.hid_layers=[6,5]", "env.num_envs=2", "env.max_frame=240", "env.max_t=25",
		"meta.log_frequency=40", "meta.eval_frequency=60", "meta.rigorous_eval=3")
	switch name[:3] {
	case "dqn", "sac":
		edited(s, "agent.algorithm.training_start_step=20", "agent.algorithm.training_frequency=8", "agent.algorithm.training_iter=1",
			"agent.memory.batch_size=8", "agent.memory.max_size=100", "agent.net.update_frequency=16")
	case "ppo":
		edited(s, "agent.algorithm.time_horizon=14", "agent.algorithm.minibatch_size=16", "agent.algorithm.training_epoch=2")
	default:
		edited(s, "agent.algorithm.training_frequency=3")
	}
	return edited(s, assignments...)
}

// variants reach every algorithm and each setting that has state or a program of its own.
func variants() map[string]*Spec {
	return map[string]*Spec{
		"reinforce":         small("reinforce-cartpole"),
		"reinforce, normal": small("reinforce-cartpole", "env.name=Pendulum-v0", "agent.algorithm.center_return=false"),
		"sarsa":             small("sarsa-cartpole", "agent.algorithm.action_policy=boltzmann", "agent.algorithm.action_pdtype=Categorical"),
		"vanilla dqn":       small("dqn-cartpole", "agent.algorithm.name=VanillaDQN", "agent.net.optim_spec.name=RMSprop", "agent.net.update_frequency=null"),
		"dqn":               small("dqn-mountaincar", "agent.algorithm.name=DQN", "agent.net.type=DuelingMLPNet", "agent.memory.use_cer=true"),
		"double dqn, per":   small("dqn-acrobot", "agent.memory.name=PrioritizedReplay", "agent.memory.alpha=0.6", "agent.memory.epsilon=1e-4"),
		"a2c, n-step": small("a2c-cartpole", "agent.algorithm.lam=null", "agent.algorithm.num_step_returns=5", "agent.net.shared=true",
			`agent.net.lr_scheduler_spec={"name":"StepLR","step_size":3,"gamma":0.5}`),
		"a2c, gae":      small("a2c-cartpole", "agent.algorithm.normalize_v_targets=true", "agent.memory.name=OnPolicyReplay"),
		"ppo":           small("ppo-acrobot", "agent.algorithm.clip_vloss=true", "env.normalize_reward=true"),
		"ppo, normal":   small("ppo-pendulum", "env.name=MountainCarContinuous-v0", "agent.net.shared=true"),
		"sac":           small("sac-pendulum", "agent.algorithm.policy_delay=2"),
		"sac, discrete": small("sac-pendulum", "env.name=CartPole-v0", "agent.algorithm.action_pdtype=Categorical"),
		"ppo, episodes": small("ppo-cartpole", "agent.memory.name=OnPolicyReplay", "agent.algorithm.time_horizon=null",
			"agent.algorithm.training_frequency=2"),
		"ppo, frames and lookahead": small("ppo-cartpole", "env.frame_op=concat", "env.frame_op_len=3", "agent.net.optim_spec.name=Lookahead",
			`agent.net.lr_scheduler_spec={"name":"MultiStepLR","milestones":[2,5],"gamma":0.5}`),
		"space": small("dqn-cartpole", "body.num=[2,1]",
			`env=[{"name":"CartPole-v0","max_frame":100},{"name":"Acrobot-v1","max_t":25,"max_frame":130}]`),
	}
}

func finish(s *Session) *Session {
	for !s.Done() {
		must(s.Advance())
	}
	return s
}

// memory is a Store. Its write number failAt, counted from 1, fails; with applied set, only after it has taken effect.
type memory struct {
	fstest.MapFS
	writes, failAt int
	applied        bool
}

func newMemory() *memory { return &memory{MapFS: fstest.MapFS{}} }

var errInjected = fmt.Errorf("injected: %w", fs.ErrPermission)

func (m *memory) WriteFile(name string, data []byte) error {
	m.writes++
	if m.failAt == 0 || m.writes < m.failAt || m.writes == m.failAt && m.applied {
		m.MapFS[name] = &fstest.MapFile{Data: data}
	}
	if m.failAt > 0 && m.writes >= m.failAt {
		return errInjected
	}
	return nil
}

var timings = regexp.MustCompile(`(?m)^([^,]*,[^,]*,[^,]*),[^,]*(,[^,]*),[^,]*`)

// results is the folder without what depends on the clock: the state, and the logs' fps and wall_t.
func (m *memory) results() map[string][]byte {
	files := map[string][]byte{}
	for name, file := range m.MapFS {
		switch {
		case name[len(name)-4:] == ".csv":
			files[name] = timings.ReplaceAll(file.Data, []byte("$1$2"))
		case name[len(name)-6:] != ".state":
			files[name] = file.Data
		}
	}
	return files
}

func sameResults(t testing.TB, got, want *memory) {
	t.Helper()
	gotFiles, wantFiles := got.results(), want.results()
	all := maps.Clone(gotFiles)
	maps.Copy(all, wantFiles)
	for name := range all {
		if !bytes.Equal(gotFiles[name], wantFiles[name]) {
			t.Fatalf("%s differs:\n got %.900q\nwant %.900q", name, gotFiles[name], wantFiles[name])
		}
	}
}
