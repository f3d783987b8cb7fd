package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/time/rate"

	"github.com/rollscope/rollscope/core/protocol"
)

// submitsPerSecond limits one connection, which may also send two seconds' worth at once.
const submitsPerSecond = 100

var errNoJobs = errors.New("this server has no folder in which it could keep jobs: start it with a --data that it can write to")

type (
	empty struct{}
	byID  struct {
		ID string `json:"id"`
	}
	// A span is the part of a request's data that a field of its body stands for.
	span struct {
		At   int `json:"at"`
		Size int `json:"size"`
	}
)

// handle gives a handler its decoded body.
func handle[Body any](answer func(context.Context, Body, protocol.Request) (any, []byte, error)) protocol.Handler {
	return func(ctx context.Context, r protocol.Request) (any, []byte, error) {
		var body Body
		if err := r.Decode(&body); err != nil {
			return nil, nil, err
		}
		return answer(ctx, body, r)
	}
}

// host is what one connection may ask for.
func (s *server) host() protocol.Host {
	submits := rate.NewLimiter(submitsPerSecond, 2*submitsPerSecond)
	submit := func(ctx context.Context, ask submitRequest, r protocol.Request) (any, []byte, error) {
		if !submits.Allow() {
			return nil, nil, fmt.Errorf("the limit is %d new jobs a second on one connection", submitsPerSecond)
		}
		return s.submit(ctx, ask, r)
	}
	host := s.Host
	host.Requests = map[string]protocol.Handler{
		"upload": handle(s.upload), "checkpoints": handle(s.listCheckpoints), "take": handle(s.take), "policy": handle(s.policy),
		"estimate": handle(s.estimate), "submit": handle(submit), "jobs": handle(s.list), "watch": handle(s.watch),
		"stop": handle(s.stop), "delete": handle(s.delete),
		"report": handle(s.report), "result": handle(s.result), "table": handle(s.table), "files": handle(s.files), "file": handle(s.file),
		"share": handle(s.share), "shares": handle(s.shares), "unshare": handle(s.unshare),
	}
	if s.Jobs == nil {
		for name := range host.Requests {
			host.Requests[name] = func(context.Context, protocol.Request) (any, []byte, error) { return nil, nil, errNoJobs }
		}
		return host
	}
	host.Evaluate, host.Devices = s.evaluate, s.devices
	return host
}

// devices adds the back ends that only other workers have.
func (s *server) devices() (devices []protocol.Device) {
	if s.Host.Devices != nil {
		devices = s.Host.Devices()
	}
	for _, w := range s.Jobs.Workers() {
		for _, backend := range w.Backends {
			if !slices.ContainsFunc(devices, func(d protocol.Device) bool { return d.Usable && d.Backend == backend }) {
				devices = append(devices, protocol.Device{Backend: backend, Name: w.Name, Usable: true})
			}
		}
	}
	return devices
}

// cut returns the parts of data that spans name. They must come to no more than the whole.
func cut(data []byte, spans map[string]span) (map[string][]byte, error) {
	files, total := map[string][]byte{}, 0
	for name, s := range spans {
		if total += s.Size; s.At < 0 || s.Size < 0 || s.Size > len(data)-s.At || total > len(data) {
			return nil, fmt.Errorf("the span of %.70q is not a part of the data of its own", name)
		}
		files[name] = data[s.At:][:s.Size]
	}
	return files, nil
}
