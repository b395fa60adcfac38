// Package vet runs the analyzers as a tool of go vet and go fix, and keeps the go command's cache from
// replaying findings that are stale or from losing ones that are not.
package vet

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Invoked reports whether the arguments are those that the go command gives to a vet tool.
func Invoked(args []string) bool {
	if len(args) == 1 && (args[0] == "-V=full" || args[0] == "-flags") {
		return true
	}
	return len(args) > 0 && filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// Main answers the go command, and exits.
func Main(newSuite func(settings.Source, *report.Options) *suite.Suite) {
	last := len(os.Args) - 1
	given := os.Args[last]
	var err error
	switch given {
	case "-V=full":
		if err = printToolID(os.Stdout); err == nil {
			os.Exit(0)
		}
	case "-flags":
	default:
		os.Args[last], err = keepFindings(given)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "reconcilelint:", err)
		os.Exit(1)
	}

	var overrides settings.Overrides
	options := report.Options{Tests: true} // until its flag is declared, below
	overrides.Register(flag.CommandLine)
	rules := newSuite(settings.Source(settings.Nearest).With(&overrides), &options).Rules
	flag.BoolVar(&options.Tests, "test", false, "also report findings in test files")
	unitchecker.Main(silenceRebuilds(rules, os.Args[last] != given)...)
}
