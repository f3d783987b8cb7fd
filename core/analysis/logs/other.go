package logs

import (
	"bytes"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
)

// These errors say why a file that is not a log was left alone. Any other gets a warning.
type (
	// ignored never gets one.
	ignored string
	// byProduct gets one only outside every run's folder.
	byProduct string
	// notLog is a by-product if it is named like a program's console output.
	notLog struct{ reason string }
)

func (e ignored) Error() string   { return string(e) }
func (e byProduct) Error() string { return string(e) }
func (e notLog) Error() string    { return e.reason }

var errNoData = errors.New("it holds no data")

const (
	aPickle = byProduct("it is a pickle, and those are never loaded")
	aModel  = byProduct("it is a saved model, not a log")
)

var (
	byProducts = map[byProduct]string{
		aPickle: ".pkl .pickle .joblib .dill",
		aModel:  ".pt .pth .ckpt .safetensors .onnx .h5 .hdf5 .pb .pbtxt .index .meta .msgpack .cleanrl_model .keras .state .nn .d3",
		"it is a picture, video or document, not a log": ".png .jpg .jpeg .gif .svg .pdf .eps .mp4 .webm .avi .html .md .tex .ipynb",
	}
	codeExtensions = set(".py .pyc .sh .diff .patch .toml .lock .jinja .xml .gin")
	wandbDebug     = regexp.MustCompile(`(^|/)debug-(internal|core|cli[^/]*)\.log$|(^|/)wandb/debug\.log$`)
	// modelParts matches the files that Hugging Face saves with a model, which are not a run's settings.
	modelParts    = regexp.MustCompile(`^(tokenizer(_config)?|(generation|preprocessor)_config|special_tokens_map|added_tokens|vocab|merges)$`)
	consoleOutput = regexp.MustCompile(`(?i)\.(log|out|err)$|_log\.txt$|(^|/)(log|debug|std(out|err)|cout|out(put)?|error|command|cmd|requirements|git\w*|checkpoint|params|args)[-\w]*(\.txt)?$|\.data-\d+-of-\d+$`)
	// inCheckpoint matches the files of a saved training, which take any form.
	inCheckpoint = regexp.MustCompile(`(?i)(^|/)(checkpoints?|ckpts?)([-_]\w+)?/`)
)

// OutputPrefix starts the names of the results that are not SLM Lab's, so that they are never read as logs.
const OutputPrefix = "rollscope_"

var outputName = regexp.MustCompile(`^` + OutputPrefix + `(report$|scores$|table_|figure_|plotted|inputs|captions)`)

// screenName returns why a file need not be opened, going by its name.
func screenName(e entry) error {
	if outputName.MatchString(e.stem()) {
		return ignored("it is the result of an earlier analysis")
	}
	if path.Base(e.name) == OutputPrefix+"task.bin" {
		return ignored("it is a run's model or motions, not a log")
	}
	if wandbDebug.MatchString(e.name) {
		return ignored("it is Weights & Biases' log of its own workings")
	}
	if modelParts.MatchString(e.stem()) {
		return aModel
	}
	if codeExtensions[e.extension()] && !e.chosen {
		return ignored("it is code, not a log")
	}
	for reason, extensions := range byProducts {
		if slices.Contains(strings.Fields(extensions), e.extension()) {
			return reason
		}
	}
	return screenLabFile(e)
}

var errWorkbook = errors.New("it is a spreadsheet workbook; save the sheet as CSV")

// screenContent recognises binary files that are often taken for logs.
func screenContent(head []byte) error {
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(head, []byte(p)) })
	}
	switch {
	case isRecordHeader(head):
		return nil
	case starts("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"):
		return aPickle
	case starts("\xd0\xcf\x11\xe0"):
		return errWorkbook
	case starts("\x93NUMPY"):
		return byProduct("it is a bare NumPy array, which does not say what it holds; save it as CSV with a header")
	case starts("PAR1", "ARROW1", "SQLite format"):
		return errors.New("it is a Parquet, Arrow or SQLite file; export the table as CSV")
	case starts("7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "BZh9", "\x28\xb5\x2f\xfd"), len(head) > 262 && string(head[257:262]) == "ustar":
		return errors.New("it is an archive of a kind that is not read; unpack it, or use zip")
	}
	return nil
}
