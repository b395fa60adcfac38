package fixtest_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"
)

// A variant is one way to fill the holes of a template.
type variant struct {
	name  string
	fixed bool
	holes map[string]string
}

var (
	hole    = regexp.MustCompile(`\$([A-Z]+)(?:\{([^}]*)\})?`)
	filling = regexp.MustCompile(`(?m)^([A-Z]+): `)
)

// readVariants reads the last file of an archive in testdata. Each paragraph there is "fixed NAME" or
// "refused NAME", and then "HOLE: code" for each $HOLE or $HOLE{default} that it fills in the other files.
// The hole WANT is in no file. It is text that the fixes must leave in p.go, whatever its white space.
func readVariants(text string) []variant {
	var variants []variant
	for paragraph := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		header, body, _ := strings.Cut(paragraph, "\n")
		verdict, name, _ := strings.Cut(header, " ")
		v := variant{name, verdict == "fixed", map[string]string{}}
		code := filling.Split(body, -1)[1:]
		for i, match := range filling.FindAllStringSubmatch(body, -1) {
			v.holes[match[1]] = strings.TrimSpace(code[i])
		}
		variants = append(variants, v)
	}
	return variants
}

func (v variant) fill(template, dir string) string {
	filled := hole.ReplaceAllStringFunc(strings.ReplaceAll(template, "$DIR", dir), func(text string) string {
		match := hole.FindStringSubmatch(text)
		return cmp.Or(v.holes[match[1]], match[2])
	})
	return strings.ReplaceAll(filled, "$DIR", dir)
}

// TestOnlySafeCodeIsCopied checks that each variant has a finding, and that it has a fix only if that is safe.
// The variants that are fixed show that the others are refused for what sets them apart.
func TestOnlySafeCodeIsCopied(t *testing.T) {
	m := newModule(t)
	archives, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	variants := map[string]variant{}
	for _, name := range archives {
		text, err := os.ReadFile(name)
		must(t, err)
		files := txtar.Parse(text).Files
		for _, v := range readVariants(string(files[len(files)-1].Data)) {
			dir := fmt.Sprintf("variants/%s/%s", strings.TrimSuffix(filepath.Base(name), ".txtar"), strings.ReplaceAll(v.name, " ", "-"))
			variants[dir] = v
			for _, file := range files[:len(files)-1] {
				m.write(t, sources{dir + "/" + file.Name: v.fill(string(file.Data), dir)})
			}
		}
	}
	if len(variants) == 0 {
		t.Fatal("no variant was read")
	}
	findings := byDir(m.lint(t, "-each-exit", "./variants/..."))
	original := m.sources(t)
	for dir, v := range variants {
		if len(findings[dir]) == 0 {
			t.Errorf("%s: there is no finding", dir)
		} else if fixed := len(withFix(findings[dir])) > 0; fixed != v.fixed {
			t.Errorf("%s: has a fix: %t, want %t", dir, fixed, v.fixed)
		}
	}
	t.Logf("%d variants", len(variants))
	left := byDir(m.lint(t, "-fix", "-each-exit", "./variants/..."))
	fixed := m.sources(t)
	for dir, v := range variants {
		want := v.holes["WANT"]
		if want == "" {
			continue
		}
		checkLeft(t, findings[dir], withFix(findings[dir]), left[dir])
		name := dir + "/p.go"
		if text := fixed[name]; !strings.Contains(squeezed(text), squeezed(want)) {
			t.Errorf("%s lacks %q:\n%s", name, want, udiff.Unified("before", "after", original[name], text))
		}
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }
