//go:build linux

package dynlib

import (
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func TestAFailureKeepsItsReasonWhileGoroutinesMove(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	dir := t.TempDir()
	var group sync.WaitGroup
	for name := range strings.FieldsSeq("a.so b.so c.so d.so e.so f.so g.so h.so") {
		group.Go(func() {
			for range 3000 {
				if _, err := Open(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("opening %s gave %q", name, err)
					return
				}
			}
		})
	}
	group.Wait()
}
