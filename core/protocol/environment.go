package protocol

import (
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

// These two let a peer offer every environment, and pay only for the one that is chosen.
func init() {
	handlers["env_ids"] = plain(listEnvIDs)
	handlers["env"] = plain(summariseEnv)
}

type envIDsResult struct {
	IDs []string `json:"ids"`
}

func listEnvIDs(*request) (reply, error) {
	return reply{body: envIDsResult{slices.Sorted(slices.Values(envs.IDs()))}}, nil
}

type envRequest struct {
	ID string `json:"id"`
}

func summariseEnv(r *request) (reply, error) {
	var ask envRequest
	if err := r.decode(&ask); err != nil {
		return reply{}, err
	}
	summary, err := envs.Summarise(ask.ID, envs.Options{Shipped: train.Shipped})
	return reply{body: summary}, err
}
