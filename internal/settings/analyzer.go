package settings

import (
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Analyzer yields the *Settings that apply to a package.
var Analyzer = &analysis.Analyzer{
	Name:       "reconcilesettings",
	Doc:        "find the reconcilelint settings that apply to a package",
	ResultType: reflect.TypeFor[*Settings](),
	Run:        func(*analysis.Pass) (any, error) { return &Settings{}, nil },
}
