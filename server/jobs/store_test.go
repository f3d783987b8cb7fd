package jobs

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

var sample = flag.String("sample", "", "write a sample of the server's data to this zip")

func TestAFolderHasOneServer(t *testing.T) {
	dir := t.TempDir()
	first := must(Open(t.Context(), Options{Dir: dir, Limit: 1e9}))
	if _, err := Open(t.Context(), Options{Dir: dir, Limit: 1e9}); err == nil || !strings.Contains(err.Error(), "another server") {
		t.Errorf("a second server got %v", err)
	}
	first.Close()
	openIn(t, dir)
}

func TestOtherVersionsAreRefused(t *testing.T) {
	dir := t.TempDir()
	s := must(Open(t.Context(), Options{Dir: dir, Limit: 1e9}))
	r := must(s.record(t.Context(), must(s.Submit(t.Context(), evaluationOf(s, rollout.Settings{}, false, 1))).ID))
	r.Numerics++
	must(0, s.save(t.Context(), &r))
	must(s.settings.Put(t.Context(), "settings", encode(settings{formatVersion, ir.TrainingVersion + 1, 1e9})))
	if err := s.Work(t.Context(), nil); !errors.Is(err, ErrVersion) {
		t.Errorf("a worker that the server has left behind ended with %v", err)
	}
	s.Close()
	if _, err := Open(t.Context(), Options{Dir: dir}); !errors.Is(err, ErrVersion) {
		t.Errorf("a worker of another arithmetic got %v", err)
	}

	s = must(Open(t.Context(), Options{Dir: dir, Limit: 1e9}))
	stop := work(t, s)
	if job := must(s.Watch(t.Context(), r.ID, nil)).Job; job.State != Failed || !strings.Contains(job.Error, "arithmetic") {
		t.Errorf("a job of another arithmetic is %+v", job)
	}
	stop()
	must(s.settings.Put(t.Context(), "settings", encode(settings{formatVersion + 1, ir.TrainingVersion, 1e9})))
	s.Close()
	if _, err := Open(t.Context(), Options{Dir: dir, Limit: 1e9}); !errors.Is(err, ErrVersion) || !strings.Contains(err.Error(), "later Rollscope") {
		t.Errorf("a later format gave %v", err)
	}
}

func TestDeletingAndSweepingLeaveNothing(t *testing.T) {
	s, ctx := openIn(t, t.TempDir()), t.Context()
	_, training := runOf(1000, "")
	ids := []string{
		must(s.Submit(ctx, training)).ID,
		must(s.Submit(ctx, evaluationOf(s, rollout.Settings{Episodes: 400_000, EpisodeLength: 2, PerEpisode: true}, false, 0, 1))).ID,
	}
	// What a crash can leave: a job that is not queued, the object of none, part of an object, and a late event.
	must(0, purge(ctx, s.queues, queueSubject(jobQueue, ids[0])))
	must(0, s.files.put(ctx, policyObject(NewID(), 0), []byte("x")))
	must(s.publish(ctx, s.runs.chunks("cut"), "x"))
	must(s.publish(ctx, eventsSubject(NewID()), event{Kind: eventStop}))
	share := must(s.Share(ctx, "kept", []byte("data")))
	must(0, s.sweep(ctx, 0))

	stop := work(t, s)
	for _, id := range ids {
		if job := must(s.Watch(ctx, id, nil)).Job; job.State != Done {
			t.Errorf("the job is %+v", job)
		}
		must(0, s.Delete(ctx, id))
	}
	stop()
	must(0, s.sweep(ctx, 0))
	for _, name := range []string{eventsStream, "OBJ_" + s.files.name, "OBJ_" + s.runs.name} {
		if left := must(s.subjects(ctx, name, ">")); len(left) > 0 {
			t.Errorf("%s still has %v", name, left)
		}
	}
	if _, err := s.Report(ctx, ids[0]); !errors.Is(err, ErrNotFound) || string(must(s.Shared(ctx, share))) != "data" {
		t.Errorf("a deleted job gave %v", err)
	}
}

// The sample has an evaluation and a training that are done, a share, and an evaluation that is under way.
func TestTheDataOfVersion1Opens(t *testing.T) {
	const done, trained, unfinished = "sampledone", "sampletrained", "sampleunfinished"
	listed := rollout.Settings{Episodes: 30, Stochastic: true, PerEpisode: true}
	long := rollout.Settings{Episodes: 1_500_000, EpisodeLength: 20, Stochastic: true}
	_, training := runOf(1000, "")
	if *sample != "" {
		dir := t.TempDir()
		s := must(Open(t.Context(), Options{Dir: dir, Limit: 1e9}))
		stop := work(t, s)
		for id, sub := range map[string]Submission{done: evaluationOf(s, listed, true, 0, 1), trained: training} {
			sub.ID = id
			must(s.Watch(t.Context(), must(s.Submit(t.Context(), sub)).ID, nil))
		}
		must(s.Share(t.Context(), "A title", []byte("shared bytes")))
		sub := evaluationOf(s, long, false, 1)
		sub.ID = unfinished
		await(t, s, must(s.Submit(t.Context(), sub)).ID, begun)
		stop()
		s.Close()
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		must(0, errors.Join(w.AddFS(os.DirFS(dir)), w.Close(), os.WriteFile(*sample, file.Bytes(), 0o666)))
	}

	dir, packed := t.TempDir(), must(zip.OpenReader("testdata/version1.zip"))
	defer packed.Close()
	must(0, os.CopyFS(dir, packed))
	s := openIn(t, dir)
	if r := must(s.record(t.Context(), unfinished)); r.Over() || r.Done == 0 {
		t.Errorf("the job under way is %+v", r)
	}
	work(t, s)
	for id, problem := range map[string]string{
		done:       differs(s, done, playedHere(evaluationOf(s, listed, true), 0, 1)),
		unfinished: differs(s, unfinished, playedHere(evaluationOf(s, long, false), 1)),
	} {
		if problem != "" {
			t.Errorf("%s: %s", id, problem)
		}
	}
	// Training has other bits than it had then, so the snapshots are known by the hash of their bytes in the sample.
	for _, name := range []string{"params", "params_best"} {
		file := must(s.File(t.Context(), trained, "model/reinforce_cartpole_t0_s0/"+name+policy.Extension))
		if got := fmt.Sprintf("%.8x", sha256.Sum256(file)); got != "14319e88e584f96c" || must(policy.Decode(file)).Env != "CartPole-v1" {
			t.Errorf("%s has the hash %s", name, got)
		}
	}
	if shares := must(s.Shares(t.Context())); len(shares) != 1 || shares[0].Title != "A title" || string(must(s.Shared(t.Context(), shares[0].ID))) != "shared bytes" {
		t.Errorf("the shares are %+v", shares)
	}
}
