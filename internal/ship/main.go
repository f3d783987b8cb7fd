// Ship turns a trained policy into one that can come with Rollscope. It replaces the policy's clip, which is someone else's
// recording, by one of the policy's own simulation.
//
//	go run ./internal/ship POLICY NAME CYCLES
//
// The clip is the cycle that follows the first CYCLES, and the file goes to core/train/shipped.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/rollout"
	"github.com/rollscope/rollscope/core/sim/motion"
	"github.com/rollscope/rollscope/internal/device"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: go run ./internal/ship POLICY NAME CYCLES")
	}
	ctx, backend := context.Background(), must(device.Open(device.Auto, 1))
	p, name, skipped := must(policy.Decode(must(os.ReadFile(os.Args[1])))), os.Args[2], must(strconv.Atoi(os.Args[3]))
	cycle, bodies := p.Task.Clips[0].Cycle, len(p.Task.Character.Bodies)
	states := must(rollout.Replay(ctx, backend, p, rollout.Settings{EpisodeLength: (skipped + 1) * cycle}, 0)).State[skipped*cycle:]

	// The clip starts over the origin, and keeps the cycle by which the policy tells the phase.
	origin := slices.Clone(states[0][:2])
	for _, state := range states {
		for body := range bodies {
			state[3*body], state[3*body+1] = state[3*body]-origin[0], state[3*body+1]-origin[1]
		}
	}
	clip := &motion.Clip{Name: name, Frames: states, Cycle: cycle, Travel: [2]float32(states[cycle])}
	if skipped == 0 {
		clip.Frames = states[:cycle]
	}
	p.Task.Clips, p.Training = []*motion.Clip{clip}, nil
	p.Score = must(rollout.Evaluate(ctx, backend, p, rollout.Settings{Episodes: 1}, nil)).Score()
	must(0, os.WriteFile("core/train/shipped/"+name+policy.Extension, p.Encode(), 0o666))
	fmt.Printf("%s: pose error %.4f m on its own clip\n", name, p.Score)
}
