// Thermostat is a rollscope command with an environment of its own. Copy this folder into any Go module, and then:
//
//	go run . train ppo-cartpole --set env.name=Thermostat-v0 --out run
//	go run . eval run
//	go run . serve
package main

import (
	"log"

	"github.com/rollscope/rollscope/cli"
	"github.com/rollscope/rollscope/core/env"
	"github.com/rollscope/rollscope/core/graph"
)

// The state is how far the room and the air outside are above the wanted temperature, in tens of degrees.
// Each step the heater is off or on. The reward is a charge for discomfort and for fuel.
var thermostat = env.Env{
	ID:       "Thermostat-v0",
	Actions:  env.Actions{Discrete: 2},
	MaxSteps: 100,
	Metrics:  []env.Metric{{Name: "fuel"}, {Name: "degrees_off", Averaged: true}},

	Reset: func(random *graph.Random) []graph.Float {
		return []graph.Float{random.Uniform(-0.5, 0.5), random.Uniform(-2, -0.5)}
	},
	Step: func(state, action []graph.Float, random *graph.Random) env.Transition {
		room, outside, heater := state[0], state[1], action[0]
		leak, draught := outside.Sub(room).Times(0.03), random.Normal().Times(0.005)
		room = graph.Sum(room, leak, heater.Times(0.1), draught)
		return env.Transition{
			State:   []graph.Float{room, outside},
			Reward:  room.Abs().Add(heater.Times(0.01)).Neg(),
			Metrics: []graph.Float{heater, room.Abs().Times(10)},
		}
	},
}

func main() {
	if err := env.Register(thermostat); err != nil {
		log.Fatal(err)
	}
	cli.Main()
}
