package train

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/envs/envstest"
	"github.com/rollscope/rollscope/core/policy"
)

func onCountdown(args map[string]any, assignments ...string) *Spec {
	s := preset("ppo-pendulum", append([]string{"env.max_frame=1500", "env.num_envs=5", "agent.algorithm.time_horizon=50",
		"meta.eval_frequency=500", "meta.rigorous_eval=20", "agent.net.hid_layers=[4]", "env.normalize_obs=true"}, assignments...)...)
	must(0, s.SetEnv(envstest.Countdown, args))
	return s
}

func TestARunCarriesItsEnvironmentsArgumentsAndFiles(t *testing.T) {
	folder := fstest.MapFS{"models/pay.txt": {Data: []byte("3")}, "models/other.txt": {}}
	loaded := func() *Spec {
		s := onCountdown(map[string]any{"pay_file": "models/pay.txt", "longest": 9.0, "blow_up": 0.25})
		must(0, s.LoadFiles(envs.Within(folder, ".")))
		return s
	}
	store := create(loaded(), Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := resume(ctx, store, func(p Progress) {
		if p.Frames >= 500 {
			cancel()
		}
	}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	got := must(resume(t.Context(), store, nil))[0]
	whole := trained(t, loaded(), Options{})
	sameResults(t, store, whole)

	want := policy.Definition{
		ID: envstest.Countdown, Args: map[string]any{"pay_file": "pay.txt", "longest": 9.0, "blow_up": 0.25},
		Assets: policy.Assets{Files: map[string][]byte{"pay.txt": []byte("3")}},
	}
	if d := must(policy.Decode(store.MapFS[got.Best].Data)).Definition(); !reflect.DeepEqual(d, want) {
		t.Errorf("the policy is for %+v, want %+v", d, want)
	}
	// An episode has 4.5 steps on average, so there are about 330 and a quarter of them blow up.
	if again := must(resume(t.Context(), whole, nil))[0]; got.BlewUp < 55 || got.BlewUp > 110 || again.BlewUp != got.BlewUp {
		t.Errorf("%d episodes blew up, and %d without a stop", got.BlewUp, again.BlewUp)
	}
}

func TestALearnerTrainsAsASessionDoes(t *testing.T) {
	for _, s := range []*Spec{onCountdown(nil), hopping("apg-mimic")} {
		l := must(NewLearner(fastest(), s, 3, true))
		session := must(NewSession(fastest(), s, 3))
		for _, frames := range []int64{0, l.Total} {
			for l.Status().Frames < frames {
				must(0, l.Step())
			}
			got, want := must(l.Policy()), must(session.Policy(0))
			if !reflect.DeepEqual(got.Layers, want.Layers) || got.Frames != want.Frames {
				t.Errorf("%s: the weights differ at frame %d", s.Name(), frames)
			}
			finish(session)
		}
		must(0, errors.Join(l.Close(), session.Close()))
	}
}

func TestKeywordsOfTheEnvBlock(t *testing.T) {
	plain := outcome(finish(must(NewSession(fastest(), onCountdown(nil, "env.longest=7"), 0))))
	quoted := onCountdown(nil, `env.longest="7"`, `env.max_frame="1.5e3"`, `agent.net.optim_spec.lr=" 2e-3"`, "env.range=[0,Infinity]")
	if !bytes.Equal(outcome(finish(must(NewSession(fastest(), quoted, 0)))), plain) {
		t.Error("quoted numbers train another run")
	}
	for want, s := range map[string]*Spec{
		`env.longest must be a whole number, not "long"`:          onCountdown(nil, "env.longest=long"),
		"env.g is not supported (it is 9.8): Countdown-v0 takes ": onCountdown(nil, "env.g=9.8"),
		"open pay.txt: " + fs.ErrNotExist.Error():                 onCountdown(map[string]any{"pay_file": "pay.txt"}),
	} {
		if _, err := s.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := onCountdown(nil).SetEnv("", map[string]any{"num_envs": false}); err == nil || !strings.Contains(err.Error(), "num_envs is not supported") {
		t.Errorf("a key of the spec passed as the environment's: %v", err)
	}
}
