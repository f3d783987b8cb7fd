package drop

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"
)

func TestBehavesLikeAFileSystem(t *testing.T) {
	names := []string{"run/seed 2/log.csv", "top.csv", "run/seed 1/log.csv", "run/spéc.json"}
	files := []File{{Path: "run/empty", Content: strings.NewReader("")}}
	for _, name := range names {
		files = append(files, File{Path: name, Size: int64(len(name)), Content: strings.NewReader(name)})
	}
	if err := fstest.TestFS(FS(files), append(names, "run/empty")...); err != nil {
		t.Fatal(err)
	}
}

func TestReadsAnyRangeAcrossBlocks(t *testing.T) {
	content := make([]byte, 2*blockSize+1000)
	for i := range content {
		content[i] = byte(i % 251)
	}
	f, err := FS([]File{{Path: "big", Size: int64(len(content)), Content: bytes.NewReader(content)}}).Open("big")
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(content)).Draw(t, "from")
		got := make([]byte, rapid.IntRange(0, len(content)).Draw(t, "length"))
		n, err := f.(io.ReaderAt).ReadAt(got, int64(from))
		if want := content[from:min(from+len(got), len(content))]; !bytes.Equal(got[:n], want) || n < len(got) && !errors.Is(err, io.EOF) {
			t.Fatalf("read %d bytes, want %d; %v", n, len(want), err)
		}
	})
}

type source func(p []byte) (int, error)

func (s source) ReadAt(p []byte, _ int64) (int, error) { return s(p) }

func TestReadsNothingUntilAskedAndPassesFailuresOn(t *testing.T) {
	moved, reads := errors.New("moved"), 0
	files := FS([]File{{Path: "a/log.csv", Size: 10, Content: source(func([]byte) (int, error) { reads++; return 0, moved })}})
	if info, err := fs.Stat(files, "a/log.csv"); err != nil || info.Size() != 10 || reads != 0 {
		t.Fatalf("stat gave %v, %v after %d reads", info, err, reads)
	}
	if _, err := fs.ReadFile(files, "a/log.csv"); !errors.Is(err, moved) {
		t.Errorf("read gave %v", err)
	}
}
