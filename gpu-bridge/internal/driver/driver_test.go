package driver

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/rollscope/rollscope/core/engine/ir"
	"github.com/rollscope/rollscope/gpu-bridge/internal/emit"
)

// counting is a device that only compiles. It accepts the binaries of its own generation.
type counting struct {
	Device
	version, generation string
	compilations        int
}

func (c *counting) Compiler() string { return c.version }

func (c *counting) Compile(source string) ([]byte, error) {
	c.compilations++
	return []byte(c.generation + source), nil
}

func (c *counting) Start(binary []byte, _ []emit.Kernel) (Queue, error) {
	if string(binary[:1]) != c.generation {
		return nil, errors.New("invalid binary")
	}
	return nil, nil
}

func TestCompilesOnlyWhenItMust(t *testing.T) {
	device := &counting{version: "1", generation: "a"}
	backend := Backend{device, Cache(filepath.Join(t.TempDir(), "kernels"))}
	start := func(event, source string, want int) {
		t.Helper()
		device.compilations = 0
		if _, err := backend.start(emit.Module{Source: source}); err != nil || device.compilations != want {
			t.Errorf("%s: %d compilations, want %d; %v", event, device.compilations, want, err)
		}
	}
	start("at first", "x", 1)
	start("again", "x", 0)
	start("other source", "y", 1)
	device.version = "2"
	start("another compiler", "x", 1)
	device.generation = "b"
	start("a binary that the driver refuses", "x", 1)
	start("its replacement", "x", 0)

	path := backend.Cache.path("2\x00x")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, damaged := range [][]byte{nil, data[:10], data[:len(data)-1], append(data, 0)} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		start("a damaged file", "x", 1)
	}
	for _, backend.Cache = range []Cache{"", Cache(filepath.Join(path, "below a file"))} {
		start("no cache", "x", 1)
		start("no cache again", "x", 1)
	}
}

func TestReadsAStoredSample(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/cache")); err != nil {
		t.Fatal(err)
	}
	if got := string(Cache(dir).get("key")); got != "binary" {
		t.Errorf("got %q", got)
	}
}

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	cache := Cache(t.TempDir())
	for i, key := range []string{"a", "b", "c"} {
		cache.put(key, make([]byte, 68))
		if err := os.Chtimes(cache.path(key), time.Time{}, time.Unix(int64(1000*(i+1)), 0)); err != nil {
			t.Fatal(err)
		}
	}
	foreign := filepath.Join(string(cache), "notes.txt")
	if err := os.WriteFile(foreign, make([]byte, 1000), 0o600); err != nil {
		t.Fatal(err)
	}
	cache.get("a")
	cache.trim(200)
	if _, err := os.Stat(foreign); err != nil || cache.get("a") == nil || cache.get("b") != nil || cache.get("c") == nil {
		t.Errorf("the wrong files went; %v", err)
	}
}

func TestRefusesABufferPastTheLimit(t *testing.T) {
	_, err := Backend{}.Load(&ir.Program{Buffers: []*ir.Buffer{{Name: "replay", Words: emit.MaxWords + 1}}})
	if want := "out of device memory: replay needs 8192 MiB, over the limit of 8 GiB for one buffer"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
