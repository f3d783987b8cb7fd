package share

import (
	"bytes"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rollscope/rollscope/core/engine/ir"
)

// sample was written with Python's zlib and base64 from the layout in docs/formats.md. It must open for ever.
const sample = "ASGogukqAQEAq1YqSy0qzszPU7Iy1FFKy8wpSS1SslIqKMhXqgUA"

func TestSampleOpens(t *testing.T) {
	got, err := Decode(sample)
	if err != nil || got.Kind != View || got.Version != 1 || got.Notice != "" || string(got.Payload) != `{"version":1,"filter":"ppo"}` {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestKindsKeepTheirCodes(t *testing.T) {
	for code, want := range []Kind{"", View, Analysis, Lesson, Evaluation, Verdict, Replay} {
		if got, _, _ := formatOf(byte(code)); got != want {
			t.Errorf("code %d is %q, and stored links have it as %q", code, got, want)
		}
	}
}

func drawLink(t *rapid.T) (kind Kind, payload []byte, text string) {
	kind = rapid.SampledFrom(slices.Sorted(maps.Keys(formats))).Draw(t, "kind")
	payload = rapid.SliceOfN(rapid.Byte(), 0, 400).Draw(t, "payload")
	text, err := Encode(kind, payload)
	if err != nil {
		t.Fatal(err)
	}
	return kind, payload, text
}

func TestLinkSurvivesMail(t *testing.T) {
	alphabet := regexp.MustCompile(`^[\w-]*[A-Za-z0-9]$`)
	rapid.Check(t, func(t *rapid.T) {
		kind, payload, text := drawLink(t)
		at := rapid.IntRange(0, len(text)).Draw(t, "at")
		mailed := text[:at] + rapid.SampledFrom([]string{"", "\r\n", " ", "%20", "%0D%0A"}).Draw(t, "break") + text[at:] +
			rapid.SampledFrom([]string{"", ".", ").", "%3E", "_", " and more"}).Draw(t, "tail")
		got, err := DecodeAs(kind, mailed)
		if err != nil || !bytes.Equal(got.Payload, payload) || got.Notice != "" || !alphabet.MatchString(text) {
			t.Fatalf("%q gives %+v, %v", mailed, got, err)
		}
	})
}

func TestEveryCutSaysSo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind, payload, text := drawLink(t)
		sealed, _ := Seal(kind, payload)
		for n := range (8*len(sealed) + 5) / 6 {
			if _, err := Decode(text[:n] + rapid.SampledFrom([]string{"", "…"}).Draw(t, "tail")); !errors.Is(err, ErrCut) {
				t.Fatalf("%d of %d characters give %v", n, len(text), err)
			}
		}
	})
}

func TestNoChangedByteOpens(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind, payload, _ := drawLink(t)
		sealed, _ := Seal(kind, payload)
		sealed[rapid.IntRange(0, len(sealed)-1).Draw(t, "at")] ^= rapid.ByteMin(1).Draw(t, "change")
		if got, err := Open(sealed); err == nil {
			t.Fatalf("it opens as %+v", got)
		}
	})
}

func TestAnyTextIsRefusedInWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		_, err := Decode(rapid.SampledFrom([]string{"", "AQ", "Af______________"}).Draw(t, "start") + rapid.String().Draw(t, "text"))
		if !errors.Is(err, ErrCut) && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
			t.Fatal(err)
		}
	})
}

func TestNewerLinkSaysSo(t *testing.T) {
	replay := formats[Replay]
	for name, sealed := range map[string][]byte{
		"envelope":   {envelope + 1, 9, 9},
		"kind":       seal([3]byte{200, 1, 0}, nil),
		"format":     seal([3]byte{replay.code, replay.version + 1, ir.NumericsVersion}, nil),
		"arithmetic": seal([3]byte{replay.code, replay.version, ir.NumericsVersion + 1}, nil),
	} {
		if _, err := Decode(Text(sealed)); !errors.Is(err, ErrNewer) {
			t.Errorf("a newer %s gives %v", name, err)
		}
	}
}

func TestOlderArithmeticOpensWithNotice(t *testing.T) {
	got, err := Open(seal([3]byte{formats[Lesson].code, 1, ir.NumericsVersion - 1}, []byte("seed")))
	if err != nil || string(got.Payload) != "seed" || !strings.Contains(got.Notice, "older Rollscope") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestLimitHoldsBothWays(t *testing.T) {
	f := formats[Lesson]
	if text, err := Encode(Lesson, make([]byte, f.limit)); err != nil {
		t.Error(err)
	} else if _, err := Decode(text); err != nil {
		t.Error(err)
	}
	_, sealing := Seal(Lesson, make([]byte, f.limit+1))
	_, opening := Open(seal([3]byte{f.code, f.version, ir.NumericsVersion}, make([]byte, 100*f.limit)))
	for _, err := range []error{sealing, opening} {
		if err == nil || !strings.Contains(err.Error(), "limit of "+size(f.limit)) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOtherKindIsNamed(t *testing.T) {
	if _, err := DecodeAs(Lesson, sample); err == nil || !strings.Contains(err.Error(), `"view"`) {
		t.Errorf("got %v", err)
	}
}
