package logs

import (
	"cmp"
	"slices"
	"strings"
)

// attachSettings gives each file of settings to the runs that it lies beside or above, or to the one that it lies just below.
// Nearer settings override those further up.
func attachSettings(files []*file, drafts []*draft) {
	inFolder, below := index(drafts)
	var above []*file
	for _, f := range files {
		if f.settings == nil || f.sheets != nil {
			continue
		}
		p := placeOf(f)
		owners := inFolder[p.folder]
		named := slices.ContainsFunc(owners, func(d *draft) bool { return d.stem == p.stem && d.part == "" })
		if named {
			owners = slices.DeleteFunc(slices.Clone(owners), func(d *draft) bool { return d.stem != p.stem })
		} else if owners == nil && below[p.folder] != nil {
			above = append(above, f)
			continue
		} else if parent := inFolder[folderOf(p.folder)]; owners == nil && len(parent) == 1 {
			owners = parent
		}
		for _, d := range owners {
			d.settings, d.shared = append(d.settings, f.settings), d.shared || !named && len(owners) > 1
		}
		if owners == nil {
			f.err = errNoRun
		}
	}
	attachFromAbove(above, below)
}

const errNoRun = ignored("it holds settings, but no run lies beside it")

// attachFromAbove gives settings to the only run below them or else, unless their name says whose they are, to those that have no nearer ones.
func attachFromAbove(files []*file, below map[string][]*draft) {
	depth := func(f *file) int {
		return strings.Count(placeOf(f).folder+"/", "/") - strings.Count("/"+placeOf(f).folder, "/.")
	}
	slices.SortStableFunc(files, func(a, b *file) int { return cmp.Compare(depth(b), depth(a)) })
	from := map[*draft]string{}
	for _, f := range files {
		p := placeOf(f)
		runs := below[p.folder]
		f.err = errNoRun
		for _, d := range runs {
			if len(runs) == 1 || p.stem == "" && (d.settings == nil || from[d] == p.folder) {
				d.settings, d.shared = slices.Insert(d.settings, 0, f.settings), d.shared || len(runs) > 1
				from[d], f.err = p.folder, nil
			}
		}
	}
}
