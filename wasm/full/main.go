//go:build js

// Full is the browser's core with training, and with MuJoCo's models, dynamics and tasks. The page loads it when it needs those.
package main

import (
	"github.com/rollscope/rollscope/core/envs"
	"github.com/rollscope/rollscope/core/protocol"
	"github.com/rollscope/rollscope/core/protocol/models"
	_ "github.com/rollscope/rollscope/core/sim/mujoco/tasks" // registers them
	"github.com/rollscope/rollscope/wasm/internal/host"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

func main() {
	envs.SetHost(host.Offered())
	browser := host.New()
	browser.Requests = models.Requests(browser)
	worker.Listen(protocol.NewConn(browser, worker.Send).Receive)
}
