package protocol

import (
	"slices"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/train"
)

func init() {
	handlers["envs"] = plain(listEnvs)
	// These two let a peer offer every environment, and pay only for the one that is chosen.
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
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	summary, err := envs.Summarise(ask.ID, envs.Options{Shipped: train.Shipped})
	return reply{body: summary}, err
}

type envsResult struct {
	Envs []envs.Summary `json:"envs"`
}

func listEnvs(*request) (reply, error) {
	var result envsResult
	for _, id := range envs.IDs() {
		summary, err := envs.Summarise(id, envs.Options{Shipped: train.Shipped})
		if err == nil {
			result.Envs = append(result.Envs, summary)
		} else if _, builtIn := envs.BuiltIn(id); builtIn { // any other may need arguments, or its worker may just have left
			return reply{}, err
		}
	}
	return reply{body: result}, nil
}
