package runset

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/internal/collect"
	"github.com/rollscope/rollscope/core/analysis/internal/memo"
	"github.com/rollscope/rollscope/core/analysis/view"
)

// renamer returns what a name in a view stands for now. A name that matches nothing stays as it is.
type renamer func(string) string

func renamerOver(names []string, index NameIndex) renamer {
	return func(name string) string {
		if i, ok := index.Find(name); ok {
			return names[i]
		}
		return name
	}
}

func (rename renamer) all(names []string) []string {
	if len(names) == 0 {
		return names
	}
	return collect.Map(names, rename)
}

// renameKeys lets an entry under the present name win over those under others.
func renameKeys[T any](stored map[string]T, rename renamer) map[string]T {
	renamed := maps.Clone(stored)
	for _, old := range slices.Sorted(maps.Keys(stored)) {
		name := rename(old)
		if name == old {
			continue
		}
		delete(renamed, old)
		if _, taken := renamed[name]; !taken {
			renamed[name] = stored[old]
		}
	}
	return renamed
}

// followNames gives the view's runs and groups their present names, so that from here on names match exactly. A run's name changes
// with the path by which it is reached, and a detected group's key with the other runs that are open.
func (s *Selection) followNames() {
	old := s.View.Naming
	run := renamerOver(collect.Map(s.Runs, NameOf), s.Index)
	group, color := s.groupRenamer(ByGroup), s.groupRenamer(func(r *Run) string { return r.Color })
	now := view.Naming{
		Only: run.all(old.Only), Hidden: run.all(old.Hidden), Excluded: renameKeys(old.Excluded, run), RunNames: renameKeys(old.RunNames, run),
		OnlyGroups: group.all(old.OnlyGroups), HiddenGroups: group.all(old.HiddenGroups), Order: group.all(old.Order), Versus: group(old.Versus),
		Names: renameKeys(old.Names, group), Styles: renameKeys(old.Styles, color), Anchors: old.Anchors,
	}
	if s.View.DetectsGroups() {
		now.Anchors = s.anchors(now, renameKeys(old.Anchors, group))
	}
	s.View.Naming = now
	if memo.Key(now) != memo.Key(old) {
		s.Renamed = &now
	}
}

// groupRenamer follows a label of groups by its anchor, or else by its last folders.
func (s *Selection) groupRenamer(label func(*Run) string) renamer {
	labels, having := collect.By(s.Runs, label)
	byFolders := renamerOver(labels, NewNameIndex(labels))
	anchors := s.View.Anchors
	return func(old string) string {
		if anchor, has := anchors[old]; has && having[old] == nil && s.View.DetectsGroups() {
			if i, ok := s.Index.Find(anchor); ok {
				return label(s.Runs[i])
			}
		}
		return byFolders(old)
	}
}

// anchors returns a run for each group that is named. A group keeps its anchor, which is one of the runs that the choice was made for.
func (s *Selection) anchors(n view.Naming, stored map[string]string) map[string]string {
	_, inEach := collect.By(s.Runs, ByGroup)
	anchors := map[string]string{}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(n.Names)), slices.Collect(maps.Keys(n.Styles)), n.OnlyGroups, n.HiddenGroups, n.Order, []string{n.Versus}) {
		i, found := s.Index.Find(stored[key])
		switch runs := inEach[key]; {
		case found && s.Runs[i].Group == key:
			anchors[key] = s.Runs[i].Name
		case runs != nil:
			anchors[key] = runs[0].Name
		case stored[key] != "":
			anchors[key] = stored[key]
		}
	}
	return anchors
}
