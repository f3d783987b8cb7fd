package train

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/format/safetensors"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/agent"
)

func create(spec *Spec, options Options) *memory {
	store := newMemory()
	must(0, must(NewRun(spec, options)).Create(store))
	return store
}

// resume trains whatever is left of the run in store.
func resume(ctx context.Context, store *memory, progress func(Progress)) (outcomes []Outcome, _ error) {
	run := must(OpenRun(store))
	for _, id := range run.Sessions() {
		recorder, err := run.Open(store, fastest(), id)
		if err != nil {
			return nil, err
		}
		err = errors.Join(recorder.Train(ctx, progress), recorder.Close())
		if outcomes = append(outcomes, recorder.Outcomes()...); err != nil {
			return outcomes, err
		}
	}
	return outcomes, nil
}

func trained(t *testing.T, spec *Spec, options Options) *memory {
	store := create(spec, options)
	must(resume(t.Context(), store, nil))
	return store
}

func TestFolderHasItsLayout(t *testing.T) {
	store := trained(t, variants()["space"], Options{})
	var want []string
	for _, body := range []string{"a0_e0_b0", "a0_e0_b1", "a0_e1_b0"} {
		name := "dqn_cartpole_t0_s0_" + body
		want = append(want, "info/"+name+"_session_df_train.csv", "info/"+name+"_session_df_eval.csv",
			"model/"+name+"/params.safetensors", "model/"+name+"/params_best.safetensors")
	}
	want = append(want, "dqn_cartpole_spec.json", "dqn_cartpole_t0_spec.json", "model/dqn_cartpole_t0_s0.state", "rollscope_run.json",
		"log/dqn_cartpole_t0.log")
	if got := slices.Sorted(maps.Keys(store.MapFS)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q", got)
	}
	var frames []string
	log := string(store.MapFS["info/dqn_cartpole_t0_s0_a0_e1_b0_session_df_eval.csv"].Data)
	for line := range strings.Lines(log) {
		frames = append(frames, strings.Split(line, ",")[frameColumn])
	}
	if !strings.HasPrefix(log, "total_reward,total_reward_ma,loss,fps,frame,wall_t,t,epi,opt_step,lr,explore_var,grad_norm\n-25,-25,") ||
		fmt.Sprint(frames) != "[frame 60 120 130]" {
		t.Errorf("the log is\n%s", log)
	}
	if err := must(NewRun(small("ppo-cartpole"), Options{})).Create(store); err == nil || !strings.Contains(err.Error(), "never overwrites") {
		t.Errorf("a second run in the folder gave %v", err)
	}
}

func TestAFailureAtAnyWriteLosesNothing(t *testing.T) {
	spec := small("a2c-cartpole", "agent.net.optim_spec.lr=0.05", "env.max_t=100")
	for _, plan := range []policy.Plan{
		{Mode: policy.LastBest}, {Mode: policy.LastAllBest}, {Mode: policy.All}, {Mode: policy.Last}, {Mode: policy.None},
		{Mode: policy.Gap, Gap: 2}, {Mode: policy.GapAndLast, Gap: 2}, {Mode: policy.GapOverwrite, Gap: 2},
	} {
		options := Options{Seed: 3, Snapshots: plan}
		want := trained(t, spec, options)
		for n, failed := 0, true; failed; n++ {
			store := create(spec, options)
			store.writes, store.failAt, store.applied = 0, 1+n/2, n%2 == 1
			outcomes, err := resume(t.Context(), store, nil)
			if failed = err != nil; failed != errors.Is(err, errInjected) || !failed && n < 4 {
				t.Fatalf("%v, write %d: %v", plan, store.failAt, err)
			}
			for _, name := range []string{outcomes[0].Best, outcomes[0].Last} {
				if name != "" {
					must(policy.Decode(must(fs.ReadFile(store, name))))
				}
			}
			store.failAt = 0
			must(resume(t.Context(), store, nil))
			sameResults(t, store, want)
		}
	}
}

func TestStoppingAtAnyStepChangesNothing(t *testing.T) {
	for _, name := range []string{"double dqn, per", "ppo", "space"} {
		store := create(variants()[name], Options{})
		for stops, err := 0, context.Canceled; err != nil; stops++ {
			ctx, cancel := context.WithCancel(t.Context())
			var reached int64
			outcomes, stopped := resume(ctx, store, func(p Progress) { reached = p.Frames; cancel() })
			cancel()
			if err = stopped; err != nil && !errors.Is(err, context.Canceled) || err == nil && stops < 3 {
				t.Fatalf("%s, stop %d: %v", name, stops, err)
			}
			if last := must(policy.Decode(store.MapFS[outcomes[0].Last].Data)); len(outcomes) == 1 && last.Frames != reached {
				t.Fatalf("%s: stopped at frame %d, and the last snapshot is of %d", name, reached, last.Frames)
			}
		}
		sameResults(t, store, trained(t, variants()[name], Options{}))
	}
}

func TestALongerRunIsAsIfNeverEnded(t *testing.T) {
	for _, first := range []int{120, 134} { // on a checkpoint, and between two
		options := Options{Snapshots: policy.Plan{Mode: policy.All}}
		store := trained(t, small("sac-pendulum", fmt.Sprint("env.max_frame=", first)), options)
		must(0, must(OpenRun(store)).SetFrames(store, 240))
		must(resume(t.Context(), store, nil))
		sameResults(t, store, trained(t, small("sac-pendulum"), options))
	}
}

