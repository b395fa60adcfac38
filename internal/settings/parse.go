package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// Parse reads the content of a settings file. The path only labels errors, which are of type [*Error].
func Parse(path string, data []byte) (*Settings, error) {
	s, err := parse(data)
	if err != nil {
		err.File = path
		return nil, err
	}
	return s, nil
}

// Inline reads the settings that golangci-lint hands to a plugin: nil, or maps, slices and scalars
// as its own YAML reader left them. Any error is an [*Error].
func Inline(value any) (*Settings, error) {
	if len(fmt.Sprint(value)) > int(MaxSize) {
		return nil, &Error{Cause: tooLarge + "; shorten them"}
	}
	var root yaml.Node
	if err := root.Encode(value); err != nil {
		return nil, &Error{Cause: err.Error()}
	}
	s, err := decodeSettings(node{Node: &root})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func parse(data []byte) (*Settings, *Error) {
	// Text copied from a web page may have no-break spaces, which YAML takes for letters.
	if utf8.Valid(data) {
		data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" "))
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var root *yaml.Node
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return &Settings{}, nil
		case errors.Is(err, io.EOF):
			return decodeSettings(node{Node: root})
		case err != nil:
			return nil, syntaxError(data, err)
		}
		for _, content := range document.Content {
			if (node{Node: content}).isNull() {
				continue
			}
			if root != nil {
				return nil, &Error{Line: document.Line, Cause: `a second YAML document starts here; remove the "---"`}
			}
			if budget := int(MaxSize); !spend(content, &budget) {
				return nil, &Error{Cause: tooLarge + " once their YAML aliases (*name) are written out; use fewer of them, and none inside its own anchor"}
			}
			root = content
		}
	}
}

// syntaxError points at the line to mend, and names the causes that the library's words hide.
func syntaxError(data []byte, err error) *Error {
	problem, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Cause: "invalid YAML: " + err.Error()}
	}
	line := problem.Mark.Line
	// A missing bracket, quote or colon is noticed on a later line than the one that lacks it.
	if unclosed.MatchString(problem.ContextMsg) {
		line = problem.ContextMark.Line
	}

	isUTF16 := bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff})
	if !isUTF16 {
		for i, text := range strings.Split(string(data), "\n") {
			if !utf8.ValidString(text) || strings.ContainsFunc(text, isStrayControl) {
				return &Error{Line: i + 1, Cause: "this line is not UTF-8 text; save the file as UTF-8, without control characters"}
			}
			if i+1 == line && strings.HasPrefix(strings.TrimLeft(text, " "), "\t") {
				return &Error{Line: line, Cause: "YAML does not allow tabs in indentation; use spaces"}
			}
			if i+1 == line && bareGlob.MatchString(text) {
				return &Error{Line: line, Cause: `YAML takes a leading * for an alias; put the pattern in quotes, as in "*_gen.go"`}
			}
			if i+1 == line && strings.HasPrefix(text, "```") {
				return &Error{Line: line, Cause: "this line is a Markdown code fence, not YAML; remove it"}
			}
		}
	}
	return &Error{Line: line, Cause: strings.TrimSpace("invalid YAML: " + problem.Message + " " + problem.ContextMsg)}
}

var (
	unclosed = regexp.MustCompile(`flow (sequence|mapping)|quoted scalar|simple key`)
	bareGlob = regexp.MustCompile(`[-:,[]\s*\*[\w-]*[*./]`)
)

func isStrayControl(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
