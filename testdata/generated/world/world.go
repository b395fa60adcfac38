// Package world stands for everything outside the cluster.
package world

import (
	"context"
	"iter"
)

// A World is never given an object, so what it does cannot change a status.
type World interface {
	// Do is a step that may fail.
	Do(ctx context.Context, step string) error
	// Wants is a flag that is independent of all others.
	Wants(option string) bool
}

// Times is an iterator that is no part of the standard library.
func Times(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}
}
