package settings

import (
	"encoding/binary"
	"errors"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"go.yaml.in/yaml/v4"
)

const everyKey = `# every key
strict: true
eachExit: true
enable: [earlyexit/skip]
disable:
  - stalechild
policy: on-write
readyConditions: [Serving]
externalConditions: [Approved, example.com/Paid]
types:
  - type: shop/v1.Widget
    policy: success
    externalConditions: []
functions:
  - name: example.com/shop.Hook.Run
  - name: (*example.com/shop.Reporter).Fail
    bumps: true
    writesStatus: true
    sets: {type: Ready, status: False}
  - name: example.com/shop.Set
    sets: {typeArg: 0, statusArg: 2}
    reads: {type: Synced}
exclude: [internal/legacy, "*_gen.go"]
baseline: hack/baseline.json
`

var everySetting = &Settings{
	Strict:   true,
	EachExit: true,
	Enable:   []Selector{"earlyexit/skip"},
	Disable:  []Selector{"stalechild"},
	Conventions: Conventions{
		Policy:             PolicyOnWrite,
		ReadyConditions:    []string{"Serving"},
		ExternalConditions: []string{"Approved", "example.com/Paid"},
	},
	Types: []TypeOverride{{"shop/v1.Widget", Conventions{Policy: PolicySuccess, ExternalConditions: []string{}}}},
	Functions: []Function{
		{Name: "example.com/shop.Hook.Run"},
		{Name: "example.com/shop.Reporter.Fail", SetsGeneration: true, WritesStatus: true, Sets: &ConditionUse{Type: "Ready", Status: "False"}},
		{Name: "example.com/shop.Set", Sets: &ConditionUse{TypeArg: new(0), StatusArg: new(2)}, Reads: &ConditionUse{Type: "Synced"}},
	},
	Exclude:  []Pattern{"internal/legacy", "*_gen.go"},
	Baseline: "hack/baseline.json",
}

func withoutNames(s *Settings) *Settings {
	s.Names = nil
	return s
}

func inUTF16(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return string(data)
}

func TestParse(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want *Settings
	}{
		"every key":       {everyKey, everySetting},
		"BOM":             {"\ufeff" + everyKey, everySetting},
		"CRLF":            {strings.ReplaceAll(everyKey, "\n", "\r\n"), everySetting},
		"no-break spaces": {strings.ReplaceAll(everyKey, " ", "\u00a0"), everySetting},
		"UTF-16":          {inUTF16(everyKey), everySetting},
		"document marks":  {"---\n" + everyKey + "---\n", everySetting},
		"empty":           {"", &Settings{}},
		"only a BOM":      {"\ufeff", &Settings{}},
		"only comments":   {"# strict: true\r\n\r\n", &Settings{}},
		"no values":       {"strict:\ndisable:\n  # - earlyexit\ntypes:\n  -\n", &Settings{}},
		"JSON":            {`{"strict": true}`, &Settings{Strict: true}},
		"one for a list": {
			"disable: earlyexit\ntypes: {type: Widget, readyConditions: Up}",
			&Settings{Disable: []Selector{"earlyexit"}, Types: []TypeOverride{{"Widget", Conventions{ReadyConditions: []string{"Up"}}}}},
		},
		"commas": {"disable: earlyexit, stalechild,", &Settings{Disable: []Selector{"earlyexit", "stalechild"}}},
		"letter case": {
			"Strict: YES\neachexit: 'True'\npolicy: On-Write\nenable: [EarlyExit/Skip]",
			&Settings{Strict: true, EachExit: true, Enable: []Selector{"earlyexit/skip"}, Conventions: Conventions{Policy: PolicyOnWrite}},
		},
		"alias": {
			"readyConditions: &up [Up]\nexternalConditions: *up",
			&Settings{Conventions: Conventions{ReadyConditions: []string{"Up"}, ExternalConditions: []string{"Up"}}},
		},
	} {
		got, err := Parse("f.yml", []byte(c.text))
		if err != nil || !reflect.DeepEqual(withoutNames(got), c.want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, c.want)
		}
	}
}

