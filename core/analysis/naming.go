package analysis

import (
	"maps"
	"slices"
)

// renamer returns what a name in a view stands for now. A name that matches nothing stays as it is.
type renamer func(string) string

func renamerOver(names []string, index nameIndex) renamer {
	return func(name string) string {
		if i, ok := index.find(name); ok {
			return names[i]
		}
		return name
	}
}

func (rename renamer) all(names []string) []string {
	if len(names) == 0 {
		return names
	}
	return collect(names, rename)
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
func (s *scene) followNames() {
	old := s.view.Naming
	run := renamerOver(collect(s.runs, nameOf), s.names)
	group, color := s.groupRenamer(byGroup), s.groupRenamer(func(m *member) string { return m.color })
	now := Naming{
		Only: run.all(old.Only), Hidden: run.all(old.Hidden), Excluded: renameKeys(old.Excluded, run), RunNames: renameKeys(old.RunNames, run),
		OnlyGroups: group.all(old.OnlyGroups), HiddenGroups: group.all(old.HiddenGroups), Order: group.all(old.Order), Versus: group(old.Versus),
		Names: renameKeys(old.Names, group), Styles: renameKeys(old.Styles, color), Anchors: old.Anchors,
	}
	if s.view.detectsGroups() {
		now.Anchors = s.anchors(now, renameKeys(old.Anchors, group))
	}
	s.view.Naming = now
	if keyOf(now) != keyOf(old) {
		s.Renamed = &now
	}
}

func (v View) detectsGroups() bool { return len(v.GroupBy)+len(v.DashBy)+len(v.PanelBy) == 0 }

// groupRenamer follows a label of groups by its anchor, or else by its last folders.
func (s *scene) groupRenamer(label func(*member) string) renamer {
	labels, having := by(s.runs, label)
	byFolders := renamerOver(labels, newNameIndex(labels))
	anchors := s.view.Anchors
	return func(old string) string {
		if anchor, has := anchors[old]; has && having[old] == nil && s.view.detectsGroups() {
			if i, ok := s.names.find(anchor); ok {
				return label(s.runs[i])
			}
		}
		return byFolders(old)
	}
}

// anchors returns a run for each group that is named. A group keeps its anchor, which is one of the runs that the choice was made for.
func (s *scene) anchors(n Naming, stored map[string]string) map[string]string {
	_, inEach := by(s.runs, byGroup)
	anchors := map[string]string{}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(n.Names)), slices.Collect(maps.Keys(n.Styles)), n.OnlyGroups, n.HiddenGroups, n.Order, []string{n.Versus}) {
		i, found := s.names.find(stored[key])
		switch runs := inEach[key]; {
		case found && s.runs[i].Group == key:
			anchors[key] = s.runs[i].Name
		case runs != nil:
			anchors[key] = runs[0].Name
		case stored[key] != "":
			anchors[key] = stored[key]
		}
	}
	return anchors
}
