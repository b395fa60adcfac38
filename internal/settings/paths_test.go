package settings

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExcludes(t *testing.T) {
	const file = "internal/legacy/v1/old_gen.go"
	root := tree(t, map[string]string{file: ""})
	for pattern, want := range map[string]bool{
		"internal/legacy": true, "internal/legacy/": true, "./internal/legacy/...": true, "/internal": true, `internal\legacy`: true,
		"legacy": true, "legacy/": true, "*_gen.go": true, "**/v1/*.go": true, "internal/*/v1": true, "internal/{legacy,old}/**": true,
		file: true, "./...": true, ".": true,
		"internal/leg": false, "/legacy": false, "./legacy": false, "legacy/v1": false, "internal/*.go": false, "*_test.go": false,
	} {
		s := mustParse(t, "exclude: '"+pattern+"'")
		s.Dir = root
		if got, exists := s.Excludes(filepath.Join(root, file)), s.Exclude[0].NamesAny(root); got != want || exists != want {
			t.Errorf("%s: excludes = %t, names something = %t; want %t", pattern, got, exists, want)
		}
	}
	s := mustParse(t, "exclude: ../internal/legacy")
	if s.Dir = filepath.Join(root, "hack"); !s.Excludes(filepath.Join(root, file)) || !s.Exclude[0].NamesAny(s.Dir) {
		t.Error("a pattern does not lead out of the directory of the settings")
	}
}

func TestBadPaths(t *testing.T) {
	for text, want := range map[string]string{
		"exclude:\n  - *_gen.go":        ":2: YAML takes a leading * for an alias",
		"exclude: [**/mocks]":           ":1: YAML takes a leading * for an alias",
		"exclude: ['a/[b']":             `:1: exclude[0]: "a/[b" has a bracket`,
		"exclude: ['!keep']":            `:1: exclude[0]: "!keep" cannot take files back in`,
		`exclude: '_test\.go$'`:         `:1: exclude: "_test\\.go$" looks like a regular expression`,
		"exclude: {paths: [a]}":         ":1: exclude: want a path",
		"exclude: '{a}{b}{c}{d}{e}/**'": `:1: exclude: "{a}{b}{c}{d}{e}/**" has more than 5`,
		"baseline: true":                ":1: baseline: want the path of a file",
		"baseline: [a, b]":              ":1: baseline: want a path, not a list",
	} {
		if _, err := Parse("f.yml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "f.yml"+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
