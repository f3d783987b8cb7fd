package runset

import (
	"path"
	"slices"
	"strings"
)

func topFolder(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func commonFolder(names []string) (folder string) {
	for i, name := range names {
		if i == 0 {
			folder, _ = path.Split(name)
		}
		for !strings.HasPrefix(name, folder) {
			folder, _ = path.Split(folder[:len(folder)-1])
		}
	}
	return folder
}

// ShortName leaves out the folders that all runs share.
func (a *Arrangement) ShortName(name string) string { return strings.TrimPrefix(name, a.CommonFolder) }

// NameIndex finds runs by the names in a view, which may have been made when their folder was reached by another path.
type NameIndex struct {
	Whole map[string]int
	ends  map[string]int // names without some leading folders; -1 where several end so
}

// MaxEnds is in how many of their last parts names are compared. Each costs a pass over the name.
const MaxEnds = 32

// EndsOf lists a name without some leading folders, longest first.
func EndsOf(name string) (ends []string) {
	for at := strings.LastIndexByte(name, '/'); at >= 0 && len(ends) < MaxEnds; at = strings.LastIndexByte(name[:at], '/') {
		ends = append(ends, name[at+1:])
	}
	slices.Reverse(ends)
	return ends
}

// NewNameIndex indexes names by their places in the list.
func NewNameIndex(names []string) NameIndex {
	index := NameIndex{map[string]int{}, map[string]int{}}
	for i, name := range names {
		index.Whole[name] = i
		for _, end := range EndsOf(name) {
			if _, taken := index.ends[end]; taken {
				index.ends[end] = -1
			} else {
				index.ends[end] = i
			}
		}
	}
	return index
}

// Find returns the place of the one name that is the same, or the same but for leading folders.
func (index NameIndex) Find(name string) (int, bool) {
	if i, ok := index.Whole[name]; ok {
		return i, true
	}
	if i, ok := index.ends[name]; ok {
		return i, i >= 0
	}
	for _, end := range EndsOf(name) {
		if i, ok := index.Whole[end]; ok {
			return i, true
		}
	}
	return 0, false
}

// All returns the indices of those of the names that are found.
func (index NameIndex) All(names []string) (found []int) {
	for _, name := range names {
		if i, ok := index.Find(name); ok {
			found = append(found, i)
		}
	}
	return found
}
