//go:build linux

package main

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/rollout/race"
	"github.com/rollscope/rollscope/server/client"
	"github.com/rollscope/rollscope/server/jobs"
)

// A visit is a connection to a new server.
type visit struct {
	*client.Client
	ctx     context.Context
	address string
	began   time.Time // of the request that is judged
}

// served makes a trial of the last request that ask sends.
func served(ask func(v *visit, n int) error) func(*trial, int) {
	return func(t *trial, n int) {
		ctx, cancel := context.WithTimeout(context.Background(), timeCap)
		server := t.command(ctx, "serve", "--no-open", "--addr=127.0.0.1:0")
		greeting := bufio.NewReader(must(server.StdoutPipe()))
		must(0, server.Start())
		address := strings.Fields(must(greeting.ReadString('\n')))[3]
		v := &visit{must(client.Dial(ctx, address, "")), ctx, address, time.Now()}
		if err := ask(v, n); err != nil {
			t.said, t.failed = err.Error(), true
		}
		t.took = time.Since(v.began)
		cancel()
		_ = server.Wait() // it was killed
		t.measure(server)
	}
}

func (v *visit) ask(kind string, body map[string]any, data []byte) error {
	v.began = time.Now()
	return v.Do(v.ctx, func(c *protocol.Client) error {
		_, err := c.Ask(v.ctx, kind, body, data, nil, new(any))
		return err
	})
}

// submit sends jobs of copies of one policy, within the limit on their rate.
func (v *visit) submit(count, policies int, title string, settings rollout.Settings) (err error) {
	who := must(v.Upload(v.ctx, "p", policyFile(8)))
	for ; count > 0 && err == nil; count-- {
		time.Sleep(10 * time.Millisecond)
		v.began = time.Now()
		_, err = v.Submit(v.ctx, jobs.Submission{Title: title, Evaluation: &race.Spec{Policies: slices.Repeat([]race.Candidate{who}, policies), Settings: settings}})
	}
	return err
}

var serverLimits = []limit{
	{"server connections", 1000, "1000 connections", served(func(v *visit, n int) (err error) {
		for ; n > 1 && err == nil; n-- {
			v.began = time.Now()
			_, err = client.Dial(v.ctx, v.address, "")
		}
		return err
	})},
	{"server request, bytes", 210e6, "limit of 210 MB", served(func(v *visit, n int) error { return v.ask("ping", map[string]any{}, make([]byte, n)) })},
	{"server share, bytes", 50e6, "50 MB", served(func(v *visit, n int) error { return v.ask("share", map[string]any{}, make([]byte, n)) })},
	{"server title, bytes", 300, "300 bytes", served(func(v *visit, n int) error {
		return v.submit(1, 1, strings.Repeat("a", n), rollout.Settings{Episodes: 1})
	})},
	{"server open jobs", 1000, "limit is 1000", served(func(v *visit, n int) error { return v.submit(n, 1, "", rollout.Settings{Episodes: 1e8}) })},
	{"server policies in a job", 5000, "to 5000", served(func(v *visit, n int) error { return v.submit(1, n, "", rollout.Settings{Episodes: 10}) })},
	{"server steps, in 500s", 2e8, "limit", served(func(v *visit, n int) error { return v.submit(1, 1, "", rollout.Settings{Episodes: int64(n)}) })},
	{"server listed returns", 5e7, "50000000 numbers", served(func(v *visit, n int) error {
		return v.submit(1, 1, "", rollout.Settings{Episodes: int64(n), PerEpisode: true})
	})},
	{"server specs in a file", 100, "limit of 100", served(func(v *visit, n int) error {
		return v.ask("specs", map[string]any{}, []byte(series(n, "s#: {agent: {}}\n", "")))
	})},
	{"server sessions, in pairs", 1000, "limit of 2000", served(func(v *visit, n int) error {
		set := []string{`search={"agent.algorithm.gamma__uniform":[0.9,1]}`, "meta.max_session=2", fmt.Sprint("meta.max_trial=", n)}
		return v.ask("plan", map[string]any{"search": true, "set": set}, []byte(smallSpec))
	})},
}
