package train

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/train/spec"
)

// OpenRun reads the run in a folder, to resume it.
func OpenRun(folder fs.FS) (*Run, error) {
	text, err := fs.ReadFile(folder, manifestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the folder holds no run that Rollscope trained: it has no %s", manifestFile)
	}
	r := &Run{}
	if err == nil {
		err = json.Unmarshal(text, &r.manifest)
	}
	m := r.manifest
	switch {
	case m.Version > runVersion: // whatever else could not be read
		err = fmt.Errorf("a later Rollscope wrote it (format %d): upgrade this one", m.Version)
	case err == nil && (m.Trials < 1 || m.Name != (&Spec{name: m.Name}).Name()):
		err = errors.New("its name or number of trials is not valid")
	}
	if err := cmp.Or(err, m.Snapshots.Check()); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestFile, err)
	}

	assets, err := readAssets(folder)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", assetsFile, err)
	}
	read := func(name string) (s *Spec) {
		text, failed := fs.ReadFile(folder, specFile(name))
		if failed == nil {
			s, failed = ParseSpec(text, "")
		}
		if failed != nil {
			err = fmt.Errorf("%s: %w", specFile(name), failed)
		} else {
			s.assets = assets
		}
		return s
	}
	r.spec = read(m.Name)
	for t := 0; t < m.Trials && err == nil; t++ {
		r.trials = append(r.trials, read(r.trialName(t)))
	}
	if err != nil {
		return nil, err
	}
	if err := r.check(); err != nil {
		return nil, err
	}
	return r, r.checkSpecs()
}

// SetFrames changes the length of every session, and records it in the folder. Schedules keep the frames that the spec gave them.
func (r *Run) SetFrames(store policy.Store, frames int64) error {
	for _, id := range r.Sessions() {
		state, _ := fs.ReadFile(store, stateFile(r.sessionName(id))) // Open reports one that is damaged
		size, reached := len(state), savedFrames(state)
		if release(size); frames <= reached && frames < r.plans[id.Trial].Bodies[0].MaxFrame {
			return fmt.Errorf("session %d of trial %d has already reached frame %d, so it cannot end at %d", id.Session, id.Trial, reached, frames)
		}
	}
	for _, s := range append([]*Spec{r.spec}, r.trials...) {
		if err := s.SetFrames(frames); err != nil {
			return err
		}
	}
	if err := r.check(); err != nil {
		return err
	}
	return r.write(store)
}

// A seal records a spec as the run saved it. The length stands apart, since a run may be made longer.
type seal struct {
	SHA256 string `json:"sha256"`
	Frames int64  `json:"frames,omitempty"` // of each session of a trial
}

// digest is the hash of a spec's settings but for its length, however they are laid out.
func (s *Spec) digest() string {
	short := &Spec{name: s.name, tree: spec.Clone(s.tree)}
	_ = short.SetFrames(1) // a spec that has no place for a length is hashed as it is
	return fmt.Sprintf("%x", sha256.Sum256(spec.JSON(short.tree)))
}

// checkSpecs refuses a run whose specs were edited, since its sessions would then be no spec's.
func (r *Run) checkSpecs() error {
	const advice = "so the run would not be the one that it describes: undo the edit, or train the edited spec as a new run"
	if r.manifest.Version == 1 { // it has no seals, but without a search its two specs are one
		first := r.savedSpec(r.spec, SessionID{0, -1})
		if !r.manifest.Search && first.digest() != r.savedSpec(r.trials[0], SessionID{0, -1}).digest() {
			return fmt.Errorf("%s or %s was edited, %s", specFile(r.Name()), specFile(r.trialName(0)), advice)
		}
		return nil
	}
	if name := specFile(r.Name()); r.manifest.Specs[name].SHA256 != r.spec.digest() {
		return fmt.Errorf("%s was edited, %s", name, advice)
	}
	for t, trial := range r.trials {
		name := specFile(r.trialName(t))
		sealed := r.manifest.Specs[name]
		if sealed.SHA256 != trial.digest() {
			return fmt.Errorf("%s was edited, %s", name, advice)
		}
		if frames := r.Frames(SessionID{Trial: t}); frames != sealed.Frames {
			r.notices = append(r.notices, fmt.Sprintf("%s was edited: its sessions now end at frame %d, not %d", name, frames, sealed.Frames))
		}
	}
	return nil
}

// CheckResumable refuses a folder in which a session has results but no state, since training it from its start would
// overwrite them. It allows for a crash before the first state was saved, and for a stop in a run that keeps none.
func (r *Run) CheckResumable(folder fs.FS) error {
	for _, id := range r.Sessions() {
		name := r.sessionName(id)
		if _, err := fs.Stat(folder, stateFile(name)); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		iterations, frames := progressIn(folder, name)
		if frames >= r.plans[id.Trial].Bodies[0].MaxFrame || iterations > 1 && r.KeepsState() {
			return fmt.Errorf("session %d of trial %d reached frame %d, but has no %s to go on from, and training it again would overwrite "+
				"its results: restore that file, or train %s as a new run", id.Session, id.Trial, frames, stateFile(name), specFile(r.Name()))
		}
	}
	return nil
}

// progressIn is how far a session has come, by its eval logs and its snapshots. What cannot be read counts for nothing.
func progressIn(folder fs.FS, session string) (iterations int, frames int64) {
	for _, body := range []string{"", "_a*"} {
		logs, _ := fs.Glob(folder, logFile(session+body, "eval")) // a name has no character of a pattern
		for _, name := range logs {
			text, _ := fs.ReadFile(folder, name)
			lines := strings.Split(string(bytes.TrimSpace(text)), "\n")
			lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, divergedRow) })
			if len(lines) == 0 {
				continue
			}
			iterations = max(iterations, len(lines)-1)
			if cells := strings.Split(lines[len(lines)-1], ","); len(cells) > frameColumn {
				frame, _ := strconv.ParseInt(cells[frameColumn], 10, 64)
				frames = max(frames, frame)
			}
		}
		snapshots, _ := fs.Glob(folder, path.Join("model", session+body, "*"+policy.Extension))
		for _, name := range snapshots {
			file, _ := fs.ReadFile(folder, name)
			if p, err := policy.Decode(file); err == nil {
				iterations, frames = max(iterations, p.Iteration+1), max(frames, p.Frames)
			}
		}
	}
	return iterations, frames
}

// FindRun gives the folder of the one run in a zip, which may be the zip itself.
func FindRun(archive fs.FS) (fs.FS, error) {
	atTop, _ := fs.Glob(archive, manifestFile) // the patterns are valid
	inFolder, _ := fs.Glob(archive, "*/"+manifestFile)
	manifests := slices.Concat(atTop, inFolder)
	if len(manifests) != 1 {
		return nil, fmt.Errorf("it must hold one run that Rollscope trained, with its %s, and holds %d", manifestFile, len(manifests))
	}
	return fs.Sub(archive, path.Dir(manifests[0]))
}
