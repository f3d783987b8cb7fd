// Package api lists the requests that the server adds to the protocol, with the types of their bodies, for both ends to share.
// docs/reference/protocol.md describes the messages, which are kept from one release to the next. These names are not.
package api

import (
	"encoding/json"

	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/jobs"
)

// A Method is a type of request, with the bodies that go each way.
type Method[Request, Result any] string

// The requests about policies.
const (
	Upload      Method[UploadRequest, race.Candidate]         = "upload"
	Checkpoints Method[CheckpointsRequest, CheckpointsResult] = "checkpoints"
	Take        Method[TakeRequest, race.Candidate]           = "take"
	Policy      Method[ByID, Empty]                           = "policy"
)

// The requests about the environments that are not built in.
const (
	Offered  Method[Empty, OfferedResult]         = "offered"
	Describe Method[envs.Query, envs.Description] = "describe"
)

// The requests about jobs.
const (
	Estimate Method[EstimateRequest, EstimateResult] = "estimate"
	Submit   Method[SubmitRequest, jobs.View]        = "submit"
	List     Method[ListRequest, jobs.Listing]       = "jobs"
	Watch    Method[ByID, jobs.View]                 = "watch"
	Stop     Method[ByID, Empty]                     = "stop"
	Delete   Method[ByID, Empty]                     = "delete"
	Report   Method[ByID, jobs.Report]               = "report"
	Result   Method[ResultRequest, json.RawMessage]  = "result" // package protocol writes and reads its answer
	Table    Method[ByID, Empty]                     = "table"
	Files    Method[ByID, FilesResult]               = "files"
	File     Method[FileRequest, Empty]              = "file"
)

// The requests about short links.
const (
	Share   Method[ShareRequest, ByID]  = "share"
	Shares  Method[Empty, SharesResult] = "shares"
	Unshare Method[ByID, Empty]         = "unshare"
)
