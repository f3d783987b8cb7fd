package client

import (
	"context"
	"sync"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/server/api"
)

// Envs returns the host of the environments that the server offers. It asks only when one is not built in.
func (c *Client) Envs(ctx context.Context) envs.Host {
	return &envs.Remote{
		List: sync.OnceValues(func() ([]string, error) {
			answer, _, err := ask(ctx, c, api.Offered, api.Empty{}, nil)
			return answer.Envs, err
		}),
		Ask: func(q envs.Query) (envs.Description, error) {
			about, _, err := ask(ctx, c, api.Describe, q, nil)
			return about, err
		},
	}
}
