package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rollscope/rollscope/core/format/plain"
)

// A noticeBoard gathers what there is to say of policies, so that each notice is printed once, however many it applies to.
type noticeBoard struct {
	notices []*notice
	posted  map[[2]string]bool // by policy and text
}

type notice struct {
	text     string
	policies []string
}

// post adds the notices that are new for a policy.
func (b *noticeBoard) post(policy string, texts ...string) {
	if b.posted == nil {
		b.posted = map[[2]string]bool{}
	}
	for _, text := range texts {
		if b.posted[[2]string{policy, text}] {
			continue
		}
		b.posted[[2]string{policy, text}] = true
		if i := slices.IndexFunc(b.notices, func(n *notice) bool { return n.text == text }); i >= 0 {
			b.notices[i].policies = append(b.notices[i].policies, policy)
		} else {
			b.notices = append(b.notices, &notice{text, []string{policy}})
		}
	}
}

// take empties the board, and gives a line for each notice, with any traceback below it. The rarest come last, where they are seen.
func (b *noticeBoard) take() (lines []string) {
	slices.SortStableFunc(b.notices, func(x, y *notice) int { return cmp.Compare(len(y.policies), len(x.policies)) })
	for _, n := range b.notices {
		text := n.String()
		line, _, _ := strings.Cut(text, "\nTraceback")
		lines = append(lines, plain.Visible(line)+text[len(line):])
	}
	b.notices = nil
	return lines
}

// asError gives the first few notices whole, since each may be a traceback. It is nil if there are none.
func (b *noticeBoard) asError() (err error) {
	const most = 3
	for _, n := range b.notices[:min(most, len(b.notices))] {
		err = errors.Join(err, errors.New(n.String()))
	}
	if more := len(b.notices) - most; more > 0 {
		err = errors.Join(err, fmt.Errorf("and %d more failures", more))
	}
	return err
}

func (n *notice) String() string {
	const named = 3
	if len(n.policies) > named {
		return fmt.Sprintf("%s and %d more: %s", n.policies[0], len(n.policies)-1, n.text)
	}
	return strings.Join(n.policies, ", ") + ": " + n.text
}

func (c console) warnAll(lines []string) {
	for _, line := range lines {
		c.warn("%s", line)
	}
}
