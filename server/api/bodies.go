package api

import (
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

// Empty is the body of a message that has only data, or nothing.
type Empty struct{}

// ByID names a job, a policy or a share.
type ByID struct {
	ID string `json:"id"`
}

// A Span is the part of a request's data that a field of its body stands for.
type Span struct {
	At   int `json:"at"`
	Size int `json:"size"`
}

// An OfferedResult lists the environments that the workers have, besides those that are built in.
type OfferedResult struct {
	Envs []string `json:"envs"`
}

// An EstimateRequest is an evaluation that is not submitted yet.
type EstimateRequest struct {
	Backend    string    `json:"backend"`
	Evaluation race.Spec `json:"evaluation"`
}

// An EstimateResult has the most episodes, and the likely time that they take on idle workers.
type EstimateResult struct {
	Episodes int64   `json:"episodes"`
	Seconds  float64 `json:"seconds"`
}

// A SubmitRequest has an evaluation or a training.
type SubmitRequest struct {
	jobs.Submission
	Training *Training `json:"training,omitempty"`
}

// A Training is the folder of a run that has not begun.
type Training struct {
	Files map[string]Span `json:"files"`
}

// A ListRequest asks for the jobs that are older than Before, or for the newest.
type ListRequest struct {
	Follow bool   `json:"follow,omitempty"`
	Limit  int    `json:"limit,omitempty"`
	Before string `json:"before,omitempty"`
}

// A ResultRequest names one policy of a job.
type ResultRequest struct {
	ID    string `json:"id"`
	Index int    `json:"index"`
}

// A FilesResult lists the folder of a training.
type FilesResult struct {
	Files []jobs.File `json:"files"`
}

// A FileRequest names one file of a training.
type FileRequest struct {
	ID   string `json:"id"`
	Path string `json:"path"`
}

// A ShareRequest has an envelope as its data.
type ShareRequest struct {
	Title string `json:"title"`
}

// A SharesResult lists the short links, newest first.
type SharesResult struct {
	Shares []jobs.Share `json:"shares"`
}
