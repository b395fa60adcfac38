// Package reconcilelint finds bugs in Kubernetes controllers: a Ready condition left True, a failure
// that is never retried, a finalizer that is removed too early, a watch that never fires, a write to
// an object in the cache.
//
// This package is for programs that run analyzers, such as a multichecker. Each rule is also
// exported on its own, from its package under passes. The command is in cmd/reconcilelint.
package reconcilelint

import (
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report/suite"
)

// Analyzers returns the analyzer of every rule. They take their settings from the
// .reconcilelint.yml in or above each package's directory, and any subset of them works alone.
func Analyzers() []*analysis.Analyzer { return suite.Rules() }
