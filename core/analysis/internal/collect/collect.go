// Package collect holds the operations on slices that package slices lacks.
package collect

import (
	"maps"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/logs"
)

// By gathers items under their keys, which it also returns in natural order.
func By[T any](items []T, key func(T) string) (keys []string, gathered map[string][]T) {
	gathered = map[string][]T{}
	for _, item := range items {
		k := key(item)
		gathered[k] = append(gathered[k], item)
	}
	return slices.SortedFunc(maps.Keys(gathered), logs.Compare), gathered
}

// Map returns one property of each item.
func Map[T, V any](items []T, property func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = property(item)
	}
	return values
}

// Filter returns the items that pass a test.
func Filter[T any](items []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !passes(item) })
}

// AddOnce appends an item unless the list has it.
func AddOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}

// PutFirst moves the items whose keys are listed to the front, in that order.
func PutFirst[T any](items []T, first []string, key func(T) string) {
	rank := map[string]int{}
	for i, k := range slices.Backward(first) {
		rank[k] = i - len(first)
	}
	slices.SortStableFunc(items, func(a, b T) int { return rank[key(a)] - rank[key(b)] })
}

// Set returns a map that is true of the names.
func Set(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}
