package analysis

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/report"
)

// seedsOf is some runs of one configuration, in a folder.
func seedsOf(folder, algorithm string, lr float64, seeds ...int) files {
	drop := files{}
	for _, seed := range seeds {
		run := fmt.Sprintf("%s/%s/seed%d/", folder, algorithm, seed)
		drop[run+"config.json"] = fmt.Sprintf(`{"algorithm": %q, "lr": %g, "env_id": "Ant-v4", "seed": %d, "batch": 64}`, algorithm, lr, seed)
		drop[run+"progress.csv"] = logOf("1 2 3")
	}
	return drop
}

func (f files) with(more ...files) files {
	all := maps.Clone(f)
	for _, m := range more {
		maps.Copy(all, m)
	}
	return all
}

func (o opened) used(fields string) []string {
	o.t.Helper()
	return collect.Map(o.report(fields).Runs, func(r report.Run) string { return r.Name })
}

var firstDrop = seedsOf("logs", "ppo", 0.01, 1).with(seedsOf("logs", "dqn", 0.01, 1))

func TestAGroupKeepsItsNameAndColourWhenASettingSplitsItsKey(t *testing.T) {
	kept := must(firstDrop.open(t).Select(t.Context(), viewOf(t, `"names": {"ppo": "Ours"}, "styles": {"ppo": {"color": "#112233"}}`)))(t).Renamed
	fields := string(must(json.Marshal(kept))(t))
	f := firstDrop.with(seedsOf("more", "ppo", 0.001, 1, 2)).open(t).panel(fields[1 : len(fields)-1])
	checkTexts(t, "lines", lineNames(f), "dqn", "ppo lr=0.001", "Ours")
	if f.Lines[2].Color != "#112233" || f.Lines[1].Color == "#112233" {
		t.Errorf("the colours are %s and %s", f.Lines[1].Color, f.Lines[2].Color)
	}
}

func TestTicksOnAGroupAndAFilterHoldForLaterSeeds(t *testing.T) {
	logs := firstDrop.with(seedsOf("more", "ppo", 0.01, 2), seedsOf("more", "dqn", 0.01, 2)).open(t)
	for _, fields := range []string{`"only_groups": ["ppo"]`, `"hidden_groups": ["dqn"]`, `"filter": "^ppo/"`} {
		checkTexts(t, fields, logs.used(fields), "logs/ppo/seed1", "more/ppo/seed2")
	}
}

func TestAnExclusionLeavesTheRunsTwin(t *testing.T) {
	logs := seedsOf("logs", "ppo", 0.01, 1).with(seedsOf("logs (2)/logs", "ppo", 0.01, 1)).open(t)
	checkTexts(t, "used", logs.used(`"excluded": {"logs/ppo/seed1": ""}`), "logs (2)/logs/ppo/seed1")
}
