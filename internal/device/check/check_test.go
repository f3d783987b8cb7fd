// These tests have one goroutine, and the race detector would make the reference take many minutes.

//go:build !race

package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/engine/wasm"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/rollout"
)

func TestEveryEnvironmentIsChecked(t *testing.T) {
	all := All()
	for _, id := range append(env.IDs(), "Ant-v5", "HalfCheetah-v5", "Hopper-v5", "Humanoid-v5", "Pusher-v5", "Swimmer-v5") {
		if !slices.ContainsFunc(all, func(c Check) bool { return strings.HasPrefix(c.Name, id) }) {
			t.Errorf("%s has no check", id)
		}
	}
}

// drifting is a back end whose floats come back one unit in the last place off.
type drifting struct {
	ir.Backend
	ir.Machine
}

func (d drifting) Load(p *ir.Program) (_ ir.Machine, err error) {
	d.Machine, err = d.Backend.Load(p)
	return d, err
}

func (d drifting) Read(b *ir.Buffer, offset int, words []uint32) error {
	err := d.Machine.Read(b, offset, words)
	for i := range words {
		if b.Type == ir.Float {
			words[i] ^= 1
		}
	}
	return err
}

func TestEveryCheckNoticesOneBit(t *testing.T) {
	for _, c := range All() {
		if err := c.Run(t.Context(), drifting{Backend: wasm.Native{Threads: 1}}); err == nil || !strings.Contains(err.Error(), "the reference gives") {
			t.Errorf("%s gave %v", c.Name, err)
		}
	}
}

func TestBalancerLastsEveryEpisode(t *testing.T) {
	result, err := rollout.Evaluate(t.Context(), wasm.Native{Threads: 1}, Balancer(), rollout.Settings{Episodes: 500}, nil)
	if err != nil || result.Score() != 500 {
		t.Errorf("%+v, %v", result, err)
	}
}
