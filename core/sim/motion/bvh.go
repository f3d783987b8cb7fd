package motion

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

const maxBVHJoints = 1024

// bvh is a checked BVH file. Its frames stay text, which takes less memory than their numbers would.
type bvh struct {
	take             // End Sites are among its joints
	drives   []drive // by joint
	channels int
	rows     [][]byte
}

// drive says how a row moves a joint.
type drive struct {
	channels []channel
	// additive says that position channels add to the offset. In most files they replace it.
	additive bool
}

type channel struct {
	rotation bool
	axis     int
}

// scanner splits text into lines and words. After its first error it yields only empty words.
type scanner struct {
	text, rest []byte // what follows the current line, and what is left of it
	line       int
	err        error
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", s.line, fmt.Sprintf(format, args...))
	}
}

// fill moves on until there is something left of the line, and reports whether there is.
func (s *scanner) fill() bool {
	for s.rest = bytes.TrimSpace(s.rest); len(s.rest) == 0 && len(s.text) > 0; s.line++ {
		end := bytes.IndexAny(s.text, "\r\n")
		if end < 0 {
			end = len(s.text)
		}
		s.rest, s.text = bytes.TrimSpace(s.text[:end]), bytes.TrimPrefix(bytes.TrimPrefix(s.text[end:], []byte("\r")), []byte("\n"))
	}
	return len(s.rest) > 0 && s.err == nil
}

func (s *scanner) word() string {
	if !s.fill() {
		s.fail("the file is cut short before its first frame")
		return ""
	}
	end := bytes.IndexAny(s.rest, " \t\u00a0{}")
	if end < 0 {
		end = len(s.rest)
	}
	word := s.rest[:max(end, 1)]
	s.rest = s.rest[len(word):]
	return string(word)
}

// expect passes over keywords, in any case and with or without a colon after each.
func (s *scanner) expect(keywords ...string) {
	for _, keyword := range keywords {
		if !s.fill() || len(s.rest) < len(keyword) || !strings.EqualFold(string(s.rest[:len(keyword)]), keyword) {
			s.fail("%.30q stands where %q belongs", s.word(), keyword)
			return
		}
		s.rest = bytes.TrimPrefix(bytes.TrimSpace(s.rest[len(keyword):]), []byte(":"))
	}
}

