package emit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// maxHeld is how many words a leader may keep in registers from one stage to the next.
const maxHeld = 40

// memory says where one kernel keeps each buffer:
//   - in a leader's registers, if it is a few words that no other thread needs, like an episode's state;
//   - in shared memory, if it fits and is Local, or holds weights that a loop uses again and again;
//   - otherwise in device memory: a Local buffer in the group's part of the scratch space, any other in its own allocation.
//
// A Local buffer in memory is laid out as [row][lane of the group].
type memory struct {
	usages                    []*usage
	homes                     map[*ir.Buffer]*home
	arguments                 []*ir.Buffer
	sharedWords, scratchWords int
	groupLanes                int
	divided                   bool // the kernel takes several launches
}

type home struct {
	name   string // of the argument, and the stem of the registers' names
	held   bool
	array  string
	offset int // of the buffer's word 0 in array
	parked int // and in the scratch space, between the launches of a divided kernel
}

const (
	sharedArray  = "shared"
	scratchArray = "scratch"
)

func arrange(k *ir.Kernel, s shape, divided bool) *memory {
	found := survey{shape: s}
	found.steps(k.Body, true)
	m := &memory{usages: found.usages, homes: map[*ir.Buffer]*home{}, sharedWords: voteWords, groupLanes: s.lanes, divided: divided}
	held := 0
	var rest []*usage
	for i, u := range m.usages {
		h := &home{name: fmt.Sprintf("b%d", i)}
		m.homes[u.buffer], h.array = h, h.name
		if !u.buffer.Local {
			m.arguments = append(m.arguments, u.buffer)
		}
		switch {
		case !s.heavy && u.fixed && (u.buffer.Local && !divided || !u.buffer.Local && u.looped && u.written) && held+len(u.words) <= maxHeld:
			h.held = true
			held += len(u.words)
		case u.buffer.Local || u.uniform && u.looped:
			rest = append(rest, u)
		}
	}

	slices.SortStableFunc(rest, func(a, b *usage) int { return cmp.Compare(m.extent(a).words, m.extent(b).words) })
	for _, u := range rest {
		h, e := m.homes[u.buffer], m.extent(u)
		switch {
		case 4*(m.sharedWords+e.words) <= s.sharedBytes:
			h.array, h.offset = sharedArray, m.sharedWords-e.first
			m.sharedWords += e.words
			if divided && u.buffer.Local {
				h.parked = m.scratchWords
				m.scratchWords += e.words
			}
		case u.buffer.Local:
			h.array, h.offset = scratchArray, m.scratchWords
			m.scratchWords += e.words
		}
	}
	return m
}

// extent is the part of a buffer that a group needs, widened to whole vectors.
type extent struct{ first, words int }

func (m *memory) extent(u *usage) extent {
	if u.buffer.Local {
		return extent{0, ir.Blocks(u.buffer.Words) * m.groupLanes}
	}
	first := u.low / 4 * 4
	return extent{first, ceilDiv(u.high+1-first, 4) * 4}
}

// address is a word of an array, at a linear function of the kernel's variables.
type address struct {
	array  string
	offset int
	terms  []term
	lane   int // words from one lane to the next, within a block
	scale  int // words of the array for each word of a stride in the program
}

type term struct {
	variable string
	stride   int
}

func counter(i int) string { return fmt.Sprintf("c%d", i) }

// locate finds ref, for the variables slot (the lane's place in the group), lane (in its block) and the counters.
func (m *memory) locate(ref ir.Ref) address {
	h := m.homes[ref.Buffer]
	a, lane := address{array: h.array, offset: h.offset, lane: ref.Lane, scale: 1}, "lane"
	if ref.Buffer.Local {
		a.scale, lane = m.groupLanes/ir.Lanes, "slot"
	}
	for i, stride := range ref.Strides {
		a = a.along(counter(i), stride)
	}
	if ref.Lane != 0 {
		a.terms = append(a.terms, term{lane, ref.Lane})
	}
	return a.plus(ref.Offset)
}

func (a address) plus(words int) address {
	a.offset += words * a.scale
	return a
}

func (a address) plusLanes(lanes int) address {
	a.offset += lanes * a.lane
	return a
}

func (a address) along(variable string, stride int) address {
	if stride != 0 {
		a.terms = append(slices.Clip(a.terms), term{variable, stride * a.scale})
	}
	return a
}

func (a address) String() string {
	var sum []string
	for _, t := range a.terms {
		if t.stride == 1 {
			sum = append(sum, t.variable)
		} else {
			sum = append(sum, fmt.Sprintf("%s * %d", t.variable, t.stride))
		}
	}
	if a.offset != 0 || len(sum) == 0 {
		sum = append(sum, fmt.Sprint(a.offset))
	}
	return fmt.Sprintf("%s[%s]", a.array, strings.Join(sum, " + "))
}

// word names the register or the element that holds ref. All are floats, whatever their bits stand for.
func (m *memory) word(ref ir.Ref) string {
	if h := m.homes[ref.Buffer]; h.held {
		return fmt.Sprintf("%s_%d", h.name, ref.Offset)
	}
	return m.locate(ref).String()
}
