//go:build js

// Robots is the module of wasm/lessons with MuJoCo's tasks, which only the lessons that train a robot download.
package main

import (
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // registers them
	"github.com/rollscope/rollscope/wasm/internal/classroom"
)

func main() { classroom.Serve() }
