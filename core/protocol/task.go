package protocol

import (
	"fmt"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/policy"
)

// withTask is part of each request whose data may go on, from TaskAt, with a task as the motions request gives it.
type withTask struct {
	TaskAt int `json:"task_at,omitempty"`
}

// cut splits a request's data. The assets are empty if there are none.
func (w withTask) cut(data []byte) (rest []byte, assets policy.Assets, err error) {
	if w.TaskAt == 0 {
		return data, assets, nil
	}
	if w.TaskAt < 0 || w.TaskAt > len(data) {
		return nil, assets, fmt.Errorf("task_at is %d, outside the %d bytes of data", w.TaskAt, len(data))
	}
	if assets, err = policy.DecodeAssets(data[w.TaskAt:]); err != nil {
		return nil, assets, fmt.Errorf("the motions cannot be read: %w", err)
	}
	return data[:w.TaskAt], assets, nil
}

// policy reads the data as a policy, which has the request's assets in place of its own.
func (w withTask) policy(data []byte) (*policy.Policy, error) {
	file, assets, err := w.cut(data)
	if err != nil {
		return nil, err
	}
	return decodeWith(file, assets)
}

func decodeWith(file []byte, assets policy.Assets) (*policy.Policy, error) {
	p, err := policy.Decode(file)
	if err != nil || assets.Empty() {
		return p, err
	}
	p.EnvFiles, p.Task = assets.Files, assets.Task
	_, err = envs.Of(p)
	return p, err
}
