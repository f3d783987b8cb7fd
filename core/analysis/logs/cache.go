package logs

import (
	"maps"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// Cache keeps what was read from files, so that a later reading opens only those that are new or have changed.
// It serves one reading at a time. A nil Cache keeps nothing.
type Cache struct {
	decimal byte
	files   map[string]*file // as they were before they were gathered into runs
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
	maps.DeleteFunc(c.files, func(name string, f *file) bool {
		for changed[name] == 0 && strings.Contains(name, "/") {
			name = folderOf(name) // up to the archive that holds it
		}
		return changed[name] != f.changed
	})
}

// supply fills f with what was read from it before, if that still holds.
func (c *Cache) supply(f *file) bool {
	if c == nil {
		return false
	}
	known := c.files[f.name]
	if known == nil || known.size != f.size || known.changed != f.changed || known.origin != f.origin || known.growing != f.isGrowing() {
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
