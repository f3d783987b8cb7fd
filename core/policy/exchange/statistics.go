package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"

	"github.com/rollscope/rollscope/core/format/pickle"
	"github.com/rollscope/rollscope/core/policy"
)

var statisticsWord = regexp.MustCompile(`(?i)vec[-_ ]?norm(ali[sz]e)?([-_ ]?stats)?`)

// owner is what remains of a file's name without its extension, its separators and the word VecNormalize.
func owner(name string) string {
	return folded(statisticsWord.ReplaceAllString(withoutExtension(path.Base(name)), ""))
}

// candidates are the files that are most likely a model's statistics.
type candidates struct {
	names []string
	named bool // after the model
	// unserved are the other models around, but for those with statistics named after them.
	unserved []string
}

// findStatistics looks beside a model, and then in the rest of its run.
func findStatistics(folder fs.FS, model string) candidates {
	if folder == nil {
		return candidates{}
	}
	for _, dir := range foldersUp(model) {
		if found := statisticsIn(folder, dir, model); found.names != nil {
			return found
		}
	}
	return candidates{}
}

func statisticsIn(folder fs.FS, dir, model string) (found candidates) {
	files := filesOfRun(folder, dir)
	models := slices.DeleteFunc(slices.Clone(files), func(name string) bool { return !hasExtension(name, ".zip") || name == model })
	others := map[string]bool{}
	for _, name := range models {
		others[owner(name)] = true
	}
	var named, general, rest []string
	served := map[string]bool{}
	for _, name := range files {
		says, whose := statisticsWord.MatchString(path.Base(name)), owner(name)
		if !hasExtension(name, ".pkl", ".pickle") || !says && !holdsStatistics(folder, name) {
			continue
		}
		served[whose] = true
		switch {
		case whose == owner(model) && whose != "" && path.Dir(name) == path.Dir(model):
			named = append(named, name)
		case whose == "":
			general = append(general, name)
		case !others[whose]:
			rest = append(rest, name)
		}
	}
	inOwnFolder := path.Join(withoutExtension(model), "vecnormalize.pkl") // as RL Zoo saves it
	if _, err := fs.Stat(folder, inOwnFolder); err == nil && named == nil {
		named = []string{inOwnFolder}
	}
	found.unserved = slices.DeleteFunc(models, func(name string) bool { return served[owner(name)] })
	switch {
	case named != nil:
		found.names, found.named = named, true
	case general != nil:
		found.names = general
	default:
		found.names = rest
	}
	return found
}

func holdsStatistics(folder fs.FS, name string) bool {
	return bytes.Contains(readHead(folder, name, 128), []byte("VecNormalize")) // a pickle begins with its class
}

// readStatistics reads a pickled VecNormalize. It gives nil for one that normalises only rewards. frames is how many
// observations it had seen.
func readStatistics(file []byte, observations int) (_ *policy.Normaliser, frames float64, _ error) {
	if len(file) > maxDescription {
		return nil, 0, fmt.Errorf("the file is over the limit of %d bytes", maxDescription)
	}
	wrapper, err := pickle.Decode(file)
	if err != nil {
		return nil, 0, err
	}
	active, ok := pickle.Attribute(wrapper, "norm_obs").(bool)
	if !ok {
		return nil, 0, errors.New("the pickle holds no VecNormalize")
	}
	if !active {
		return nil, 0, nil
	}
	moments := pickle.Attribute(wrapper, "obs_rms")
	mean, _ := array(pickle.Attribute(moments, "mean"))
	variance, _ := array(pickle.Attribute(moments, "var"))
	if len(mean) != observations || len(variance) != observations {
		return nil, 0, fmt.Errorf("they are of %d observations, and the policy has %d", len(mean), observations)
	}
	clip, epsilon := scalar(pickle.Attribute(wrapper, "clip_obs")), scalar(pickle.Attribute(wrapper, "epsilon"))
	if !(clip > 0 && epsilon >= 0) {
		return nil, 0, errors.New("they lack a positive clip_obs or an epsilon")
	}
	n := &policy.Normaliser{Mean: mean}
	if clip < math.MaxFloat32 {
		n.Clip = float32(clip)
	}
	for _, v := range variance {
		n.Std = append(n.Std, float32(math.Sqrt(float64(v)+epsilon)))
	}
	return n, scalar(pickle.Attribute(moments, "count")), nil
}

// array reads a NumPy array or scalar of little-endian floats, or gives nil.
func array(value any) (values []float32, width int) {
	var raw, dtype any
	switch o := pickle.Open(value); o.Maker {
	case "_reconstruct":
		dtype, raw = pickle.Item(o.State, 2), pickle.Item(o.State, 4)
	case "_frombuffer":
		raw, dtype = pickle.Item(o, 0), pickle.Item(o, 1)
	case "scalar":
		dtype, raw = pickle.Item(o, 0), pickle.Item(o, 1)
	}
	content, _ := raw.([]byte)
	kind, _ := pickle.Item(dtype, 0).(string)
	order, _ := pickle.Item(pickle.Open(dtype).State, 1).(string)
	if width = map[string]int{"<f4": 4, "<f8": 8}[order+kind]; width > 0 {
		return floats(content, width), width
	}
	return nil, 0
}

// scalar reads a number, or gives NaN.
func scalar(value any) float64 {
	switch x := value.(type) {
	case float64:
		return x
	case int64:
		return float64(x)
	}
	if values, _ := array(value); len(values) == 1 {
		return float64(values[0])
	}
	return math.NaN()
}
