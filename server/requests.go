package server

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/time/rate"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/server/api"
	"github.com/rollscope/rollscope/server/jobs"
)

// submitsPerSecond limits one connection, which may also send two seconds' worth at once.
const submitsPerSecond = 100

var errNoJobs = errors.New("this server has no folder in which it could keep jobs: start it with a --data that it can write to")

// handle adds the answer to one type of request, which gets the decoded body.
func handle[Body, Result any](
	host *protocol.Host, method api.Method[Body, Result], answer func(context.Context, Body, protocol.Request) (Result, []byte, error),
) {
	host.Requests[string(method)] = func(ctx context.Context, r protocol.Request) (any, []byte, error) {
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
	submit := func(ctx context.Context, ask api.SubmitRequest, r protocol.Request) (jobs.View, []byte, error) {
		if !submits.Allow() {
			return jobs.View{}, nil, fmt.Errorf("the limit is %d new jobs a second on one connection", submitsPerSecond)
		}
		return s.submit(ctx, ask, r)
	}
	host := s.Host
	host.Requests = map[string]protocol.Handler{}
	handle(&host, api.Upload, s.upload)
	handle(&host, api.Checkpoints, s.listCheckpoints)
	handle(&host, api.Take, s.take)
	handle(&host, api.Policy, s.policy)
	handle(&host, api.Offered, s.offered)
	handle(&host, api.Describe, s.describe)
	handle(&host, api.Estimate, s.estimate)
	handle(&host, api.Submit, submit)
	handle(&host, api.List, s.list)
	handle(&host, api.Watch, s.watch)
	handle(&host, api.Stop, s.stop)
	handle(&host, api.Delete, s.delete)
	handle(&host, api.Report, s.report)
	handle(&host, api.Result, s.result)
	handle(&host, api.Table, s.table)
	handle(&host, api.Files, s.files)
	handle(&host, api.File, s.file)
	handle(&host, api.Share, s.share)
	handle(&host, api.Shares, s.shares)
	handle(&host, api.Unshare, s.unshare)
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
func cut(data []byte, spans map[string]api.Span) (map[string][]byte, error) {
	files, total := map[string][]byte{}, 0
	for name, s := range spans {
		total += s.Size
		if s.At < 0 || s.Size < 0 || s.Size > len(data)-s.At || total > len(data) {
			return nil, fmt.Errorf("the span of %.70q is not a part of the data of its own", name)
		}
		files[name] = data[s.At:][:s.Size]
	}
	return files, nil
}
