package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/internal/device"
)

func TestAJobIsTheContestThatOneMachinePlays(t *testing.T) {
	s := openIn(t, t.TempDir())
	work(t, s)
	work(t, s)
	rapid.Check(t, func(t *rapid.T) {
		heeds := rapid.SliceOfN(rapid.Float32Range(0, 2), 1, 5).Draw(t, "policies")
		sub := evaluationOf(s, rollout.Settings{
			Episodes: rapid.Int64Range(1, 4000).Draw(t, "episodes"), EpisodeLength: 30, Seed: rapid.Uint32().Draw(t, "seed"),
			Stochastic: true, PerEpisode: rapid.Bool().Draw(t, "listed"),
		}, rapid.Bool().Draw(t, "race"), heeds...)
		if problem := differs(s, must(s.Submit(context.Background(), sub)).ID, playedHere(sub, heeds...)); problem != "" {
			t.Fatal(problem)
		}
	})
}

func TestAGPUsWorkerTakesASmallRoundsShardsSideBySide(t *testing.T) {
	s := openIn(t, t.TempDir())
	w := &Worker{ID: NewID(), Name: "here", Cores: 1, GPU: true}
	s.Register(w)
	workAs(t, s, nil)
	heeds := make([]float32, device.Streams)
	sub := evaluationOf(s, rollout.Settings{Episodes: 100, EpisodeLength: 1_000_000, Stochastic: true}, false, heeds...)
	sub.ID = NewID()
	offered := must(s.conn.SubscribeSync(queueSubject(autoQueue+narrow, sub.ID)))
	must(s.Submit(t.Context(), sub))
	for range device.Streams { // before any has been taken
		must(offered.NextMsgWithContext(t.Context()))
	}
	workAs(t, s, w)
	if problem := differs(s, sub.ID, playedHere(sub, heeds...)); problem != "" {
		t.Error(problem)
	}
}

// Every result comes twice, and leader and worker are replaced after every few.
func TestRepeatedShardsAndNewLeadersChangeNothing(t *testing.T) {
	s := openIn(t, t.TempDir())
	heeds := []float32{0, 0.5, 1, 1, 1.01}
	sub := evaluationOf(s, rollout.Settings{Episodes: 7000, EpisodeLength: 40, Stochastic: true, PerEpisode: true}, true, heeds...)
	sub.ID = NewID()
	results, seen := make(chan struct{}, 1000), map[string]bool{}
	must(s.conn.Subscribe(eventsSubject(sub.ID), func(m *nats.Msg) {
		if e := new(event); json.Unmarshal(m.Data, e) == nil && e.Kind == eventReturned && !seen[string(m.Data)] {
			seen[string(m.Data)] = true
			_ = s.conn.Publish(m.Subject, m.Data)
			results <- struct{}{}
		}
	}))
	must(s.Submit(t.Context(), sub))
	for range 4 {
		stop := work(t, s)
		for range 3 {
			<-results
		}
		stop()
	}
	work(t, s)
	if problem := differs(s, sub.ID, playedHere(sub, heeds...)); problem != "" {
		t.Error(problem)
	}
}

func TestAStoppedJobKeepsItsFirstEpisodes(t *testing.T) {
	s := openIn(t, t.TempDir())
	work(t, s)
	job := must(s.Submit(t.Context(), evaluationOf(s, rollout.Settings{Episodes: 60_000_000, Stochastic: true}, false, 0, 0.1)))
	live := await(t, s, job.ID, func(v View) bool { return v.Board != nil && v.Board.Rows[1].Episodes > 0 && v.Job.Rate > 0 })
	if row := live.Board.Rows[0]; live.Job.State != Running || live.Job.SecondsLeft <= 0 || !strings.HasPrefix(live.Job.Where[0], "here: ") ||
		!(row.Low < row.Score && row.Score < row.High) {
		t.Errorf("while it runs: %+v and %+v", live.Job, row)
	}
	if err := s.Delete(t.Context(), job.ID); err == nil {
		t.Error("a running job was deleted")
	}
	must(0, s.Stop(t.Context(), job.ID))
	view, got := must(s.Watch(t.Context(), job.ID, nil)), must(s.Result(t.Context(), job.ID, 0))
	want := must(device.Evaluate(t.Context(), device.Auto, leaning(0), rollout.Settings{Episodes: got.Episodes, Stochastic: true}, nil))
	if want.Partial = true; view.Job.State != Stopped || !view.Job.Partial || view.Board.Verdict != nil || !sameResult(got, want) {
		t.Errorf("%+v has %+v, want %+v", view.Job, got, want)
	}
}

