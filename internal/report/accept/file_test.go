package accept

import (
	"encoding/binary"
	"maps"
	"strings"
	"testing"
	"unicode/utf16"
)

var sample = List{
	{Package: "example.com/op", Function: "R.Reconcile", ID: "earlyexit/failure", Subject: "r.deploy <é>", Code: "return err"}: 2,
	{Package: "example.com/op", ID: "a-case/of-a-later-release"}:                                                               1,
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecodeAsPeopleSave(t *testing.T) {
	text := string(sample.Encode())
	for name, saved := range map[string]string{
		"as written":     text,
		"BOM":            "\ufeff" + text,
		"CRLF":           strings.ReplaceAll(text, "\n", "\r\n"),
		"UTF-16LE":       inUTF16(binary.LittleEndian, text),
		"UTF-16BE":       inUTF16(binary.BigEndian, text),
		"repeated entry": strings.Replace(text, "[", `[{"package": "example.com/op", "id": "a-case/of-a-later-release", "count": 1},`, 1),
	} {
		if got, err := Decode("b.json", []byte(saved)); err != nil || !maps.Equal(got, sample) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

var malformed = map[string]string{
	"":                                       "b.json: the baseline is empty",
	`{"version": 1, "accepted": [`:           "b.json: the baseline is cut short",
	"{\n\"version\": 1,\n}":                  "b.json:3: the baseline is not valid JSON",
	"{\n<<<<<<< HEAD\n":                      "b.json:2: the baseline has an unresolved merge conflict",
	"{\"caf\xe9\": 1}":                       "b.json: the baseline is not UTF-8",
	`{"version": 3, "other": true}`:          "b.json: the baseline has version 3, and this reconcilelint reads up to version 2; upgrade",
	`{"version": 1, "findings": []}`:         `b.json: a baseline has no field "findings"`,
	`{"version": 1}`:                         "b.json: this is no baseline",
	`{"accepted": []}`:                       "b.json: this is no baseline",
	`[]`:                                     "b.json: this is no baseline",
	`{"version": 1, "accepted": []} {}`:      "b.json:1: text follows the end",
	`{"version": 1, "accepted": [{}]}`:       "b.json: entry 1 needs",
	"{\"accepted\": [\n{\"count\": \"1\"}]}": `b.json:2: "count" cannot be a JSON string`,
}

func TestDecodeErrors(t *testing.T) {
	for text, want := range malformed {
		if _, err := Decode("b.json", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample.Encode())
	for text := range malformed {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Decode("b.json", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "b.json:") {
				t.Errorf("the error does not name the file: %v", err)
			}
			return
		}
		if again, err := Decode("b.json", b.Encode()); err != nil || !maps.Equal(b, again) {
			t.Errorf("%v came back as %v, %v", b, again, err)
		}
	})
}

func TestCode(t *testing.T) {
	for line, want := range map[string]string{
		"\t\treturn  ctrl.Result{}, err\r":   "return ctrl.Result{}, err",
		"return err // it is logged":         "return err",
		"f(a /* why */, b) /* not ended":     "f(a , b)",
		`get("https://example.com") // site`: `get("https://example.com")`,
		"x := `not ended // here":            "x := `not ended // here",
	} {
		if got := code(line); got != want {
			t.Errorf("code(%q) = %q, want %q", line, got, want)
		}
	}
}
