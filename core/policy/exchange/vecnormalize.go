package exchange

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"strings"

	"github.com/rollscope/rollscope/core/format/pickle"
	"github.com/rollscope/rollscope/core/policy"
)

// normalise gives the policy the VecNormalize statistics that lie beside it, and reports whether there are any.
func (im *Imported) normalise(source Source) (found bool, err error) {
	if source.Folder == nil {
		return false, nil
	}
	names, others := findStatistics(source.Folder, source.Name)
	if len(names) == 0 {
		if len(others) > 0 {
			im.note("the VecNormalize statistics in %s are not named after it, so they were not applied", others[0])
		}
		return false, nil
	}
	if len(names) > 1 {
		return false, fmt.Errorf("its VecNormalize statistics could be %s: keep one", strings.Join(names, " or "))
	}
	file, err := readHead(source.Folder, names[0], maxDescription+1)
	if err == nil {
		im.Policy.Normaliser, err = readStatistics(file, im.Policy.Layers[0].In)
	}
	if err != nil {
		return false, fmt.Errorf("its VecNormalize statistics, %s: %w", names[0], err)
	}
	if im.Policy.Normaliser == nil {
		im.note("the VecNormalize statistics in %s leave observations as they are", names[0])
	} else {
		im.note("observations are normalised by the VecNormalize statistics in %s", names[0])
	}
	return true, nil
}

var (
	statisticsWord = regexp.MustCompile(`(?i)vec[-_ ]?norm(ali[sz]e)?([-_ ]?stats)?`)
	separators     = strings.NewReplacer("_", "", "-", "", ".", "", " ", "")
)

// owner is what remains of a file's name without its extension, its separators and the word VecNormalize.
func owner(name string) string {
	return separators.Replace(strings.ToLower(statisticsWord.ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "")))
}

// findStatistics gives the files that are most likely a model's statistics or, if there are none, those of unknown owners.
func findStatistics(folder fs.FS, model string) (likeliest, others []string) {
	dir, own := path.Dir(model), owner(path.Base(model))
	entries, _ := fs.ReadDir(folder, dir) // a folder that cannot be listed shows none
	var named, inOwnFolder, general, inEnvFolder, rest []string
	models := map[string]bool{own: true}
	for _, entry := range entries {
		if strings.EqualFold(path.Ext(entry.Name()), ".zip") {
			models[owner(entry.Name())] = true
		}
	}
	for _, entry := range entries {
		name := entry.Name()
		whole, says := path.Join(dir, name), statisticsWord.MatchString(name)
		switch family, _ := splitID(name); {
		case entry.IsDir(): // RL Zoo saves ENV.zip, best_model.zip and ENV/vecnormalize.pkl
			inner := path.Join(whole, "vecnormalize.pkl")
			if _, err := fs.Stat(folder, inner); err == nil && owner(name+".") == own {
				inOwnFolder = append(inOwnFolder, inner)
			} else if err == nil && family != name {
				inEnvFolder = append(inEnvFolder, inner)
			}
		case name[0] == '.' || !strings.EqualFold(path.Ext(name), ".pkl") && !strings.EqualFold(path.Ext(name), ".pickle"):
		case owner(name) == own && (says || holdsStatistics(folder, whole)):
			named = append(named, whole)
		case owner(name) == "" && says:
			general = append(general, whole)
		case !models[owner(name)] && (says || holdsStatistics(folder, whole)):
			rest = append(rest, whole)
		}
	}
	for _, names := range [][]string{named, inOwnFolder, general, inEnvFolder} {
		if len(names) > 0 {
			return names, nil
		}
	}
	if len(models) == 1 {
		return rest, nil
	}
	return nil, rest
}

func holdsStatistics(folder fs.FS, name string) bool {
	head, _ := readHead(folder, name, 128) // a pickle begins with its class
	return bytes.Contains(head, []byte("VecNormalize"))
}

func readHead(folder fs.FS, name string, size int64) ([]byte, error) {
	f, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, size))
}

// readStatistics reads a pickled VecNormalize. It gives nil for one that normalises only rewards.
func readStatistics(file []byte, observations int) (*policy.Normaliser, error) {
	if len(file) > maxDescription {
		return nil, fmt.Errorf("the file is over the limit of %d bytes", maxDescription)
	}
	wrapper, err := pickle.Decode(file)
	if err != nil {
		return nil, err
	}
	active, ok := pickle.Attribute(wrapper, "norm_obs").(bool)
	if !ok {
		return nil, errors.New("the pickle holds no VecNormalize")
	}
	if !active {
		return nil, nil
	}
	moments := pickle.Attribute(wrapper, "obs_rms")
	mean, variance := array(pickle.Attribute(moments, "mean")), array(pickle.Attribute(moments, "var"))
	if len(mean) != observations || len(variance) != observations {
		return nil, fmt.Errorf("they are of %d observations, and the policy has %d", len(mean), observations)
	}
	clip, epsilon := scalar(pickle.Attribute(wrapper, "clip_obs")), scalar(pickle.Attribute(wrapper, "epsilon"))
	if !(clip > 0 && epsilon >= 0) {
		return nil, errors.New("they lack a positive clip_obs or an epsilon")
	}
	n := &policy.Normaliser{Mean: mean}
	if clip < math.MaxFloat32 {
		n.Clip = float32(clip)
	}
	for _, v := range variance {
		n.Std = append(n.Std, float32(math.Sqrt(float64(v)+epsilon)))
	}
	return n, nil
}

// array reads a NumPy array or scalar of little-endian floats, or gives nil.
func array(value any) []float32 {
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
	if width := map[string]int{"<f4": 4, "<f8": 8}[order+kind]; width > 0 {
		return floats(content, width)
	}
	return nil
}

// scalar reads a number, or gives NaN.
func scalar(value any) float64 {
	switch x := value.(type) {
	case float64:
		return x
	case int64:
		return float64(x)
	}
	if values := array(value); len(values) == 1 {
		return float64(values[0])
	}
	return math.NaN()
}
