package protocol

import "github.com/rollscope/rollscope/core/rollout"

func init() { handlers["resolve"] = plain(resolve) }

// A resolveRequest has a policy as its data.
type resolveRequest struct {
	Settings rollout.Settings `json:"settings"`
}

type resolveResult struct {
	Settings rollout.Settings `json:"settings"`
	Motions  []string         `json:"motions,omitempty"`
}

// resolve tells what an evaluation plays: its settings with the defaults filled in, and the motions that the policy follows.
func resolve(r *request) (reply, error) {
	var ask resolveRequest
	p, err := r.policy(&ask)
	if err != nil {
		return reply{}, err
	}
	settings, err := ask.Settings.Resolve(p)
	return reply{body: resolveResult{settings, p.Definition().Motions()}}, err
}
