package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// Cache keeps what was read from files, so that a later reading opens only those that are new or have changed.
// It serves one reading at a time. A nil Cache keeps nothing.
type Cache struct {
	decimal   byte
	bookmarks map[string]*file // the followed files that have changed, for one reading
	files     map[string]*file // as they were before they were gathered into runs
}

// begin forgets the files that are gone or have changed, before memory is needed for the new ones.
func (c *Cache) begin(entries []entry, options Options) {
	if c == nil {
		return
	}
	if c.files == nil || c.decimal != options.Decimal {
		c.files, c.decimal = map[string]*file{}, options.Decimal
	}
	changed := map[string]int64{}
	for _, e := range entries {
		changed[e.name] = e.changed
	}
	c.bookmarks = map[string]*file{}
	for name, f := range c.files {
		holder := name
		for changed[holder] == 0 && strings.Contains(holder, "/") {
			holder = folderOf(holder) // up to the archive that holds it
		}
		if changed[holder] == f.changed {
			continue
		}
		if delete(c.files, name); f.bookmark != nil && changed[name] != 0 {
			c.bookmarks[name] = f
		}
	}
}

// supply fills f with what was read from it before, if that still holds. A file that has only grown gets its bookmark.
func (c *Cache) supply(f *file) bool {
	if c == nil {
		return false
	}
	known := cmp.Or(c.files[f.name], c.bookmarks[f.name])
	delete(c.bookmarks, f.name)
	if known == nil || known.origin != f.origin || known.inStore != f.inStore {
		return false
	}
	if known.size != f.size || known.changed != f.changed || known.growing != f.isGrowing() {
		// Reading on changes what the bookmark holds, so it serves once.
		if delete(c.files, f.name); known.size < f.size || known.changed == f.changed {
			f.bookmark = known.bookmark
		}
		return false
	}
	found := f.entry
	*f = *known.clone()
	f.entry = found
	return true
}

// keep remembers a file that was read. Of an archive, it is the members that are kept.
func (c *Cache) keep(f *file) {
	if c != nil && f.done && f.changed != 0 && f.members == nil {
		c.files[f.name] = f.clone()
		c.files[f.name].open, c.files[f.name].options = nil, Options{}
	}
}

// clone copies all that gathering runs changes. The numbers are shared.
func (f *file) clone() *file {
	clone := *f
	clone.sheets = slices.Clone(f.sheets)
	for i, s := range f.sheets {
		copied := s.with(s.Clone())
		twin := func(c *table.Column) *table.Column {
			if at := slices.Index(s.Columns, c); at >= 0 {
				return copied.Columns[at]
			}
			return c
		}
		copied.Curves = slices.Clone(s.Curves)
		for j, c := range s.Curves {
			copied.Curves[j].X, copied.Curves[j].Y = twin(c.X), twin(c.Y)
		}
		if s.Ranges != nil {
			copied.Ranges = map[*table.Column][2]*table.Column{}
		}
		for y, ends := range s.Ranges {
			copied.Ranges[twin(y)] = [2]*table.Column{twin(ends[0]), twin(ends[1])}
		}
		clone.sheets[i] = copied
	}
	return &clone
}
