// Package reconcilelint finds mistakes in how Kubernetes controllers keep an object's status: a
// generation that is not recorded, a Ready condition left True, an edit that is never stored.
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
