package protocol

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/character"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

func walking(t *testing.T, files fstest.MapFS) (*peer, ir.Backend, *policy.Policy) {
	backend, err := device.Open(device.Auto, 1)
	if err != nil {
		t.Fatal(err)
	}
	policy, err := train.Shipped("walk")
	if err != nil {
		t.Fatal(err)
	}
	return connect(t, Host{Backend: backend, Source: func(string) (fs.FS, error) { return files, nil }}), backend, policy
}

// However the peer goes back and forth, and whatever shoves it has taken back, it sees the episode that is played straight.
func TestASimulationThatGoesBackGivesTheSameFrames(t *testing.T) {
	p, backend, policy := walking(t, nil)
	const steps = 30
	straight, err := rollout.NewSimulation(backend, policy, rollout.Settings{EpisodeLength: steps}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer straight.Close()
	p.send(1, "simulate", `{"seconds":1}`, policy.Encode())
	var report simulated
	if err := (<-p.replies).Outcome(&report); err != nil || report.Setting.Steps != steps {
		t.Fatalf("%+v, %v", report, err)
	}

	var shoves []shove
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, steps-1).Draw(t, "from")
		frames := rapid.IntRange(1, steps-from).Draw(t, "frames")
		shoves = slices.DeleteFunc(shoves, func(s shove) bool { return s.Frame >= from })
		if rapid.Bool().Draw(t, "shoved") {
			shoves = append(shoves, shove{from, rapid.IntRange(0, 12).Draw(t, "body"), [3]float32{3, -5, 1}})
		}
		body, _ := json.Marshal(simulateStep{from, frames, shoves})
		p.send(1, typeStep, string(body), nil)
		m := <-p.replies
		if err := m.Outcome(&report); err != nil {
			t.Fatal(err)
		}

		var poses []float32
		_ = straight.Reset()
		for frame := range from + frames {
			for _, s := range shoves {
				if s.Frame == frame {
					_ = straight.Shove(s.Body, s.Impulse)
				}
			}
			if now, _ := straight.Step(); frame >= from {
				poses = append(poses, now.State[:7*13]...)
			}
		}
		var want attachments
		if attach(&want, poses); report.First != from+1 || !slices.Equal(part(m.Data, report.Poses), want) {
			t.Fatalf("the frames from %d on differ", report.First)
		}
	})
}

func TestAWrongSimulationIsRefused(t *testing.T) {
	p, _, policy := walking(t, nil)
	for _, c := range [][3]string{
		{`{"episode":1}`, "", "no clip 1"},
		{`{"task_at":-1}`, "", "task_at is -1"},
		{`{"task_at":9}`, "", "the motions cannot be read"},
		{`{"seconds":1}`, `{"from":29,"frames":2}`, "30 steps"},
		{`{}`, `{"frames":1,"shoves":[{"body":13}]}`, "no body 13"},
		{`{}`, `{"frames":1,"shoves":[{"impulse":[0,-1e9,0]}]}`, "limit of a shove"},
	} {
		p.send(1, "simulate", c[0], policy.Encode())
		if c[1] != "" {
			p.send(1, typeStep, c[1], nil)
		}
		p.wantError(1, c[2])
	}
}

func TestReadMotionsBecomeAPolicysReferences(t *testing.T) {
	files := fstest.MapFS{"b/empty.bvh": {}, "c/huge.json": {Data: make([]byte, character.MaxBytes+1)}}
	p, _, policy := walking(t, files)
	start := *policy.Task.Clips[0]
	start.Frames = start.Frames[:9]
	files["a/start.npy"] = &fstest.MapFile{Data: start.NPY()}

	var read motionsResult
	data := p.ask("motions", `{"motions":["a/start.npy"]}`, nil, &read)
	if len(read.Clips) != 1 || read.Clips[0].Name != "start" || read.Clips[0].Poses.Size != 9*7*13*4 {
		t.Fatalf("%+v", read.Clips)
	}
	file := policy.Encode()
	p.send(2, "simulate", fmt.Sprintf(`{"task_at":%d}`, len(file)), slices.Concat(file, part(data, read.Task)))
	var report simulated
	if err := (<-p.replies).Outcome(&report); err != nil || report.Setting.Steps != 7 || report.Setting.Policy.Motions[0] != "start" {
		t.Fatalf("%+v, %v", report.Setting, err)
	}

	p.send(3, "motions", `{"motions":["b/empty.bvh","a/start.npy","gone.txt"]}`, nil)
	p.wantError(3, "empty.bvh: it is empty\ngone.txt: ")
	p.send(3, "motions", `{"character":"c/huge.json"}`, nil)
	p.wantError(3, "huge.json: it is larger than the limit of 1 MiB")
}

func TestASimulationCanBeAnEpisodeOfAnEvaluation(t *testing.T) {
	p, backend, policy := walking(t, nil)
	const settings = `{"episode_length":12,"action_repeat":2,"seed":5,"stochastic":true}`
	want, err := rollout.Replay(t.Context(), backend, policy, rollout.Settings{EpisodeLength: 12, ActionRepeat: 2, Seed: 5, Stochastic: true}, 7)
	if err != nil {
		t.Fatal(err)
	}
	p.send(1, "simulate", `{"episode":7,"settings":`+settings+`}`, policy.Encode())
	var report simulated
	if err := (<-p.replies).Outcome(&report); err != nil || report.Setting.Steps != 6 {
		t.Fatalf("%+v, %v", report, err)
	}
	p.send(1, typeStep, `{"from":5,"frames":1}`, nil)
	m := <-p.replies
	if err := m.Outcome(&report); err != nil || !slices.Equal(numbers[float32](t, m.Data, report.Poses), pose(want.State[6])) {
		t.Errorf("the last pose is not the replay's: %v", err)
	}
}
