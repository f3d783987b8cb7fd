package logs

import (
	"math"
	"path"
	"regexp"
	"slices"
)

// checkpointFolder matches where Hugging Face's trainers save the log so far.
var checkpointFolder = regexp.MustCompile(`^checkpoint-\d+$`)

// keepLatestCheckpoints keeps the longest of the copies of a log in a run's checkpoints, and gives it to the run.
func keepLatestCheckpoints(files []*file) {
	longest := map[string]*file{}
	for _, f := range files {
		home := folderOf(f.name)
		if checkpointFolder.MatchString(path.Base(home)) {
			home = folderOf(home)
		}
		if f.stem() != "trainer_state" || len(f.sheets) != 1 {
			continue
		}
		f.home = home
		shorter := longest[home]
		if longest[home] = f; shorter != nil && shorter.sheets[0].Rows > f.sheets[0].Rows {
			longest[home], shorter = shorter, f
		}
		if shorter != nil {
			shorter.sheets, shorter.err = nil, ignored("it is the start of the log in a later checkpoint")
		}
	}
}

// gatherPolicies gives the events in Sample Factory's .summary/N to the folder above. Each policy after the first is a run of its own.
func gatherPolicies(files []*file) {
	for _, f := range files {
		above, inner, ok := cutFolder(f.name, ".summary")
		if !ok || f.sheets == nil {
			continue
		}
		f.home = above
		if policy := folderOf(inner); policy != "0" {
			f.sheets[0].part = part{name: path.Join(above, "policy "+policy), split: map[string]string{"policy": policy}}
		}
	}
}

// attachmentFolders are where each tracker keeps the files that were saved with a run.
var attachmentFolders = map[*format][]string{wandbRun: {"files", "logs", "tmp"}, mlflowRun: {"artifacts"}}

// claimAttachments passes over the files that a tracker keeps with a run, which repeat it. Only where it has no return are they its logs.
func claimAttachments(files []*file) {
	owners := map[string]*file{}
	for _, f := range files {
		if f.sheets == nil {
			continue
		}
		folder := f.home
		if f.sheets[0].format == wandbRun {
			folder = folderOf(f.name)
		}
		for _, name := range attachmentFolders[f.sheets[0].format] {
			owners[path.Join(folder, name)] = f
		}
	}
	for _, f := range files {
		var owner *file
		for folder := f.name; owner == nil && folder != folderOf(folder); folder = folderOf(folder) {
			owner = owners[folder]
		}
		switch {
		case owner == nil || f.format == wandbRun.name && f.home != "" || f.inStore != "": // a run of its own
		case f.sheets != nil && owner.sheets[0].Curves == nil:
			f.home = owner.home
		default:
			f.sheets, f.settings, f.err = nil, nil, ignored("it was saved with a tracker's run, which has its own record")
		}
	}
}

// adoptTrackers gives a folder's run the trackers' files below it, if it has none like them and they are the only run there.
func adoptTrackers(drafts []*draft) []*draft {
	inFolder, below := index(drafts)
	adopted := map[*draft]bool{}
	for _, host := range drafts {
		alone := len(inFolder[host.folder]) == 1 && host.stem == "" && host.part == ""
		if !alone || adopted[host] || host.sheets[0].format == homeMade || !host.lacksTrackers(below[host.folder]) {
			continue
		}
		for _, guest := range below[host.folder] {
			if !adopted[guest] {
				host.take(guest)
				adopted[guest] = true
			}
		}
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return adopted[d] })
}

// lacksTrackers reports whether each of the others is only some tracker's files, and no two of them or d share a tracker.
func (d *draft) lacksTrackers(others []*draft) bool {
	users := map[*format]*draft{}
	for _, s := range d.sheets {
		users[s.format] = d
	}
	for _, other := range others {
		for _, s := range other.sheets {
			if user := users[s.format]; !s.format.tracker || user != nil && user != other {
				return false
			}
			users[s.format] = other
		}
	}
	return true
}

func (d *draft) take(other *draft) {
	d.sheets, d.settings = append(d.sheets, other.sheets...), slices.Concat(other.settings, d.settings)
}

// openingPoints is how many returns show that two logs are of one run.
const openingPoints = 5

// opening returns the first returns of a curve as event files round them, if they vary enough to be no coincidence.
func opening(c Curve) (first [openingPoints]float32, telling bool) {
	distinct := map[float32]bool{}
	for i, v := range c.Y.Values()[:min(c.Y.Len(), openingPoints)] {
		first[i], distinct[float32(v)] = float32(v), true
	}
	return first, len(distinct) >= 3 || c.Y.Len() >= 4*openingPoints && !slices.Equal(c.Y.Values()[1:], c.Y.Values()[:c.Y.Len()-1])
}

// sameReturns reports whether two curves agree as far as both go. One logger may have written a little more.
func sameReturns(a, b Curve) bool {
	n := min(a.Y.Len(), b.Y.Len())
	return float64(n) >= math.Floor(0.9*float64(max(a.Y.Len(), b.Y.Len()))) &&
		slices.EqualFunc(a.Y.Values()[:n], b.Y.Values()[:n], func(v, w float64) bool { return float32(v) == float32(w) })
}

// mergeTwins makes one run of those that a program logged both to its own files and to a tracker's, wherever those lie.
func mergeTwins(drafts []*draft) []*draft {
	// The run that is kept is the one whose folder's name says most.
	drafts = mergeCopies(drafts, func(d *draft) bool { return d.isTracked() || d.sheets[0].format == ownSteps })
	return mergeCopies(drafts, func(d *draft) bool { return d.sheets[0].format == events })
}

func mergeCopies(drafts []*draft, isCopy func(*draft) bool) []*draft {
	if !slices.ContainsFunc(drafts, isCopy) {
		return drafts
	}
	type logged struct {
		*draft
		Curve
	}
	opened := map[[openingPoints]float32][]logged{}
	for _, d := range drafts {
		for _, c := range d.curves() {
			if first, telling := opening(c); telling {
				opened[first] = append(opened[first], logged{d, c})
			}
		}
	}
	merged := map[*draft]bool{}
	for _, d := range drafts {
		for _, c := range d.curves() {
			first, _ := opening(c)
			i := slices.IndexFunc(opened[first], func(other logged) bool {
				return isCopy(d) && !merged[d] && !merged[other.draft] && !other.uses(d.sheets[0].format) && sameReturns(c, other.Curve)
			})
			if i >= 0 {
				opened[first][i].take(d)
				merged[d] = true
			}
		}
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return merged[d] })
}

func (d *draft) uses(format *format) bool {
	return slices.ContainsFunc(d.sheets, func(s *Sheet) bool { return s.format == format })
}

func (d *draft) curves() (all []Curve) {
	for _, s := range d.sheets {
		all = append(all, s.Curves...)
	}
	return all
}

// isTracked reports whether the run's folder is named by a tracker's id, which says nothing of it.
func (d *draft) isTracked() bool {
	return d.file.home != "" && (d.file.format == wandbRun.name || d.file.format == mlflowRun.name)
}
