package gputest

import (
	"github.com/rollscope/rollscope/gpu-bridge/internal/driver"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

// Hurried is a device on which even a small kernel is too long for one launch.
type Hurried struct {
	driver.Device
	Burst int
}

// Target implements driver.Device.
func (h Hurried) Target() emit.Target {
	t := h.Device.Target()
	t.Burst = h.Burst
	return t
}
