package kube

import "github.com/reconcilelint/reconcilelint/internal/engine/interp"

// NamesPrimary reports whether the object of a call is the primary, and whether it may be although that is not known.
func (k *Model) NamesPrimary(c *interp.Call) (is, may bool) {
	is = k.isPrimary(c)
	return is, is || k.mayBePrimary(c)
}

// IsDryRun reports whether a call is a write that stores nothing.
func IsDryRun(c *interp.Call) bool { return isDryRun(c) }
