package driver

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rollscope/rollscope/internal/folder"
)

// Cache is a folder of compiled kernels, or "" for none. It only saves time, so its own failures are not errors.
//
// A file is named by the SHA-256 of its key. It holds the SHA-256 of the binary and then the binary, since a driver may crash
// on a damaged one.
type Cache string

const (
	cacheSuffix = ".v1"
	cacheBytes  = 256 << 20
)

// UserCache is in the folder named by ROLLSCOPE_CACHE, or else in the system's place for caches.
func UserCache() Cache {
	if dir := os.Getenv("ROLLSCOPE_CACHE"); dir != "" {
		return Cache(filepath.Join(dir, "kernels"))
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return Cache(filepath.Join(dir, "rollscope", "kernels"))
}

func (c Cache) path(key string) string {
	return filepath.Join(string(c), fmt.Sprintf("%x%s", sha256.Sum256([]byte(key)), cacheSuffix))
}

func (c Cache) get(key string) []byte {
	if c == "" {
		return nil
	}
	data, err := os.ReadFile(c.path(key))
	if err != nil || len(data) <= sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return nil
	}
	_ = os.Chtimes(c.path(key), time.Time{}, time.Now())
	return data[sha256.Size:]
}

func (c Cache) put(key string, binary []byte) {
	if c == "" || os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	sum := sha256.Sum256(binary)
	if folder.Save(c.path(key), append(sum[:], binary...), 0o600) == nil {
		c.trim(cacheBytes)
	}
}

// trim removes the files that were used longest ago, until the rest fit in limit bytes.
func (c Cache) trim(limit int64) {
	entries, _ := os.ReadDir(string(c))
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == cacheSuffix {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files {
		if limit -= file.Size(); limit < 0 {
			_ = os.Remove(filepath.Join(string(c), file.Name()))
		}
	}
}
