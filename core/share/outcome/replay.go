package outcome

import (
	"github.com/rollscope/rollscope/core/format/jsonnum"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

// A Replay names one episode of a policy.
type Replay struct {
	Policy   string           `json:"policy"`
	Settings rollout.Settings `json:"settings"`
	Episode  uint32           `json:"episode"`
	// Return is what the sender saw, for the reader's page to compare with its own.
	Return jsonnum.Float `json:"return"`
}

// Pack returns the payload. The policy's file is written afresh, so it has no metadata that another program added.
func (r Replay) Pack(file []byte) ([]byte, error) {
	policy, err := r.check(file)
	if err != nil {
		return nil, err
	}
	r.Policy, policy.Training = unrooted(r.Policy)[0], nil
	for i, name := range unrooted(policy.Definition().Motions()...) {
		policy.Task.Clips[i].Name = name
	}
	return write(r, policy.Encode())
}

// OpenReplay reads a payload, and checks its policy and settings as an evaluation would.
func OpenReplay(payload []byte) (r *Replay, policy *policy.Policy, file []byte, err error) {
	r = new(Replay)
	if file, err = read(payload, r); err == nil {
		policy, err = r.check(file)
	}
	return r, policy, file, err
}

// check fills in the settings, so that a later change of a default leaves the episode as it is.
func (r *Replay) check(file []byte) (*policy.Policy, error) {
	policy, err := policy.Decode(file)
	if err != nil {
		return nil, err
	}
	r.Settings.Episodes, r.Settings.PerEpisode, r.Settings.Record = 1, false, false
	r.Settings, err = r.Settings.Resolve(policy)
	return policy, err
}
