package printable

import "testing"

func TestLines(t *testing.T) {
	for text, want := range map[string]string{
		"a\tb é std::map\n":         "a\tb é std::map\n",
		"a\r\nb\rc":                 "a\nb\ufffdc",
		"\x1b[2J\x7f\u009b\xff":     "\ufffd[2J\ufffd\ufffd\ufffd",
		"a\u202eb\u2028":            "a\ufffdb\ufffd",
		"::error::a\n \t::error::b": "\\::error::a\n \t\\::error::b",
		"\u00a0::stop-commands::x":  "\u00a0\\::stop-commands::x",
		"a ###[error]b":             `a ###\[error]b`,
	} {
		if got := Lines(text); got != want || !Is(got) || Is(text) != (text == want) {
			t.Errorf("Lines(%q) = %q, want %q; Is says %t before and %t after", text, got, want, Is(text), Is(got))
		}
	}
	if got := Line("a\n::error::b"); got != "a ::error::b" {
		t.Errorf("Line gives %q", got)
	}
}
