package cli

import (
	"context"
	"fmt"

	"github.com/rollscope/rollscope/internal/device/check"
)

type checkReport struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Reason string `json:"reason,omitempty"`
}

// check runs every check, even after one has failed, and measures a device that passes.
func (r *deviceReport) check(ctx context.Context, c console) {
	backend, err := r.Open()
	if err != nil {
		r.Usable, r.Reason = false, err.Error()
		return
	}
	var checks []check.Check
	if r.Backend != "reference" {
		checks = check.All()
	}
	bar := c.progress(int64(len(checks)+1), "checking "+r.Backend, "checks")
	defer func() { _ = bar.Clear() }() // a bar that cannot be drawn is no failure
	failures := 0
	for _, one := range checks {
		if ctx.Err() != nil {
			return
		}
		report := checkReport{Name: one.Name, Passed: true}
		if err := one.Run(ctx, backend); err != nil {
			report.Passed, report.Reason = false, err.Error()
			failures++
		}
		r.Checks = append(r.Checks, report)
		_ = bar.Add(1)
	}
	if failures > 0 {
		r.Usable, r.Reason = false, fmt.Sprintf("it failed %d of %d checks", failures, len(checks))
	} else if result, err := check.Speed(ctx, backend); err != nil {
		r.Usable, r.Reason = false, fmt.Sprintf("it failed while being timed: %v", err)
	} else {
		r.StepsPerSecond = float64(result.Metrics["eval/sps"])
	}
}
