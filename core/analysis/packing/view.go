package packing

import (
	"fmt"
	"path"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/lab"
	"github.com/rollscope/rollscope/core/analysis/runset"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// packedView returns the view without what the pack has settled, and without the names of what it leaves out.
// The runs must have their new names.
func (p *packer) packedView() view.View {
	v := p.View
	v.Filter = ""
	if v.Section != view.SweepSection {
		v.Brushes, v.RankBy = nil, ""
	}
	v.TaskBy = nil
	v.TaskAliases = nil
	v.Decimal = ""
	v.Progress = nil
	v.Corrections = nil
	v.Joined = nil
	v.Naming = view.Naming{Excluded: map[string]string{}, RunNames: map[string]string{}, Names: map[string]string{}, Styles: map[string]view.Style{}}
	for _, i := range p.ExcludedRuns() {
		name := p.Runs[i].Name
		v.Excluded[p.newNames[name]] = p.View.Excluded[name]
	}
	fixes, groups := map[string]int{}, map[string]bool{}
	for _, i := range p.chosen {
		run, name := p.Runs[i], p.newNames[p.Runs[i].Name]
		if to := p.View.RunNames[run.Name]; to != "" {
			v.RunNames[name] = to
		}
		if run.Parts != nil && p.Points == 0 {
			v.Joined = append(v.Joined, collect.Map(run.Parts, func(part *runset.Run) string { return p.newNames[part.Name] }))
		}
		fix := view.Correction{Group: run.Correction.Group}
		if p.Points == 0 && (run.Correction.X != v.X || run.Correction.Y != v.Y) {
			fix.X, fix.Y = run.Correction.X, run.Correction.Y
		}
		if key := fmt.Sprint(fix.X, "\x00", fix.Y, "\x00", fix.Group); fix.X+fix.Y+fix.Group != "" {
			if _, ok := fixes[key]; !ok {
				fixes[key] = len(v.Corrections)
				v.Corrections = append(v.Corrections, fix)
			}
			v.Corrections[fixes[key]].Runs = append(v.Corrections[fixes[key]].Runs, name)
		}
		group := p.GroupOf(run)
		groups[run.Group], v.Styles[p.scrub(run.Color)] = true, group.Style
		if len(v.DashBy) > 0 {
			v.Styles[p.scrub(run.Dash)] = view.Style{Color: runset.NthStyle(0).Color, Dash: group.Dash}
		}
		if p.View.Names[run.Group] != "" {
			v.Names[p.scrub(run.Group)] = group.Name
		}
	}
	v.Order = collect.Map(collect.Filter(p.View.Order, func(key string) bool { return groups[key] }), p.scrub)
	if groups[p.View.Versus] {
		v.Versus = p.scrub(p.View.Versus)
	}
	if labs := p.Drop.Labs; v.Lab.Experiment != "" && len(labs) > 0 {
		l := labs[lab.Chosen(labs, v.Lab)]
		v.Lab.Experiment = path.Join(p.labFolder(l), l.Name)
	}
	return v
}
