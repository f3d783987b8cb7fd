// Package memo keeps the results of slow stages from one request to the next.
package memo

import (
	"encoding/json"
	"slices"
	"sync"
)

// Cache keeps the last few results of a computation. Calls with one key wait for each other, and others do not.
type Cache[T any] struct {
	mu     sync.Mutex
	recent []*memoEntry[T] // the latest last
}

type memoEntry[T any] struct {
	key   string
	mu    sync.Mutex
	value T
	known bool
}

// Get returns the result under a key, and keeps at most limit of them. A failure is not kept.
func (m *Cache[T]) Get(key string, limit int, compute func() (T, error)) (T, error) {
	m.mu.Lock()
	entry := &memoEntry[T]{key: key}
	if i := slices.IndexFunc(m.recent, func(e *memoEntry[T]) bool { return e.key == key }); i >= 0 {
		entry = m.recent[i]
		m.recent = slices.Delete(m.recent, i, i+1)
	}
	m.recent = append(slices.Delete(m.recent, 0, max(0, len(m.recent)+1-limit)), entry)
	m.mu.Unlock()

	entry.mu.Lock()
	defer entry.mu.Unlock()
	if !entry.known {
		value, err := compute()
		if err != nil {
			return value, err
		}
		entry.value, entry.known = value, true
	}
	return entry.value, nil
}

// Key returns the same text for equal parts of a valid view.
func Key(parts ...any) string {
	text, _ := json.Marshal(parts) // a valid view has only finite numbers
	return string(text)
}
