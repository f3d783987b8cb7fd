package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/internal/device"
)

type devicesCommand struct {
	Check   bool     `help:"Compare each usable device with the reference, bit for bit, and measure its speed."`
	Backend []string `help:"Only these back ends."`
	JSON    bool     `help:"Print one JSON object."`
}

type deviceReport struct {
	device.Device
	Checks         []checkReport `json:"checks,omitempty"`
	StepsPerSecond float64       `json:"steps_per_second,omitempty"`
}

func (d *devicesCommand) Run(ctx context.Context, c console) error {
	devices := device.List()
	for _, name := range d.Backend {
		if !slices.ContainsFunc(devices, func(listed device.Device) bool { return listed.Backend == name }) {
			return wrongCall{fmt.Errorf("%w %q; 'rollscope devices' lists them", device.ErrUnknown, name)}
		}
	}
	var reports []deviceReport
	var failed []string
	for _, listed := range devices {
		if d.Backend != nil && !slices.Contains(d.Backend, listed.Backend) {
			continue
		}
		r := deviceReport{Device: listed}
		if d.Check && r.Usable {
			r.check(ctx, c)
		}
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("interrupted while checking %s", r.Backend)
		}
		// A device that is absent fails the check only if it was asked for.
		if d.Check && !r.Usable && (listed.Usable || d.Backend != nil) {
			failed = append(failed, r.Backend)
		}
		if reports = append(reports, r); !d.JSON {
			r.print(c)
		}
	}
	if d.JSON {
		if err := c.printJSON(map[string]any{"devices": reports}); err != nil {
			return err
		}
	}
	if failed != nil {
		return fmt.Errorf("the check failed on %s", strings.Join(slices.Compact(failed), " and "))
	}
	return nil
}

func (r deviceReport) print(c console) {
	parts := []string{r.Name}
	if !r.Usable {
		parts = append(parts, "not usable", r.Reason)
	}
	fmt.Fprintf(c.out, "%-10s %s\n", r.Backend, strings.TrimPrefix(strings.Join(parts, ": "), ": "))
	for _, check := range r.Checks {
		if !check.Passed {
			fmt.Fprintf(c.out, "%-10s FAILED %s: %s\n", "", check.Name, check.Reason)
		}
	}
	if r.Usable && r.Checks != nil {
		fmt.Fprintf(c.out, "%-10s all %d checks give the reference's bits\n", "", len(r.Checks))
	}
	if r.StepsPerSecond > 0 {
		fmt.Fprintf(c.out, "%-10s %.4g million steps a second (CartPole-v1, 4-64-64-2 tanh)\n", "", r.StepsPerSecond/1e6)
	}
}
