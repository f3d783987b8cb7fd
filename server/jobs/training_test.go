package jobs

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

// trainedHere trains the sessions of a folder to their end, and returns its snapshots and the logs of its trials.
func trainedHere(t *testing.T, files map[string][]byte) map[string][]byte {
	folder := planned{envs.InMemory(files), map[string][]byte{}}
	run := must(train.OpenRun(folder))
	for _, id := range run.Sessions() {
		recorder := must(run.Open(folder, must(device.Open(device.Auto, 1)), id))
		must(0, errors.Join(recorder.Train(t.Context(), nil), recorder.Close()))
	}
	must(0, run.WriteTrialLogs(planned{envs.InMemory(folder.files), folder.files}, nil))
	for name := range folder.files {
		if path.Ext(name) != policy.Extension && path.Dir(name) != "log" {
			delete(folder.files, name)
		}
	}
	return folder.files
}

func checkSnapshots(t *testing.T, s *Store, id string, want map[string][]byte) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("there is no snapshot to compare")
	}
	for name, file := range want {
		if got, err := s.File(t.Context(), id, name); !bytes.Equal(got, file) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
}

func TestSessionsTakeTurnsAndAStoppedRunIsSaved(t *testing.T) {
	s := openIn(t, t.TempDir())
	work(t, s)
	_, long := runOf(5e7, "", "meta.eval_frequency=100000")
	huge := must(s.Submit(t.Context(), long))
	await(t, s, huge.ID, begun)

	_, short := runOf(3000, policy.All, "meta.max_session=2", "meta.eval_frequency=1000")
	small := must(s.Watch(t.Context(), must(s.Submit(t.Context(), short)).ID, nil))
	if small.Job.State != Done || len(small.Sessions) != 2 || small.Job.Done != small.Job.Total || small.Sessions[1].Best == "" {
		t.Errorf("the short run is %+v", small)
	}
	checkSnapshots(t, s, small.Job.ID, trainedHere(t, short.Folder))

	reached := await(t, s, huge.ID, begun).Job.Done
	await(t, s, huge.ID, func(v View) bool { return v.Job.Done > reached })
	must(0, s.Stop(t.Context(), huge.ID))
	if job := must(s.Watch(t.Context(), huge.ID, nil)).Job; job.State != Stopped || !job.Partial {
		t.Errorf("the long run is %+v", job)
	}
	files := map[string][]byte{}
	for _, f := range must(s.Files(t.Context(), huge.ID)) {
		files[f.Path] = must(s.File(t.Context(), huge.ID, f.Path))
	}
	folder := planned{envs.InMemory(files), map[string][]byte{}}
	resumed := must(must(train.OpenRun(folder)).Open(folder, must(device.Open(device.Auto, 1)), train.SessionID{}))
	defer resumed.Close()
	if resumed.History().Frames == 0 || len(must(fs.Glob(folder, "info/*.csv"))) == 0 {
		t.Error("its folder has no state, or no logs")
	}
}

func TestAWorkerThatLostItsLeaseWritesNoMore(t *testing.T) {
	s := openIn(t, t.TempDir())
	_, sub := runOf(1000, "")
	job := must(s.Submit(t.Context(), sub))
	lease := func() (*runFolder, *event) {
		f := &runFolder{store: s, ctx: t.Context(), job: job.ID, lease: job.ID + ".0.0"}
		return f, must(f.load(train.SessionID{}))
	}
	old, _ := lease()
	successor, _ := lease()
	must(0, successor.WriteFile("info/log", []byte("new")))
	if err := old.WriteFile("info/log", []byte("old")); !errors.Is(err, errSuperseded) || string(must(s.File(t.Context(), job.ID, "info/log"))) != "new" {
		t.Errorf("the old worker's write gave %v", err)
	}
	must(0, successor.renew(encode(event{Finished: true})))
	if _, over := lease(); over == nil || !over.Finished {
		t.Error("a finished session would be trained again")
	}
}

func TestARunThatFillsTheStoreFailsAndSaysSo(t *testing.T) {
	s := must(Open(t.Context(), Options{Dir: t.TempDir(), Limit: 100_000}))
	t.Cleanup(s.Close)
	work(t, s)
	_, sub := runOf(1e7, policy.All, "meta.eval_frequency=200")
	job := must(s.Watch(t.Context(), must(s.Submit(t.Context(), sub)).ID, nil)).Job
	if job.State != Failed || !job.Partial || !strings.Contains(job.Error, "--max-data") {
		t.Errorf("the job is %+v", job)
	}
	if _, err := s.Share(t.Context(), "", make([]byte, 90_000)); !errors.Is(err, errFull) {
		t.Errorf("a share past the limit gave %v", err)
	}
	must(0, s.Delete(t.Context(), job.ID))
	if _, err := s.Share(t.Context(), "", make([]byte, 90_000)); err != nil {
		t.Errorf("with the job deleted: %v", err)
	}
}