// number is NaN for a word that is no number. Exporters follow the locale, and a comma has no other use in BVH.
func number(word string) float64 {
	v, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

func (s *scanner) number(what string) float64 {
	word := s.word()
	if !usable(number(word)) {
		s.fail("%s is %.30q, where a finite number belongs", what, word)
	}
	return number(word)
}

func (r *reader) bvh(text []byte) (*Clip, error) {
	b, err := r.parseBVH(text)
	if err != nil {
		return nil, err
	}
	key := b.ownPoses(r.character)
	if key == nil || len(r.JointMap) > 0 {
		return r.retarget(r.name, &b.take, r.JointMap, vec{})
	}
	frames, err := resample(b.times(), key, r.character)
	if err != nil {
		return nil, err
	}
	return r.clip(r.name, frames), nil
}

// parseBVH checks every line, so that no later use of the file can fail.
func (r *reader) parseBVH(text []byte) (*bvh, error) {
	b, s := &bvh{}, &scanner{text: text}
	s.expect("HIERARCHY", "ROOT")
	b.parseJoint(s, -1, false)
	if s.fill() && bytes.HasPrefix(s.rest, []byte("ROOT")) {
		s.fail("a second skeleton starts here, and a file may have only one")
	}
	s.expect("MOTION", "Frames")
	count := s.number("the count of frames")
	if count < 2 || count != math.Floor(count) {
		s.fail("a clip needs a whole number of frames, at least 2, not %g", count)
	}
	s.expect("Frame", "Time")
	if b.frameTime = s.number("the frame time"); b.frameTime < minFrameTime || b.frameTime > maxFrameTime {
		s.fail("the frame time is %g, and must be from %g to %g seconds", b.frameTime, minFrameTime, maxFrameTime)
	}
	if _, err := steps((count-1)*b.frameTime, r.character); err != nil {
		s.fail("%v", err)
	}
	if s.err != nil {
		return nil, s.err
	}
	for ; s.fill() && len(b.rows) < int(count); s.rest = nil {
		b.checkFrame(s)
		b.rows = append(b.rows, s.rest)
	}
	switch {
	case len(b.rows) < int(count):
		s.fail("the file is cut short: it announces %.0f frames and has %d", count, len(b.rows))
	case s.fill():
		r.notice("line %d and those after it are left out, because the file announces only %.0f frames", s.line, count)
	}
	if s.err != nil {
		return nil, s.err
	}
	if b.channels == 0 {
		return nil, errors.New("its joints have no channels")
	}
	b.frames, b.local = len(b.rows), b.place
	for i, placed := range b.local(b.frames - 1) {
		b.drives[i].additive = i > 0 && placed.at.length() < b.joints[i].offset.length()/4 // no bone shrinks that much
	}
	return b, nil
}

func (b *bvh) parseJoint(s *scanner, parent int, end bool) {
	var name []string // it may have spaces
	for word := s.word(); word != "{" && s.err == nil; word = s.word() {
		if name = append(name, word); strings.EqualFold(word, "OFFSET") && len(name) > 1 || len(name) > 16 {
			s.fail(`a "{" is missing after %.30q`, name[0])
		}
	}
	j := joint{name: strings.Join(name, " "), parent: parent}
	if end {
		j.name = b.joints[parent].name + endSuffix
	}
	index := len(b.joints)
	if b.joints, b.drives = append(b.joints, j), append(b.drives, drive{}); index == maxBVHJoints {
		s.fail("a skeleton may have at most %d joints and end sites", maxBVHJoints)
	}
	for s.err == nil {
		switch word := s.word(); strings.ToUpper(word) {
		case "OFFSET":
			b.joints[index].offset = vec{s.number("an offset"), s.number("an offset"), s.number("an offset")}
		case "CHANNELS":
			b.parseChannels(s, index)
		case "JOINT", "END":
			b.parseJoint(s, index, strings.EqualFold(word, "End"))
		case "}":
			return
		default:
			s.fail(`%.30q stands in the joint %.30q, where OFFSET, CHANNELS, JOINT, End Site or "}" belongs`, word, j.name)
		}
	}
}

func (b *bvh) parseChannels(s *scanner, index int) {
	count := s.number("the count of channels")
	if index != len(b.joints)-1 {
		s.fail("a joint's CHANNELS must come before its children")
	}
	for i := 0; float64(i) < count && s.err == nil; i++ {
		word := s.word()
		name := strings.ToLower(word) + " "
		axis, kind := strings.IndexByte("xyz", name[0]), strings.TrimSpace(name[1:])
		if axis < 0 || kind != "position" && kind != "rotation" {
			s.fail("%.30q is not a channel such as Xposition or Zrotation", word)
		}
		b.drives[index].channels = append(b.drives[index].channels, channel{kind == "rotation", axis})
		b.channels++
	}
}

func (b *bvh) checkFrame(s *scanner) {
	count := 0
	for word := range bytes.FieldsSeq(s.rest) {
		if count++; !usable(number(string(word))) {
			s.fail("frame %d has %.30q as value %d, where a finite number belongs", len(b.rows), word, count)
			return
		}
	}
	if count != b.channels {
		s.fail("frame %d has %d values, and the skeleton has %d channels", len(b.rows), count, b.channels)
	}
}

// place reads a row.
func (b *bvh) place(row int) []placement {
	placed, words := b.atRest(), strings.Fields(string(b.rows[row]))
	for i, d := range b.drives {
		for _, ch := range d.channels {
			v := number(words[0])
			switch words = words[1:]; {
			case ch.rotation:
				placed[i].turned = placed[i].turned.mul(turn([]vec{axisX, axisY, axisZ}[ch.axis], v*degree))
			case d.additive:
				placed[i].at[ch.axis] += v
			default:
				placed[i].at[ch.axis] = v
			}
		}
	}
	return placed
}
