package train

import (
	"errors"
	"fmt"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/core/format/archive"
	"github.com/rollscope/rollscope/core/policy"
	"github.com/rollscope/rollscope/core/policy/nn"
)

const (
	stateFormat  = "rollscope-session"
	stateVersion = 2
)

// Save returns everything on which the rest of the session depends, as a safetensors file.
func (s *Session) Save() ([]byte, error) { return archive.Save(s.archive) }

// Restore puts a new session where a saved one of the same spec and seed stood. The spec may now have more frames.
// From there on the session gives the same bits as one that was never interrupted.
func (s *Session) Restore(file []byte) error {
	if err := archive.Load(file, s.archive); err != nil {
		return err
	}
	for _, b := range s.bodies {
		if !b.done() {
			b.train.reopen()
			b.eval.reopen()
		}
	}
	return nil
}

// savedFrames is how far a saved session's furthest body has come, or 0 if the file cannot be read.
func savedFrames(file []byte) (frames int64) {
	_ = archive.Load(file, func(ar archive.Archive) { archive.Value(ar, "frames", &frames) })
	return frames
}

func (s *Session) archive(ar archive.Archive) {
	format, version, numerics := stateFormat, stateVersion, ir.TrainingVersion
	archive.Value(ar, "format", &format)
	archive.Value(ar, "version", &version)
	archive.Value(ar, "numerics", &numerics)
	if format != stateFormat {
		ar.Fail(errors.New("it is not the state of a session"))
	}
	if version > stateVersion || numerics > ir.TrainingVersion {
		ar.Fail(fmt.Errorf("a later Rollscope wrote it (format %d, arithmetic %d): upgrade this one", version, numerics))
	}
	archive.Value(ar, "nanoseconds", (*int64)(&s.elapsed))
	var frames int64
	for _, b := range s.bodies {
		frames = max(frames, b.Frames())
	}
	archive.Value(ar, "frames", &frames)
	for i, a := range s.agents {
		a.Archive(ar.In("agent", i))
	}
	for i, b := range s.bodies {
		b.archive(ar.In("body", i))
	}
}

func (b *body) archive(ar archive.Archive) {
	b.train.archive(ar.In("train"))
	b.eval.archive(ar.In("eval"))
	ar, hasBest := ar.In("best"), b.best != nil
	if archive.Value(ar, "exists", &hasBest); !hasBest || ar.Failed() {
		return
	}
	if ar.Loading() {
		var err error
		if b.best, err = b.Policy(); err != nil { // for its shapes
			ar.Fail(err)
			return
		}
	}
	archive.Value(ar, "score", &b.best.Score)
	archive.Value(ar, "iteration", &b.best.Iteration)
	archive.Value(ar, "frames", &b.best.Frames)
	archiveNetwork(ar, b.best.Normaliser, b.best.Layers)
	if e := b.best.Encoder; e != nil {
		archiveNetwork(ar.In("encoder"), e.Normaliser, e.Layers)
	}
	for name, value := range b.best.Training {
		archive.Value(ar.In("training"), name, &value)
		b.best.Training[name] = value
	}
}

func archiveNetwork(ar archive.Archive, n *policy.Normaliser, layers []policy.Layer) {
	nn.ArchiveLayers(ar, layers)
	if n != nil {
		ar.Floats("mean", &n.Mean, archive.Exactly(len(n.Mean)))
		ar.Floats("std", &n.Std, archive.Exactly(len(n.Std)))
	}
}
