package logs

import (
	"path"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// series is one metric with steps of its own: a file for each metric, or a list beside its list of steps.
type series struct {
	name          string
	steps, values []float64 // of one length; NaN is a value
}

var metricFiles = &format{name: "metric-files", tracker: true, rank: 3, prepare: asOneRun}

// tableOf puts series in one table. Those whose steps rise share rows, and each of the others gets its own below.
func tableOf(all []series) *table.Table {
	var steps []float64
	var rising, others []series
	for _, s := range all {
		if !risesStrictly(s.steps) {
			others = append(others, s)
			continue
		}
		if rising = append(rising, s); !slices.Equal(s.steps, steps) {
			steps = union(steps, s.steps)
		}
	}
	t, shared := &table.Table{}, len(steps)
	for _, s := range others {
		steps = append(steps, s.steps...)
	}
	t.AddValues(eventStep, steps)
	for _, s := range rising {
		if len(s.steps) == shared {
			t.AddLogged(s.name, s.values)
			continue
		}
		column, row := t.Add(s.name), 0
		for i, step := range s.steps {
			for steps[row] < step {
				row++
			}
			column.Log(row, s.values[i])
		}
	}
	row := shared
	for _, s := range others {
		column := t.Add(s.name)
		for _, v := range s.values {
			column.Log(row, v)
			row++
		}
	}
	return t
}

func risesStrictly(steps []float64) bool {
	for i := 1; i < len(steps); i++ {
		if !(steps[i] > steps[i-1]) {
			return false
		}
	}
	return true
}

// union merges two rising lists into a new one.
func union(a, b []float64) []float64 {
	all := make([]float64, 0, max(len(a), len(b)))
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		all = append(all, least)
		if a[0] == least {
			a = a[1:]
		}
		if b[0] == least {
			b = b[1:]
		}
	}
	return append(append(all, a...), b...)
}

// gatherMetricFiles makes one sheet of the files of a folder that hold a metric each.
func gatherMetricFiles(files []*file) {
	inFolder, evident := map[string][]*file{}, map[string]bool{}
	for _, f := range files {
		if f.series != nil {
			inFolder[f.home] = append(inFolder[f.home], f)
			evident[f.home] = true
		} else if x, _ := f.stepAndValue(); x != nil {
			home, name := metricPlace(f)
			if home == folderOf(f.name) && namesRun(name) {
				continue
			}
			inFolder[home] = append(inFolder[home], f)
			// Such files may as well be runs, but no run is called "loss".
			evident[home] = evident[home] || home != folderOf(f.name) || isMeasure(name)
		}
	}
	for home, members := range inFolder {
		if evident[home] {
			joinMetricFiles(home, members)
		}
	}
}

// isMeasure reports whether a name is that of something that training measures beside the return.
func isMeasure(name string) bool {
	return !statedSeed.MatchString(name) && slices.ContainsFunc(splitWords(name), func(w string) bool { return measureWords[w] })
}

var measureWords = set("loss losses entropy kl time fps length")

// metricPlace returns the run and the metric that a file would be. TorchRL keeps such files under scalars/.
func metricPlace(f *file) (home, name string) {
	if home, inner, ok := cutFolder(f.name, "scalars"); ok {
		return home, path.Join(folderOf(inner), f.stem())
	}
	return folderOf(f.name), f.stem()
}

// cutFolder splits a file's name around the last folder with the given name.
func cutFolder(name, folder string) (above, inner string, found bool) {
	i := strings.LastIndex("/"+name, "/"+folder+"/")
	if i < 0 {
		return "", "", false
	}
	return path.Clean(name[:i]), name[i+len(folder)+1:], true
}

// stepAndValue returns the columns of a file that is just step,value or epoch,step,value and does not name its value.
func (f *file) stepAndValue() (x, y *table.Column) {
	if len(f.sheets) != 1 || f.sheets[0].format != homeMade {
		return nil, nil
	}
	s := f.sheets[0]
	n := len(s.Columns)
	for n > 2 && s.Columns[n-1].Len() == 0 && s.Columns[n-1].NaNs() == nil && (n > 3 || !s.Headerless) { // lines end in a separator
		n--
	}
	if n < 2 || n > 3 || !s.Headerless && (s.Columns[n-1].Key != "value" || counterRank(s.Columns[n-2].Name) < 0) {
		return nil, nil
	}
	x, y = s.Columns[n-2], s.Columns[n-1]
	if x.Len() != s.Rows || !counts(x, nil) {
		return nil, nil
	}
	return x, y
}

// joinMetricFiles gives the sheet to the file that holds the return, so that messages name that one.
func joinMetricFiles(home string, members []*file) {
	if len(members) > table.MaxColumns {
		for _, f := range members {
			f.sheets, f.err = nil, errMetrics
		}
		return
	}
	var all []series
	format := metricFiles
	for _, f := range members {
		if f.series != nil {
			all, format = append(all, *f.series), mlflowRun
			continue
		}
		x, y := f.stepAndValue()
		_, name := metricPlace(f)
		all = append(all, series{name, x.Values(), y.Dense(x.Len())})
		f.sheets, f.format = nil, metricFiles.name
	}
	s := &Sheet{Table: tableOf(all), Format: format.name, format: format, home: home}
	s.findCurves()
	holder := members[0]
	if s.Curves != nil {
		holder = members[max(0, slices.IndexFunc(all, func(one series) bool { return one.name == s.Curves[0].Y.Name }))]
	}
	s.File, holder.sheets, holder.home = holder.name, []*Sheet{s}, home
}
