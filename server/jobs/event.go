package jobs

import (
	"time"

	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/train"
	"github.com/rollscope/rollscope/internal/device"
)

// A shard is a range of one policy's episodes, or a turn of one training session. Doing it twice is harmless.
type shard struct {
	Job      string `json:"job"`
	Numerics int    `json:"numerics"`
	Backend  string `json:"backend"`
	// Epoch is the sequence number of its leader's first event, and Serial counts that leader's shards.
	Epoch  uint64 `json:"epoch"`
	Serial int    `json:"serial"`

	Round    int              `json:"round,omitempty"`
	Index    int              `json:"index,omitempty"` // of the policy
	Settings rollout.Settings `json:"settings,omitzero"`
	First    int64            `json:"first,omitempty"`
	Count    int64            `json:"count,omitempty"`
	Whole    device.Job       `json:"whole,omitzero"`

	Session  *train.SessionID `json:"session,omitempty"`
	Sessions int              `json:"sessions,omitempty"` // of the whole run
}

// The kinds of event.
const (
	eventLead     = "lead" // a leader takes over, and earlier shards count no more
	eventStop     = "stop"
	eventProgress = "progress" // of a shard
	eventReturned = "returned" // a shard is over, though its range or its session may not be
)

type event struct {
	Kind  string `json:"kind"`
	Shard shard  `json:"shard,omitzero"`
	Host  string `json:"host,omitempty"`
	Error string `json:"error,omitempty"`

	Backend string `json:"backend,omitempty"`
	Device  string `json:"device,omitempty"`

	// The tally is of the start of the range. One that is too large for a message is an object.
	Tally   []byte        `json:"tally,omitempty"`
	Object  string        `json:"object,omitempty"`
	Time    time.Duration `json:"time,omitempty"`
	Notices []string      `json:"notices,omitempty"`
	// Batch episodes keep the worker busy, and Turn episodes would last for its turn.
	Batch int64 `json:"batch,omitempty"`
	Turn  int64 `json:"turn,omitempty"`

	Sessions []Session `json:"sessions,omitempty"`
	Finished bool      `json:"finished,omitempty"`
}
