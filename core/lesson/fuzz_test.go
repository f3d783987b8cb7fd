package lesson

import (
	"os"
	"strings"
	"testing"

	"github.com/rollscope/rollscope/core/share"
	"github.com/rollscope/rollscope/internal/fuzztest"
)

// FuzzLessons tries bytes as a lesson's file, and as the payload of a link that a student hands in.
func FuzzLessons(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/lesson-v1.json")))
	for address := range strings.FieldsSeq(string(must(os.ReadFile("testdata/links-v1.txt")))) {
		_, fragment, _ := strings.Cut(address, "#")
		f.Add(must(share.Decode(fragment)).Payload)
	}
	lessons := catalogue{}
	f.Fuzz(func(t *testing.T, text []byte) {
		fuzztest.Bounded(t, 32e6, func() {
			_, _ = parseFile(text)
			fragment, _ := share.Encode(share.Lesson, text)
			opened, err := lessons.open(textRequest{fragment})
			if err != nil {
				return
			}
			if _, err := lessons.seal(sealRequest{opened.Link}); err != nil {
				t.Fatalf("a link that opens cannot be made again: %v", err)
			}
			if run := opened.Link.Run; run != nil {
				_, _ = lessons.compare(compareRequest{[]entry{{Setup: opened.Link.Setup, submission: *run}}})
			}
		}, text)
	})
}