func TestALongerSpaceSessionIsAsIfNeverEnded(t *testing.T) {
	space := func(frames int) *Spec {
		return small("dqn-cartpole", "meta.eval_frequency=40", "agent.net.optim_spec.lr=0.05",
			`env=[{"name":"CartPole-v0","num_envs":1},{"name":"CartPole-v1","num_envs":4}]`, fmt.Sprint("env.max_frame=", frames))
	}
	store := trained(t, space(80), Options{})
	must(0, must(OpenRun(store)).SetFrames(store, 160))
	must(resume(t.Context(), store, nil))
	sameResults(t, store, trained(t, space(160), Options{}))
}

func TestResumingMendsTheBestAndNeverShortensARun(t *testing.T) {
	store, want := trained(t, small("ppo-cartpole"), Options{}), trained(t, small("ppo-cartpole"), Options{})
	store.MapFS["model/ppo_cartpole_t0_s0/params_best.safetensors"].Data[900] ^= 1
	if err := must(OpenRun(store)).SetFrames(store, 100); err == nil || !strings.Contains(err.Error(), "already reached frame 240") {
		t.Errorf("a shorter run gave %v", err)
	}
	must(0, must(OpenRun(store)).SetFrames(store, 240))
	must(resume(t.Context(), store, nil))
	sameResults(t, store, want)
}

func TestASavedSpecTrainsTheSameRun(t *testing.T) {
	want := trained(t, small("ppo-cartpole"), Options{Seed: 7})
	saved := must(ParseSpec(want.MapFS["ppo_cartpole_t0_spec.json"].Data, ""))
	sameResults(t, trained(t, saved, Options{Seed: saved.Seed()}), want)

	saved = must(ParseSpec(create(hopping("apg-mimic"), Options{}).MapFS["apg_mimic_spec.json"].Data, ""))
	if _, err := saved.Check(); err == nil || !strings.Contains(err.Error(), "file cycle 3") {
		t.Errorf("without its motions, the spec gave %v", err)
	}
}

func TestDamagedStateIsNamed(t *testing.T) {
	store := trained(t, small("ppo-cartpole"), Options{})
	state := store.MapFS["model/ppo_cartpole_t0_s0.state"].Data
	state[len(state)-9] ^= 1
	if _, err := resume(t.Context(), store, nil); err == nil || !strings.Contains(err.Error(), "t0_s0.state: the file is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestALaterFolderOrStateSaysSo(t *testing.T) {
	for name, later := range map[string]func([]byte) []byte{
		manifestFile: func([]byte) []byte { return []byte(`{"name": ["of another type"], "version": 9}`) },
		"model/ppo_cartpole_t0_s0.state": func(state []byte) []byte {
			file := must(safetensors.Decode(state))
			file.Metadata["version"] = "9"
			return file.Encode()
		},
	} {
		store := trained(t, small("ppo-cartpole"), Options{})
		store.MapFS[name].Data = later(store.MapFS[name].Data)
		_, err := OpenRun(store)
		if err == nil {
			_, err = resume(t.Context(), store, nil)
		}
		if err == nil || !strings.Contains(err.Error(), "a later Rollscope wrote it (format 9") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestDivergenceKeepsTheLastFiniteSnapshot(t *testing.T) {
	store := create(small("dqn-cartpole", "agent.algorithm.training_start_step=130", `agent.net.optim_spec={"name":"SGD","lr":1e12}`,
		"agent.net.clip_grad_val=null", "agent.net.loss_spec.name=MSELoss"), Options{})
	outcomes, err := resume(t.Context(), store, nil)
	if _, ok := errors.AsType[*agent.Diverged](err); !ok || !strings.Contains(err.Error(), "lower learning rate") {
		t.Fatalf("got %v", err)
	}
	if last := must(policy.Decode(store.MapFS[outcomes[0].Last].Data)); last.Frames != 120 || outcomes[0].Best == "" {
		t.Errorf("kept frame %d and %+v", last.Frames, outcomes)
	}
	if log := string(store.MapFS["info/dqn_cartpole_t0_s0_session_df_eval.csv"].Data); strings.Count(log, "\nnan,") != 1 {
		t.Errorf("the log does not end in NaN:\n%s", log)
	}
}

func TestSearchRunsEachTrialWithItsOwnSeeds(t *testing.T) {
	spec := small("reinforce-cartpole", "search.agent.algorithm.gamma__grid_search=[0.5,0.9]", "meta.max_session=2")
	store := trained(t, spec, Options{Seed: 7, Search: true})
	alone := trained(t, small("reinforce-cartpole", "agent.algorithm.gamma=0.9"), Options{Seed: 7 + 100_000 + 1000})
	if got, want := store.results()["model/reinforce_cartpole_t1_s1/params.safetensors"],
		alone.results()["model/reinforce_cartpole_t0_s0/params.safetensors"]; len(got) == 0 || !slices.Equal(got, want) {
		t.Error("session 1 of trial 1 differs from the same spec and seed run alone")
	}
}

// testdata/version1 is the run below, stopped halfway.
func TestVersion1FolderResumes(t *testing.T) {
	store, folder := newMemory(), os.DirFS("testdata/version1")
	must(0, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			store.MapFS[name] = &fstest.MapFile{Data: must(fs.ReadFile(folder, name))}
		}
		return err
	}))
	const evalLog = "info/sac_pendulum_t0_s0_session_df_eval.csv"
	first, logged := int64(-1), string(store.MapFS[evalLog].Data)
	must(resume(t.Context(), store, func(p Progress) {
		if first < 0 {
			first = p.Frames
		}
	}))
	if first <= 120 {
		t.Errorf("it resumed before frame %d", first)
	}
	if now := string(store.MapFS[evalLog].Data); !strings.HasPrefix(now, logged) || strings.Count(now, "\n") != 5 {
		t.Errorf("the log\n%sbecame\n%s", logged, now)
	}
}
