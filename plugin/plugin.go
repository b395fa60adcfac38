// Package plugin is the golangci-lint module plugin. Importing it registers the linter
// "reconcilelint"; docs/golangci-lint.md has the set-up.
package plugin

import (
	"fmt"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func init() { register.Plugin("reconcilelint", New) }

// New returns the plugin for the value of linters.settings.custom.reconcilelint.settings. Inline
// settings replace settings files; with none, each package follows its nearest file.
func New(inline any) (register.LinterPlugin, error) {
	if keys, isMap := inline.(map[string]any); inline == nil || isMap && len(keys) == 0 {
		return linter{}, nil
	}
	s, err := settings.Inline(inline)
	if err != nil {
		return nil, fmt.Errorf("in linters.settings.custom.reconcilelint.settings: %w", err)
	}
	if s.Dir, err = configDir("."); err != nil {
		return nil, fmt.Errorf("finding the working directory: %w", err)
	}
	return linter{inline: s}, nil
}

type linter struct {
	inline *settings.Settings // nil if settings files apply
}

func (linter) GetLoadMode() string { return register.LoadModeTypesInfo }

func (l linter) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	// golangci-lint makes an issue of each related location, and //nolint would not silence those.
	options := &report.Options{FoldRelated: true, HostReadsNolint: true, AllRules: true}
	if l.inline != nil {
		return append(suite.New(settings.Fixed(l.inline), options).Rules, cacheKey(digest(l.inline.PathState()))), nil
	}
	digest, err := settingsDigest(".")
	if err != nil {
		return nil, fmt.Errorf("looking for %s files: %w", settings.FileName, err)
	}
	return append(suite.New(settings.Nearest, options).Rules, cacheKey(digest)), nil
}

// cacheKey returns an analyzer that does nothing. golangci-lint keys cached issues on its own
// configuration and on the names of the analyzers, so a name is the only way to tell it that a
// settings file or a baseline has changed. Cached facts stay valid, as they do not depend on settings.
func cacheKey(digest string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "reconcilelint_" + digest,
		Doc:  "tie cached issues to the content of reconcilelint's settings and baseline files",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}