// mistakes maps a file to the start of its error, after the file's name.
var mistakes = map[string]string{
	"strict: true\neach-exit: true":               `:2: unknown key "each-exit"; did you mean "eachExit"?`,
	"strict: true\r\n\r\nStrict: false":           `:3: "strict" is given twice`,
	"strict: maybe":                               `:1: strict: want true or false, not "maybe"`,
	"strict: [true]":                              `:1: strict: want true or false, not a list`,
	"strict:true":                                 `:1: want "key: value" pairs such as "strict: ...", not "strict:true"`,
	"- earlyexit":                                 `:1: want "key: value" pairs`,
	"policy: onwrite":                             `:1: policy: unknown value "onwrite"; did you mean "on-write"?`,
	"disable:\n- stalechild\n- earlyexit/fail":    `:3: disable[1]: unknown rule or case "earlyexit/fail"; did you mean "earlyexit/failure"?`,
	"disable:\n  earlyexit: true":                 `:2: disable: want a rule or rule/case, not "key: value" pairs`,
	"enable: earlyexit\ndisable: EarlyExit":       `:2: disable: earlyexit is both enabled and disabled`,
	"readyConditions: Ready Available":            `:1: readyConditions: condition type "Ready Available" has a space`,
	"types:\n- policy: always":                    `:2: types[0]: "type" is missing`,
	"types:\n- type: Widget\n  strict: true":      `:3: types[0]: unknown key "strict"`,
	"types:\n- type: shop/v1":                     `:2: types[0].type: want a kind`,
	"types: [{type: A}, {type: a}]":               `:1: types[1]: a has an entry already`,
	"functions: [a.F]":                            `:1: functions[0]: want "key: value" pairs such as "name: ..."`,
	"functions: [{bumps: true}]":                  `:1: functions[0]: "name" is missing`,
	"functions: [{name: F}]":                      `:1: functions[0].name: want "import/path.Func"`,
	"functions: [{name: a.F}, {name: a.F}]":       `:1: functions[1]: a.F has an entry already`,
	"functions: {name: a.F, sets: {}}":            `:1: functions.sets: give either "type"`,
	"functions: {name: a.F, reads: {typeArg: x}}": `:1: functions.reads.typeArg: want the position`,

	"functions: {name: a.F, reads: {typeArg: -1}}":                      `:1: functions.reads.typeArg: want the position`,
	"functions: {name: a.F, reads: {type: A, typeArg: 1}}":              `:1: functions.reads: give either "type"`,
	"functions: {name: a.F, sets: {type: A, status: no}}":               `:1: functions.sets.status: unknown value "no"`,
	"functions: {name: a.F, sets: {type: A,status: true,statusArg: 1}}": `:1: functions.sets: give "status" or "statusArg"`,

	"strict: true\n---\neachExit: true": `:2: a second YAML document`,
	"strict: true\ndisable:\n\t- a":     `:3: YAML does not allow tabs`,
	"strict: true\n# caf\xe9\n":         `:2: this line is not UTF-8`,
	"strict: true\npolicy: a: b":        `:2: invalid YAML: mapping values`,
	"```yaml\nstrict: true\n```":        `:1: this line is a Markdown code fence`,
	"policy: a: b":                      `:1: invalid YAML: mapping values`,
	"strict: true\n\ndisable: [a, b":    `:3: invalid YAML: did not find expected ',' or ']'`,
	"strict: true\ndisable: *all":       `:2: invalid YAML: unknown anchor`,
}

func TestParseErrors(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Parse("f.yml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "f.yml"+want) {
			t.Errorf("%q: got %v\nwant f.yml%s", text, err, want)
		}
	}
}

func TestInline(t *testing.T) {
	// golangci-lint lowers the keys at every depth.
	lowered := regexp.MustCompile(`\w+:`).ReplaceAllStringFunc(everyKey, strings.ToLower)
	var value any
	if err := yaml.Unmarshal([]byte(lowered), &value); err != nil {
		t.Fatal(err)
	}
	if got, err := Inline(value); err != nil || !reflect.DeepEqual(withoutNames(got), everySetting) {
		t.Errorf("every key: got %+v, %v", got, err)
	}
	if got, err := Inline(nil); err != nil || !reflect.DeepEqual(got, &Settings{}) {
		t.Errorf("nil: got %+v, %v", got, err)
	}
	_, err := Inline(map[string]any{"types": []any{map[string]any{"type": "A", "readycondition": "Up"}}})
	if want := `types[0]: unknown key "readycondition"; did you mean "readyConditions"?`; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestDocumentedSettingsParse(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```yaml(.*?)```").FindAllSubmatch(page, -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, block := range blocks {
		if _, err := Parse("settings.md", block[1]); err != nil {
			t.Errorf("%v, in:%s", err, block[1])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	f.Add([]byte(inUTF16(everyKey)))
	for text := range mistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("f.yml", data)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.File != "f.yml" || e.Cause == "" || s != nil {
				t.Fatalf("got %+v with the error %#v", s, err)
			}
			return
		}
		for _, selector := range append(s.Enable, s.Disable...) {
			if again, err := ParseSelector(string(selector)); again != selector {
				t.Errorf("accepted the selector %q: %v", selector, err)
			}
		}
		for _, function := range s.Functions {
			for _, use := range []*ConditionUse{function.Sets, function.Reads} {
				if use != nil && (use.Type == "") == (use.TypeArg == nil) {
					t.Errorf("accepted %+v for %s", use, function.Name)
				}
			}
		}
	})
}
