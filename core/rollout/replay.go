package rollout

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/rollscope/rollscope/core/snapshot"
	"github.com/rollscope/rollscope/internal/engine/ir"
	"github.com/rollscope/rollscope/internal/engine/program"
)

// maxReplay is the most decisions that a replay keeps.
const maxReplay = 100_000

// Episode is the record of one episode, with a row for each decision.
type Episode struct {
	State   [][]float32 // before each decision, and after the last
	Actions [][]float32
	Rewards []float32
	Return  float32 // to the last bit what an evaluation gives for this episode
}

// Replay plays the episode with the given number again, and records it.
func Replay(ctx context.Context, backend ir.Backend, policy *snapshot.Policy, settings Settings, episode uint32) (*Episode, error) {
	settings.Episodes = 1
	settings, environment, err := settings.resolve(policy)
	if err != nil {
		return nil, err
	}
	if settings.decisions() > maxReplay {
		return nil, fmt.Errorf("a replay has at most %d steps, not %d", maxReplay, settings.decisions())
	}
	e, err := load(backend, policy, environment, settings, unrollShape{blocks: 1, passes: 1, recording: true})
	if err != nil {
		return nil, err
	}
	defer e.Close()

	u := e.unroll
	err = u.start(e.machine, settings, int64(episode), 1)
	rows := func(v program.View) []float32 {
		words, failed := e.read(v, 1)
		err = cmp.Or(err, failed)
		values := make([]float32, v.Len)
		for i := range values {
			values[i] = math.Float32frombits(words[v.Word(0, i)])
		}
		return values
	}
	record := &Episode{State: [][]float32{rows(u.state)}}
	for math.Float32bits(rows(u.live)[0]) != 0 && err == nil {
		err = cmp.Or(ctx.Err(), e.machine.Run(u.advance, 1))
		record.State = append(record.State, rows(u.state))
		record.Actions = append(record.Actions, rows(u.action))
		record.Rewards = append(record.Rewards, rows(u.reward)[0])
	}
	record.Return = rows(u.sums)[0]
	if err != nil {
		return nil, err
	}
	return record, nil
}
