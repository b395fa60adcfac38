package catalog

import "testing"

func TestProseIsUnwrapped(t *testing.T) {
	for name, test := range map[string]struct{ source, want string }{
		"paragraphs": {"\nOne\nand  two.\n\n\nThree.\n", "One and two.\n\nThree."},
		"list":       {"These:\n\n- one\n  and two;\n- three.\n\nNo\nmore.", "These:\n\n- one and two;\n- three.\n\nNo more."},
		"table":      {"| A | B |\n|---|---|\n| 1 | 2 |\n", "| A | B |\n|---|---|\n| 1 | 2 |"},
		"flag":       {"Run with\n-fix.", "Run with -fix."},
		"nothing":    {"\n", ""},
	} {
		if got := parseManual(Watch, "# title\n"+test.source).About; got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
