package train

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
)

// WriteTrialLogs writes each trial's log anew from the folder, for a run whose sessions were trained apart.
func (r *Run) WriteTrialLogs(store policy.Store, failures map[SessionID]string) error {
	for t := range r.trials {
		if err := r.writeTrialLog(store, t, nil, failures); err != nil {
			return err
		}
	}
	return nil
}

// writeTrialLog tells in words what a trial sets and how each of its sessions went. A session's evaluations come from its log in
// fresh, or else in the folder. It holds no time, so it is the same whenever the run is repeated.
func (r *Run) writeTrialLog(store policy.Store, t int, fresh map[string][]byte, failures map[SessionID]string) error {
	r.logging.Lock()
	defer r.logging.Unlock()
	if r.failures == nil {
		r.failures = map[SessionID]string{}
	}
	maps.Copy(r.failures, failures)

	plan, settings := r.plans[t], r.TrialSettings()[t]
	text := fmt.Appendf(nil, "Trial %d of %s, whose spec is %s\n", t, r.Name(), specFile(r.trialName(t)))
	for _, path := range slices.Sorted(maps.Keys(settings)) {
		text = fmt.Appendf(text, "  %q is %q\n", path, settings[path])
	}
	for _, notice := range plan.notices() {
		text = fmt.Appendf(text, "Notice: %q\n", notice)
	}
	for k := range plan.Sessions {
		id := SessionID{t, k}
		text = fmt.Appendf(text, "\nSession %d, with seed %d, of %d frames\n", k, r.seed(id), r.Frames(id))
		for i := range plan.Bodies {
			name := logFile(r.sessionName(id)+plan.bodyName(i), "eval")
			table, ok := fresh[name]
			if !ok {
				table, _ = fs.ReadFile(store, name) // one that has not begun has none
			}
			text = appendEvaluations(text, plan.bodyName(i), table)
		}
		if failure := r.failures[id]; failure != "" {
			text = fmt.Appendf(text, "  failed: %q\n", failure)
		}
	}
	return store.WriteFile("log/"+r.trialName(t)+".log", text)
}

func appendEvaluations(text []byte, body string, table []byte) []byte {
	lines := strings.Split(string(bytes.TrimSpace(table)), "\n")
	names := strings.Split(lines[0], ",")
	for _, line := range lines[1:] {
		text = append(text, "  eval"+body...)
		for i, cell := range strings.Split(line, ",") {
			if i < len(names) && cell != "" && names[i] != "fps" && names[i] != "wall_t" {
				text = fmt.Appendf(text, "  %s: %s", names[i], cell)
			}
		}
		text = append(text, '\n')
	}
	return text
}
