// Package sample has a field of each kind.
package sample

import (
	"time"

	"github.com/rollscope/rollscope/core/format/jsonnum"
)

type state string

const (
	running state = "running"
	done    state = "done"
)

type inner struct {
	Kept   string `json:"kept"`
	Hidden string `json:"hidden"`
}

type outer struct {
	*inner
	Hiding   []int `json:"hidden"`
	Untagged bool
	Skipped  func() `json:"-"`
	private  int
	State    state                    `json:"state,omitempty"`
	Next     *outer                   `json:"next"`
	Limit    *int                     `json:"limit"`
	Scores   map[string]jsonnum.Float `json:"eval/score"`
	Pair     [2]float32               `json:"pair"`
	File     []byte                   `json:"file"`
	When     time.Time                `json:"when,omitzero"`
	Inline   struct {
		Any any `json:"any"`
	} `json:"inline"`
}

type custom struct{}

func (*custom) MarshalJSON() ([]byte, error) { return nil, nil }

type channel struct{ C chan int }
