package analysis

import (
	"fmt"
	"path"
)

// packedView returns the view without what the pack has settled, and without the names of what it leaves out.
// The runs must have their new names.
func (p *packing) packedView() View {
	v := p.view
	v.Filter, v.TaskBy, v.TaskAliases, v.Decimal, v.Progress, v.Corrections, v.Joined = "", nil, nil, "", nil, nil, nil
	v.Naming = Naming{Excluded: map[string]string{}, RunNames: map[string]string{}, Names: map[string]string{}, Styles: map[string]Style{}}
	for _, i := range p.excluded() {
		name := p.runs[i].Name
		v.Excluded[p.newNames[name]] = p.view.Excluded[name]
	}
	fixes, groups := map[string]int{}, map[string]bool{}
	for _, i := range p.chosen {
		m, name := p.runs[i], p.newNames[p.runs[i].Name]
		if to := p.view.RunNames[m.Name]; to != "" {
			v.RunNames[name] = to
		}
		if m.parts != nil && p.Points == 0 {
			v.Joined = append(v.Joined, collect(m.parts, func(part *member) string { return p.newNames[part.Name] }))
		}
		fix := Correction{Group: m.fix.Group}
		if p.Points == 0 && (m.fix.X != v.X || m.fix.Y != v.Y) {
			fix.X, fix.Y = m.fix.X, m.fix.Y
		}
		if key := fmt.Sprint(fix.X, "\x00", fix.Y, "\x00", fix.Group); fix.X+fix.Y+fix.Group != "" {
			if _, ok := fixes[key]; !ok {
				fixes[key], v.Corrections = len(v.Corrections), append(v.Corrections, fix)
			}
			v.Corrections[fixes[key]].Runs = append(v.Corrections[fixes[key]].Runs, name)
		}
		group := p.groupOf(m)
		groups[m.Group], v.Styles[p.scrub(m.color)] = true, group.Style
		if len(v.DashBy) > 0 {
			v.Styles[p.scrub(m.dash)] = Style{nthStyle(0).Color, group.Dash}
		}
		if group.Name != m.Group {
			v.Names[p.scrub(m.Group)] = group.Name
		}
	}
	v.Order = collect(those(p.view.Order, func(key string) bool { return groups[key] }), p.scrub)
	if groups[p.view.Versus] {
		v.Versus = p.scrub(p.view.Versus)
	}
	if labs := p.logs.drop.Labs; v.Lab.Experiment != "" && len(labs) > 0 {
		l := labs[chosenLab(labs, v.Lab)]
		v.Lab.Experiment = path.Join(p.labFolder(l), l.Name)
	}
	return v
}
