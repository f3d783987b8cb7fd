package protocol

import (
	"context"
	"errors"
	"io/fs"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
)

func init() {
	handlers["ping"] = plain(func(*request) (reply, error) { return reply{body: struct{}{}}, nil })
	handlers["devices"] = plain(func(r *request) (reply, error) { return r.conn.devices(), nil })
}

// A Host is what a shell lends to a Conn. A request that needs a nil field is refused.
type Host struct {
	// Devices lists the back ends that Evaluate knows.
	Devices func() []Device
	// Evaluate is [rollout.Evaluate] on the back end of the given name, or on the best one for "auto".
	Evaluate func(context.Context, string, *policy.Policy, rollout.Settings, func(rollout.Progress)) (*rollout.Result, error)

	// Backend trains, and replays episodes.
	Backend ir.Backend

	// Source returns the logs or the run's folder that are offered under an id. An id always stands for the same files.
	Source func(id string) (fs.FS, error)
	// Logs are offered to every connection as the source "served".
	Logs ServedLogs
	// MaxFileBytes refuses any larger log.
	MaxFileBytes int64

	// Requests answers the types of request that only this shell knows.
	Requests map[string]Handler

	// Yield is called after each report of progress, on a host that takes no message while it works.
	Yield func()
}

// A Device is a back end, with its hardware or the reason why it cannot be used.
type Device struct {
	Backend string `json:"backend"`
	Name    string `json:"name"`
	Usable  bool   `json:"usable"`
	Reason  string `json:"reason,omitempty"`
}

type devicesResult struct {
	Devices []Device `json:"devices"`
}

func (c *Conn) devices() reply {
	list := []Device{}
	if c.host.Devices != nil {
		list = append(list, c.host.Devices()...)
	}
	return reply{body: devicesResult{list}}
}

func (c *Conn) source(id string) (fs.FS, error) {
	if c.host.Source == nil {
		return nil, errors.New("no files are offered here: the page analyses and trains in the browser")
	}
	return c.host.Source(id)
}
