package jobs

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rollscope/rollscope/core/policy"
)

// A limit on the size of files makes writes fail as a full disk does. It binds the whole process, so the test has its own.
func TestATrainingGoesOnWhenAFullDiskHasRoomAgain(t *testing.T) {
	const ownProcess = "ROLLSCOPE_TEST_OWN_PROCESS"
	if os.Getenv(ownProcess) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=5m")
		child.Env = append(os.Environ(), ownProcess+"=1")
		if said, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		return
	}
	s := openIn(t, t.TempDir())
	_, sub := runOf(20_000, policy.All, "meta.eval_frequency=1000")
	job := must(s.Submit(t.Context(), sub))
	var roomy syscall.Rlimit
	must(0, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 20_000, Max: roomy.Max}))
	work(t, s)

	stalled := await(t, s, job.ID, func(v View) bool { return v.Job.Stalled != "" }).Job.Stalled
	_, refusal := s.Share(t.Context(), "", []byte("x"))
	if !strings.Contains(stalled, "file too large") || s.Health() == nil || refusal == nil || refusal.Error() != stalled {
		t.Errorf("the job is stalled by %q, the health is %v, and a share gave %v", stalled, s.Health(), refusal)
	}
	time.Sleep(2 * beat)
	must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
	if job := must(s.Watch(t.Context(), job.ID, nil)).Job; job.State != Done || s.Health() != nil {
		t.Fatalf("the job is %+v, and the health is %v", job, s.Health())
	}
	checkSnapshots(t, s, job.ID, trainedHere(t, sub.Folder))
}