func TestJobsWaitInOrderAndSmallOnesPassHugeOnes(t *testing.T) {
	s := openIn(t, t.TempDir())
	workAs(t, s, nil)
	var huge []Job
	for place := 1; place <= 3; place++ {
		if huge = append(huge, must(s.Submit(t.Context(), evaluationOf(s, endless, false, 0)))); huge[place-1].Place != place {
			t.Errorf("job %d is %+v", place, huge[place-1])
		}
	}
	must(0, s.Stop(t.Context(), huge[0].ID))
	if view := must(s.Watch(t.Context(), huge[0].ID, nil)); view.Job.State != Stopped || view.Job.Partial {
		t.Errorf("stopped while queued, it is %+v", view.Job)
	}
	if listed := must(s.List(t.Context(), huge[2].ID, 1)); listed.Count != 3 || listed.Jobs[0].ID != huge[1].ID || listed.Jobs[0].Place != 1 {
		t.Errorf("the list is %+v", listed)
	}
	work(t, s)
	for _, job := range huge[1:] {
		await(t, s, job.ID, begun)
	}
	for episodes, queue := range map[int64]string{100: quickQueue, 1_500_000: autoQueue} {
		job := must(s.Submit(t.Context(), evaluationOf(s, rollout.Settings{Episodes: episodes}, false, -9)))
		if r := must(s.record(t.Context(), job.ID)); r.Queue != queue || must(s.Watch(t.Context(), job.ID, nil)).Job.State != Done {
			t.Errorf("%d episodes: %+v", episodes, r)
		}
	}
}

func TestASubmissionThatIsSentAgainIsOneJob(t *testing.T) {
	s := openIn(t, t.TempDir())
	sub := evaluationOf(s, rollout.Settings{Episodes: 10}, false, 1)
	sub.ID = NewID()
	first, second := must(s.Submit(t.Context(), sub)), must(s.Submit(t.Context(), sub))
	if queued := must(s.subjects(t.Context(), queueStream, ">")); !first.Created.Equal(second.Created) || queued[queueSubject(jobQueue, sub.ID)] != 1 {
		t.Errorf("%+v and %+v are queued as %v", first, second, queued)
	}
}

func TestWhatCannotBeDoneIsRefusedAndLeavesNothing(t *testing.T) {
	s := openIn(t, t.TempDir())
	work(t, s)
	with := func(settings rollout.Settings, change func(*Submission)) Submission {
		sub := evaluationOf(s, settings, false, 1, 2)
		change(&sub)
		return sub
	}
	plain, asIs := rollout.Settings{}, func(*Submission) {}
	_, training := runOf(1000, "")
	training.Folder["../outside"] = nil
	for want, sub := range map[string]Submission{
		"10¹¹ steps":          with(rollout.Settings{Episodes: 70_000_000}, asIs),
		"50000000 numbers":    with(rollout.Settings{Episodes: 25_000_001, PerEpisode: true}, asIs),
		"one policy only":     with(rollout.Settings{Record: true}, asIs),
		"p0: ":                with(rollout.Settings{Env: "Pendulum-v1"}, asIs),
		"p1: there is no pol": with(plain, func(s *Submission) { s.Evaluation.Policies[1].Policy = "../secret" }),
		"1 to 5000 policies":  with(plain, func(s *Submission) { s.Evaluation.Policies = make([]race.Candidate, MaxPolicies+1) }),
		`back end "cuda"`:     with(plain, func(s *Submission) { s.Backend = "cuda" }),
		"small letters":       with(plain, func(s *Submission) { s.ID = "wild.card.*" }),
		"300 bytes":           with(plain, func(s *Submission) { s.Title = strings.Repeat("x", 301) }),
		"either":              {},
		"not a file of a run": training,
	} {
		if _, err := s.Submit(t.Context(), sub); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if left := must(s.files.list(t.Context(), "")); len(left) > 0 || must(s.List(t.Context(), "", 1)).Count > 0 {
		t.Errorf("%d objects are left", len(left))
	}
	if _, err := s.Watch(t.Context(), NewID(), nil); !errors.Is(err, ErrNotFound) {
		t.Errorf("watching no job gave %v", err)
	}
}

func TestAPolicyThatAWorkerCannotPlayLeavesTheOthers(t *testing.T) {
	s := openIn(t, t.TempDir())
	some, all := must(s.Submit(t.Context(), evaluationOf(s, rollout.Settings{}, false, 0, 1, 2))), must(s.Submit(t.Context(), evaluationOf(s, rollout.Settings{}, false, 0)))
	for _, job := range []Job{some, all} {
		must(0, s.files.put(t.Context(), policyObject(job.ID, 0), []byte("damaged")))
	}
	work(t, s)
	view := must(s.Watch(t.Context(), some.ID, nil))
	if last := view.Board.Rows[2]; view.Job.State != Done || view.Board.Verdict == nil || last.State != race.Failed || last.Index != 0 || last.Error == "" {
		t.Errorf("%+v has %+v", view.Job, view.Board)
	}
	if job := must(s.Watch(t.Context(), all.ID, nil)).Job; job.State != Failed || !strings.HasPrefix(job.Error, "p0: ") {
		t.Errorf("with no policy left: %+v", job)
	}
}

func TestAnEstimateBoundsTheEpisodes(t *testing.T) {
	s := openIn(t, t.TempDir())
	work(t, s)
	for _, race := range []bool{false, true} {
		sub := evaluationOf(s, rollout.Settings{Episodes: 2000, EpisodeLength: 20}, race, make([]float32, 8)...) // equals, so none is ruled out
		episodes, seconds, err := s.Estimate(t.Context(), "", *sub.Evaluation)
		if job := must(s.Watch(t.Context(), must(s.Submit(t.Context(), sub)).ID, nil)).Job; err != nil || episodes != job.Done || !(seconds > 0) {
			t.Errorf("%d episodes in %v s, %v, for %+v", episodes, seconds, err, job)
		}
	}
}
