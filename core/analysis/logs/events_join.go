package logs

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// purge says that a run started again from a step, once its event file had so many rows. It is what purge_step writes.
type purge struct {
	row  int
	step float64
}

// startsSession reports whether a SessionLog has the status START.
func startsSession(sessionLog []byte) bool {
	for f := range fields(sessionLog) {
		if f.id == 1 {
			return f.number == 1
		}
	}
	return false
}

// applyPurges drops, as TensorBoard does, all that a folder's event files logged before a purge at its step or later.
func applyPurges(files []*file) {
	limits := map[string]float64{} // the lowest step that a later file of the folder purges
	for _, f := range slices.Backward(files) {
		limit, purged := limits[folderOf(f.name)]
		if f.format != events.name || !purged && f.purges == nil {
			continue
		}
		if !purged {
			limit = math.Inf(1)
		}
		if f.sheets != nil {
			f.purge(limit)
		}
		for _, p := range f.purges {
			limit = min(limit, p.step)
		}
		limits[folderOf(f.name)] = limit
	}
}

// purge applies the file's own purges, and drops the rows from a step on.
func (f *file) purge(limit float64) {
	s, purges := f.sheets[0], f.purges
	var kept []int
	for row, step := range slices.Backward(s.Find(eventStep).Values()) {
		for ; len(purges) > 0 && purges[len(purges)-1].row > row; purges = purges[:len(purges)-1] {
			limit = min(limit, purges[len(purges)-1].step)
		}
		if step < limit {
			kept = append(kept, row)
		}
	}
	if len(kept) < s.Rows {
		slices.Reverse(kept)
		s.Table = s.Select(kept)
		s.findCurves()
	}
}

// gatherScalarFolders gives the subfolders that add_scalars writes, one for each key, to the run above them.
func gatherScalarFolders(files []*file) {
	hasEvents := map[string]bool{}
	for _, f := range files {
		if f.format == events.name {
			hasEvents[folderOf(f.name)] = true
		}
	}
	for _, f := range files {
		if f.format != events.name || f.sheets == nil || len(f.sheets[0].Columns) != 3 {
			continue
		}
		s := f.sheets[0]
		tag := s.Columns[2] // after the step and the time
		// Keys such as "ppo" or "seed_1" do name runs.
		if home, key := scalarFolder(folderOf(f.name), tag.Name); hasEvents[home] && !namesRun(key) {
			s = s.renaming(tag, tag.Name+"/"+key)
			s.Columns[2].Heading = s.Columns[2].Name
			s.findCurves()
			f.sheets[0], f.home, s.home = s, home, home
		}
	}
}

// scalarFolder splits the folder of one key of add_scalars. PyTorch calls it TAG_KEY, and tensorboardX TAG/KEY.
func scalarFolder(folder, tag string) (home, key string) {
	for _, prefix := range []string{strings.ReplaceAll(tag, "/", "_") + "_", tag + "/"} {
		if i := strings.LastIndex("/"+folder, "/"+prefix); i >= 0 {
			return path.Clean(folder[:i]), folder[i+len(prefix):]
		}
	}
	return "", ""
}

// joinContinued makes one sheet of each folder's files of a format, in the order of their names.
func joinContinued(sheets []*Sheet, format *format) []*Sheet {
	var joined []*Sheet
	inFolder := map[string][]*Sheet{}
	for _, s := range sheets {
		folder := cmp.Or(s.home, folderOf(s.File))
		if s.format != format || inFolder[folder] == nil {
			joined = append(joined, s)
		}
		if s.format == format {
			inFolder[folder] = append(inFolder[folder], s)
		}
	}
	for _, parts := range inFolder {
		if len(parts) > 1 {
			parts[0].Table = concat(parts)
			parts[0].findCurves()
		}
	}
	return joined
}
