package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// content is the bytes of a file.
type content struct {
	*bufio.Reader
	random io.ReaderAt // nil for a stream
	size   int64       // an estimate, if inflated
	meter  *meter      // of the file itself
}

func (f *file) readContent(in content) error {
	head, err := in.Peek(1024)
	switch {
	case f.inStore != "":
		return f.readStoreFile(in)
	case len(head) == 0 && !errors.Is(err, io.EOF):
		return err
	case len(head) == 0:
		return errNoData
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("PK\x05\x06")):
		return f.readZip(in)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return f.readGzip(in)
	}
	isPack := bytes.HasPrefix(head, []byte(packMagic))
	if err := screenContent(head); err != nil && !isPack {
		return err
	}
	if !f.inflated && f.size > f.options.MaxFileBytes {
		return tooLarge("it is larger than", f.options.MaxFileBytes, "a log file")
	}
	if isPack {
		return f.readPack(in)
	}
	if bytes.HasPrefix(head, []byte(wandbMagic)) {
		return f.readWandb(in)
	}
	if isRecordHeader(head) || strings.Contains(path.Base(f.name), "tfevents") && bytes.IndexByte(head, 0) >= 0 {
		return f.readEvents(in)
	}
	return decoded(in, func(text *bufio.Reader) error { return f.readText(in, text) })
}

// decoded calls read with the content as UTF-8.
func decoded(in content, read func(text *bufio.Reader) error) error {
	return buffered(transform.NewReader(in, unicode.BOMOverride(unicode.UTF8.NewDecoder())), read)
}

func (f *file) readText(in content, text *bufio.Reader) error {
	head, _ := text.Peek(1024)
	start := bytes.TrimSpace(head)
	switch ext := f.extension(); {
	case bytes.IndexByte(head[:min(len(head), 16)], 0) >= 0:
		return notLog{"it is binary data of no known log format (or UTF-16 with no byte-order mark)"}
	case ext == ".yml" || ext == ".yaml":
		return f.readYAML(text)
	case len(start) > 0 && (start[0] == '{' || start[0] == '[' && startsArray.Match(start)), ext == ".jsonl",
		ext == ".json" && bytes.IndexAny(start, "/#`") == 0: // a comment or a code fence
		return f.readJSON(in, text)
	case listedSettings.MatchString(f.name):
		return f.readListedSettings(text)
	}
	log := &delimitedLog{}
	lines := log.lines(f, text)
	var err error
	log.Reader, err = table.NewReader(lines, table.Options{Decimal: f.options.Decimal, EndsLines: f.endsLines}, &f.problems)
	switch {
	case err == nil:
		return log.read(f, in, lines)
	case lines.Err() != nil:
		return lines.Err()
	case len(start) == 0:
		return errNoData
	case errors.Is(err, table.ErrNotTable):
		return notLog{"it is not a log: it holds no table of numbers, JSON Lines or TensorBoard events"}
	}
	return err
}

// limitError is the error for input past a limit.
type limitError struct{ error }

func tooLarge(what string, limit int64, of string) error {
	size := fmt.Sprintf("%d bytes", limit)
	for _, unit := range []struct {
		bytes int64
		name  string
	}{{1e6, "MB"}, {1 << 20, "MB"}, {1e9, "GB"}, {1 << 30, "GB"}} {
		if limit%unit.bytes == 0 {
			size = fmt.Sprintf("%d %s", limit/unit.bytes, unit.name)
		}
	}
	return limitError{fmt.Errorf("%s the limit of %s for %s", what, size, of)}
}
