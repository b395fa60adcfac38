package settings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestSizeLimit(t *testing.T) {
	full := "strict: true\n#" + strings.Repeat("x", int(MaxSize)-14)
	root := tree(t, map[string]string{"full/" + FileName: full, "over/" + FileName: full + "x"})
	if s, err := Nearest(filepath.Join(root, "full")); err != nil || !s.Strict {
		t.Errorf("a file of just the limit: %v", err)
	}

	nested := "enable: &a0 [watch, watch]\n"
	for i := range 60 {
		nested += fmt.Sprintf("k%d: &a%d [*a%[1]d, *a%[1]d]\n", i, i+1)
	}
	long := "readyConditions: [&a '" + strings.Repeat("A,", 5000) + "']\nexternalConditions: [" + strings.Repeat("*a, ", 5000) + "]"
	failure := func(_ *Settings, err error) error { return err }
	for name, err := range map[string]error{
		"found":          failure(Nearest(filepath.Join(root, "over"))),
		"named":          failure(Load(filepath.Join(root, "over", FileName))),
		"inline":         failure(Inline(map[string]any{"readyConditions": full + full})),
		"nested aliases": failure(Parse("f.yml", []byte(nested))),
		"a long alias":   failure(Parse("f.yml", []byte(long))),
		"a cycle":        failure(Parse("f.yml", []byte("types: &a [*a]"))),
	} {
		if err == nil || !strings.Contains(err.Error(), "larger than the limit of 1 MiB") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestLongValueIsNotQuotedWhole(t *testing.T) {
	if _, err := Parse("f.yml", []byte(strings.Repeat("word ", 10000))); err == nil || len(err.Error()) > 500 {
		t.Errorf("got %.600v", err)
	}
}
