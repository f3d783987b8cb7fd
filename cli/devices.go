package cli

import (
	"fmt"

	"github.com/rollscope/rollscope/internal/device"
)

type devicesCommand struct {
	JSON bool `help:"Print one JSON object."`
}

func (d *devicesCommand) Run(c console) error {
	devices := device.List()
	if d.JSON {
		return c.printJSON(map[string]any{"devices": devices})
	}
	for _, d := range devices {
		if d.Usable {
			fmt.Fprintf(c.out, "%-10s %s\n", d.Backend, d.Name)
		} else {
			fmt.Fprintf(c.out, "%-10s not usable: %s\n", d.Backend, d.Reason)
		}
	}
	return nil
}
