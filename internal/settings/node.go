package settings

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/reconcilelint/reconcilelint/internal/report/spelling"
)

// A node is a YAML value and the keys that lead to it. Decoding by hand, not into tagged structs,
// gives every error a line and lets keys have any letter case, which golangci-lint requires.
type node struct {
	*yaml.Node
	path string // such as "types[0].policy"
}

func child(n *yaml.Node, path string) node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return node{n, path}
}

// maxQuoted keeps an error readable if the value is a whole file of something else.
const maxQuoted = 240

func (n node) errorf(format string, args ...any) *Error {
	for i, arg := range args {
		if text := []rune(fmt.Sprint(arg)); len(text) > maxQuoted {
			args[i] = string(text[:maxQuoted/2]) + "..." + string(text[len(text)-maxQuoted/2:])
		}
	}
	cause := fmt.Sprintf(format, args...)
	if n.path != "" {
		cause = n.path + ": " + cause
	}
	return &Error{Line: n.Line, Cause: cause}
}

func (n node) mismatch(want string) *Error {
	switch n.Kind {
	case yaml.MappingNode:
		return n.errorf(`want %s, not "key: value" pairs`, want)
	case yaml.SequenceNode:
		return n.errorf("want %s, not a list", want)
	}
	return n.errorf("want %s, not %q", want, n.Value)
}

func (n node) isNull() bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// A field is a key that a mapping may have, and what reads its value.
type field struct {
	key  string
	read func(node) *Error
}

// into makes the reader of a field from a decoder and the place for its result.
func into[T any](target *T, decode func(node) (T, *Error)) func(node) *Error {
	return func(n node) (err *Error) {
		*target, err = decode(n)
		return err
	}
}

// mapping reads each entry with its field. A key without a value is as good as absent.
func (n node) mapping(fields ...field) *Error {
	if n.isNull() {
		return nil
	}
	keys := make([]string, len(fields))
	readers := make(map[string]func(node) *Error)
	for i, f := range fields {
		keys[i], readers[f.key] = f.key, f.read
	}
	if n.Kind != yaml.MappingNode {
		return n.mismatch(fmt.Sprintf(`"key: value" pairs such as "%s: ..."`, keys[0]))
	}

	seen := make(map[string]bool)
	for i := 0; i+1 < len(n.Content); i += 2 {
		name := child(n.Content[i], n.path)
		key, edits := spelling.Nearest(strings.TrimSpace(name.Value), keys)
		switch {
		case edits > 0:
			return name.errorf("unknown key %q; did you mean %q? (valid here: %s)", name.Value, key, strings.Join(keys, ", "))
		case seen[key]:
			return name.errorf("%q is given twice; keep one", key)
		}
		seen[key] = true
		value := child(n.Content[i+1], strings.TrimPrefix(n.path+"."+key, "."))
		if value.isNull() {
			continue
		}
		if err := readers[key](value); err != nil {
			return err
		}
	}
	return nil
}

// items returns the entries of a list, less the empty ones. Any other value is a list of one.
func (n node) items() []node {
	if n.Kind != yaml.SequenceNode {
		return []node{n}
	}
	var items []node
	for i, content := range n.Content {
		if item := child(content, fmt.Sprintf("%s[%d]", n.path, i)); !item.isNull() {
			items = append(items, item)
		}
	}
	return items
}

func (n node) text(want string) (string, *Error) {
	text := strings.TrimSpace(n.Value)
	if n.Kind != yaml.ScalarNode || text == "" {
		return "", n.mismatch(want)
	}
	return text, nil
}

// words calls visit for each word of a list, where an entry may hold several with commas between
// them as a flag does.
func (n node) words(want string, visit func(at node, word string) *Error) *Error {
	for _, item := range n.items() {
		if item.Kind != yaml.ScalarNode {
			return item.mismatch(want)
		}
		for _, word := range splitCommas(item.Value) {
			if err := visit(item, word); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeBool(n node) (bool, *Error) {
	switch strings.ToLower(strings.TrimSpace(n.Value)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.mismatch("true or false")
}

func decodeArgument(n node) (*int, *Error) {
	position, err := strconv.Atoi(strings.TrimSpace(n.Value))
	if err != nil || position < 0 {
		return nil, n.mismatch("the position of an argument, counted from 0")
	}
	return &position, nil
}

// oneOf returns a decoder for a closed set of values in any letter case.
func oneOf[S ~string](valid ...S) func(node) (S, *Error) {
	return func(n node) (S, *Error) {
		names := make([]string, len(valid))
		for i, v := range valid {
			names[i] = string(v)
		}
		list := strings.Join(names, ", ")
		text, err := n.text("one of " + list)
		if err != nil {
			return "", err
		}
		value, edits := spelling.Nearest(text, valid)
		if edits > 0 {
			return "", n.errorf("unknown value %q; did you mean %q? (valid: %s)", text, value, list)
		}
		return value, nil
	}
}
