package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/snapshot"
)

// maxKept is how many bytes of policies stay in memory. The others are read again for each round.
const maxKept = 256 << 20

// candidate is a policy that could be read.
type candidate struct {
	path, hash, env string
	task            string // the same for policies that can be compared
	iteration       int
	frames          int64
	greedy          bool
	notices         []string
	policy          *snapshot.Policy // nil if there was no room
	result          *evalResult      // of the most episodes so far
}

// enter reads a policy, and refuses now what would fail in its last round.
func (t *contest) enter(path string) error {
	read, hash, err := readPolicy(path, t.Env)
	if err != nil {
		return err
	}
	p := read.Policy
	if err = t.retarget(t.console, p); err == nil && t.Server == "" { // a server may know other environments
		_, err = t.settings().Resolve(p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	id := cmp.Or(t.Env, p.Env)
	who := &candidate{path: path, hash: hash, env: id, task: id, iteration: p.Iteration, frames: p.Frames, greedy: read.Greedy}
	if p.Task != nil {
		who.task = fmt.Sprint(sha256.Sum256(p.Task.Encode()))
	}
	if t.kept += len(p.Encode()); t.kept <= maxKept {
		who.policy = p
	}
	t.tell(who, read.Notices...)
	if p.Task != nil && t.Episodes < int64(len(p.Task.Clips)) {
		t.tell(who, fmt.Sprintf("only %d of the %d motions are played, since each takes an episode: raise --episodes", t.Episodes, len(p.Task.Clips)))
	}
	if who.greedy && t.Stochastic {
		t.tell(who, "its file gives no distribution of actions that can be sampled, so it was played greedily")
	}
	t.candidates = append(t.candidates, who)
	return nil
}

func (t *contest) policyOf(who *candidate) (*snapshot.Policy, error) {
	if who.policy != nil {
		return who.policy, nil
	}
	read, hash, err := readPolicy(who.path, t.Env)
	if err != nil {
		return nil, err
	}
	if hash != who.hash {
		return nil, fmt.Errorf("%s changed during the evaluation", who.path)
	}
	return read.Policy, t.retarget(t.console, read.Policy)
}

// timesTold is for how many policies one notice is printed.
const timesTold = 3

func (t *contest) tell(who *candidate, notices ...string) {
	for _, notice := range notices {
		if slices.Contains(who.notices, notice) {
			continue
		}
		who.notices = append(who.notices, notice)
		if t.told[notice]++; t.told[notice] <= timesTold {
			t.warn("%s: %s", who.path, notice)
		}
	}
}

func (t *contest) countNotices() {
	for _, notice := range slices.Sorted(maps.Keys(t.told)) {
		if more := t.told[notice] - timesTold; more > 0 {
			t.warn("%d more: %s", more, notice)
		}
	}
}
