package vet

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/gofiles"
)

// keepFindings works around a bug of the go command, and returns the unit's configuration file to use.
//
// The go command runs a vet tool on dependencies with VetxOnly set, which discards their findings,
// but leaves VetxOnly out of its cache key. After "go vet ./a", a package b that a imports is
// therefore cached as clean, and "go vet ./..." says nothing of it. So the user's own packages are
// always analyzed in full. The price is that "go vet ./a" may show the findings of b as well.
func keepFindings(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var cfg unitchecker.Config
	if err := json.Unmarshal(data, &cfg); err != nil {
		return "", fmt.Errorf("%s is not a unit of go vet: %w", path, err)
	}
	if !cfg.VetxOnly || !isOwn(&cfg) || isFixing() || hasTestVariant(&cfg) {
		return path, nil
	}
	cfg.VetxOnly = false
	if data, err = json.Marshal(cfg); err != nil {
		return "", err
	}
	path = strings.TrimSuffix(path, ".cfg") + ".full.cfg" // in the go command's scratch directory
	return path, os.WriteFile(path, data, 0o666)
}

func isOwn(cfg *unitchecker.Config) bool {
	if cfg.Module != nil {
		return cfg.Module.Version == ""
	}
	//lint:ignore SA1019 before Go 1.27, the go command sets only these
	path, version := cfg.ModulePath, cfg.ModuleVersion //nolint:staticcheck // as above
	if path != "" {
		return version == ""
	}
	// GOPATH mode or the standard library, whose paths have no dot in their first element.
	elements := strings.Split(cfg.ImportPath, "/")
	return !cfg.Standard[cfg.ImportPath] && strings.Contains(elements[0], ".") && !slices.Contains(elements, "vendor")
}

// isFixing guards against editing a package that the user did not name. The bug cannot strike then,
// since the go command also looks for the fixed files in its cache.
func isFixing() bool {
	has := func(flag string) bool {
		return slices.Contains(os.Args, flag) || slices.Contains(os.Args, flag+"=true")
	}
	return has("-fix") && !has("-diff")
}

// hasTestVariant reports whether go vet checks the package together with test files. That is another
// unit with another key, which the bug does not touch, and its findings would be shown twice.
func hasTestVariant(cfg *unitchecker.Config) bool {
	paths, _ := gofiles.In(cfg.Dir) // if that fails, so did the go command
	return slices.ContainsFunc(paths, func(path string) bool {
		if !ir.IsTestFile(path) || slices.Contains(cfg.IgnoredFiles, path) {
			return false
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
		return err == nil && !strings.HasSuffix(file.Name.Name, "_test")
	})
}
