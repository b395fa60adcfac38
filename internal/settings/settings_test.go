package settings

import (
	"flag"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func mustParse(t *testing.T, text string) *Settings {
	t.Helper()
	s, err := Parse("f.yml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func parseFlags(args string) (*Overrides, error) {
	o := &Overrides{}
	flags := flag.NewFlagSet("test", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	o.Register(flags)
	return o, flags.Parse(strings.Fields(args))
}

func TestReports(t *testing.T) {
	for _, c := range []struct{ file, flags, want string }{
		{"", "", "failure"},
		{"strict: true", "", "failure skip"},
		{"enable: earlyexit/skip", "", "failure skip"},
		{"enable: earlyexit", "", "failure skip"},
		{"enable: stalechild", "", "failure"},
		{"{strict: true, disable: earlyexit}", "", ""},
		{"{disable: earlyexit, enable: earlyexit/skip}", "", "skip"},
		{"{enable: earlyexit, disable: earlyexit/failure}", "", "skip"},
		{"", "-strict", "failure skip"},
		{"strict: true", "-strict=false", "failure"},
		{"strict: true", "-each-exit", "failure skip"},
		{"disable: earlyexit/failure", "-enable=earlyexit/failure", "failure"},
		{"disable: earlyexit", "-enable=earlyexit/skip", "skip"},
		{"enable: earlyexit/skip", "-disable=stalechild,earlyexit", ""},
		{"disable: earlyexit/failure", "-disable=stalechild -enable=earlyexit/skip", "skip"},
	} {
		o, err := parseFlags(c.flags)
		if err != nil {
			t.Fatal(err)
		}
		file := mustParse(t, c.file)
		s, err := Fixed(file).With(o)("dir")
		if err != nil {
			t.Fatal(err)
		}
		var on []string
		for _, id := range []catalog.ID{catalog.EarlyExitFailure, catalog.EarlyExitSkip} {
			if s.Reports(id, id.Level()) {
				on = append(on, id.Name())
			}
		}
		if got := strings.Join(on, " "); got != c.want {
			t.Errorf("file %q, flags %q: reports %q, want %q", c.file, c.flags, got, c.want)
		}
		if s.EachExit != (c.flags == "-each-exit") {
			t.Errorf("flags %q: EachExit is %v", c.flags, s.EachExit)
		}
		if !reflect.DeepEqual(file, mustParse(t, c.file)) {
			t.Errorf("flags %q changed the file's settings, which other packages share", c.flags)
		}
	}
}

func TestFlagErrors(t *testing.T) {
	for args, want := range map[string]string{
		"-enable=earlyexit,stalechld":          `did you mean "stalechild"?`,
		"-enable=earlyexit -disable=earlyexit": "both enabled and disabled",
		"-strict=maybe":                        "want true or false",
	} {
		if _, err := parseFlags(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", args, err, want)
		}
	}
}

func TestFor(t *testing.T) {
	s := mustParse(t, `
policy: always
externalConditions: Approved
types:
  - {type: widget, policy: success}
  - {type: shop/v1.Widget, readyConditions: Up, externalConditions: []}`)
	for kind, want := range map[string]Conventions{
		"example.com/shop/v1.BigWidget":  {PolicyAlways, nil, []string{"Approved"}},
		"example.com/workshop/v1.Widget": {PolicySuccess, nil, []string{"Approved"}},
		"example.com/shop/v1.Widget":     {PolicySuccess, []string{"Up"}, []string{}},
	} {
		if got := s.For(kind); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", kind, got, want)
		}
	}
}
