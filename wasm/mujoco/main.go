//go:build js

// Mujoco is the browser's core with MuJoCo's models, dynamics and tasks. The page loads it when a request needs those.
package main

import (
	"github.com/rollscope/rollscope/core/protocol/models"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // registers them
	"github.com/rollscope/rollscope/wasm/internal/host"
)

func main() {
	browser := host.New()
	browser.Requests = models.Requests(browser)
	host.Serve(browser)
}
