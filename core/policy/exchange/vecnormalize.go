package exchange

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/envs"
)

// A StatisticsChoice settles which VecNormalize statistics a model takes.
type StatisticsChoice string

// The choices, besides the default.
const (
	NoStatistics     StatisticsChoice = "none"
	StatisticsBeside StatisticsChoice = "beside" // the one file that was found, though it is not shown to be the model's
)

// ErrStatistics is in the error for a model whose VecNormalize statistics are missing or in doubt. [Options] settle it.
var ErrStatistics = errors.New("say which statistics it takes, if any")

// maxRivals is the most other models that are read to learn whether a file of statistics could be theirs.
const maxRivals = 16

// normalise gives the policy its VecNormalize statistics. Another model's would change its score without a sign.
func (im *Imported) normalise(source Source, model *sb3Model, e *envs.Environment) error {
	model.shows = model.evidence(e)
	if model.shows == nothing && slices.ContainsFunc(settingsOf(source), func(s settings) bool { return s.normalised }) {
		model.shows = normalised
	}
	switch {
	case source.Statistics != nil:
		return im.applyStatistics(source.Statistics, "that were given", model)
	case source.VecNormalize == NoStatistics:
		if model.shows == normalised {
			im.note("it was trained under VecNormalize and is played without statistics, so its score may be wrong")
		}
		return nil
	case source.VecNormalize != "" && source.VecNormalize != StatisticsBeside:
		return fmt.Errorf("vecnormalize must be %q, %q or empty, not %q", NoStatistics, StatisticsBeside, source.VecNormalize)
	}

	found := findStatistics(source.Folder, source.Name)
	var shown []string
	for _, name := range found.names {
		shown = append(shown, strings.TrimPrefix(name, RunFolder(source.Name)+"/"))
	}
	switch trusted := found.named || source.VecNormalize == StatisticsBeside; {
	case found.names == nil && model.shows == normalised:
		return fmt.Errorf("it was trained under VecNormalize, whose statistics were not found: put vecnormalize.pkl beside it, or %w", ErrStatistics)
	case found.names == nil:
		return nil
	case !trusted && model.shows == unnormalised:
		im.note("it was trained without VecNormalize, so the statistics in %s were not applied", shown[0])
		return nil
	case len(found.names) > 1:
		return fmt.Errorf("its VecNormalize statistics could be %s: keep one, or %w", strings.Join(shown[:min(3, len(shown))], " or "), ErrStatistics)
	case !trusted && (model.shows != normalised || hasRival(source.Folder, found.unserved, model, e)):
		return fmt.Errorf("the VecNormalize statistics in %s may be another model's: name the file after this one, or %w", shown[0], ErrStatistics)
	}
	file, err := readFile(source.Folder, found.names[0], maxDescription)
	if err != nil {
		return fmt.Errorf("its VecNormalize statistics in %s: %w", shown[0], err)
	}
	if found.named { // in the same words for each checkpoint of a run, so that they can be summed up
		return im.applyStatistics(file, "that are named after it", model)
	}
	return im.applyStatistics(file, "in "+shown[0], model)
}

func (im *Imported) applyStatistics(file []byte, which string, model *sb3Model) error {
	const drift = 1.5 // times the model's frames, past which the statistics may have moved
	normaliser, frames, err := readStatistics(file, im.Policy.Layers[0].In)
	im.Policy.Normaliser = normaliser
	switch {
	case err != nil:
		return fmt.Errorf("the VecNormalize statistics %s: %w", which, err)
	case normaliser == nil:
		im.note("the VecNormalize statistics %s leave observations as they are", which)
	case model.shows == unnormalised:
		im.note("it was trained without VecNormalize and is played with the statistics %s, so its score may be wrong", which)
	case model.Frames > 0 && frames > drift*model.Frames:
		im.note("observations are normalised by the VecNormalize statistics %s, which are from later in the training, so its score may differ", which)
	default:
		im.note("observations are normalised by the VecNormalize statistics %s", which)
	}
	return nil
}

// hasRival reports whether one of the other models is from another training, which may have used VecNormalize too.
func hasRival(folder fs.FS, others []string, model *sb3Model, e *envs.Environment) bool {
	for i := 0; i < len(others); i += 1 + len(others)/maxRivals {
		if other := describeAt(folder, others[i]); other != nil && other.Started != model.Started && other.evidence(e) != unnormalised {
			return true
		}
	}
	return false
}

// describeAt gives nil for a file that is no model.
func describeAt(folder fs.FS, name string) *sb3Model {
	file, err := openAt(folder, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	archive, err := zip.NewReader(file, file.size)
	if err != nil {
		return nil
	}
	model, _ := readDescription(archive)
	return model
}
