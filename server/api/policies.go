package api

import "github.com/rollscope/rollscope/core/policy/exchange"

// An UploadRequest has a policy's file as its data, and then the files that were beside it.
type UploadRequest struct {
	Name string `json:"name"`
	exchange.Options
	Beside map[string]Span `json:"beside,omitempty"`
}

// A CheckpointsRequest names a training job, or nothing for the served folders.
type CheckpointsRequest struct {
	Job string `json:"job,omitempty"`
}

// A CheckpointsResult lists policies, and the environments that one can be given.
type CheckpointsResult struct {
	Checkpoints []Checkpoint `json:"checkpoints"`
	Envs        []string     `json:"envs,omitempty"`
}

// A Checkpoint is a policy file that the server has: under a served folder, or in a training job.
type Checkpoint struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// A TakeRequest makes a candidate of a checkpoint.
type TakeRequest struct {
	ID string `json:"id"`
	exchange.Options
}
