// Package world stands for everything outside the cluster.
package world

import "context"

// A World is never given an object, so what it does cannot change a status.
type World interface {
	// Do is a step that may fail.
	Do(ctx context.Context, step string) error
	// Wants is a flag that is independent of all others.
	Wants(option string) bool
}
