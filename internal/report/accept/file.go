package accept

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// Version is that of the file format, which docs/formats.md describes. Version 1 differs only in having no branches.
const Version = 2

// MaxSize bounds a baseline file. That is room for some 50,000 entries.
const MaxSize = 16 * smallfile.MiB

// The list is not called "findings", so that the output of -format=json cannot pass for a baseline.
type document struct {
	Version  int      `json:"version"`
	Accepted *[]Entry `json:"accepted"`
}

// Encode returns the contents of a baseline file.
func (l List) Encode() []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	_ = enc.Encode(document{Version, new(l.Entries())}) // strings and numbers always encode
	return buf.Bytes()
}

// ErrNewer is in the error for a baseline that a later release wrote.
var ErrNewer = errors.New("upgrade reconcilelint")

const rewrite = "write it again with -write-baseline"

var conflictMarker = regexp.MustCompile(`(?m)^<<<<<<< `)

// Load reads the baseline at path with one of the readers of [smallfile]. The name only labels errors.
func Load(name, path string, read func(string, smallfile.Limit) ([]byte, error)) (List, error) {
	data, err := read(path, MaxSize)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the baseline %s does not exist; create it with -write-baseline=%[1]s", name)
	case errors.Is(err, smallfile.ErrTooLarge):
		return nil, fmt.Errorf("%s: the baseline is larger than the limit of %v; check that this is the right file, or %s", name, MaxSize, rewrite)
	case err != nil:
		return nil, fmt.Errorf("reading the baseline %s: %w", name, err)
	}
	return Decode(name, data)
}

// Decode reads the contents of a baseline file. The name only labels errors.
func Decode(name string, data []byte) (List, error) {
	data = toUTF8(data)
	fail := func(offset int64, format string, args ...any) (List, error) {
		place := name
		if offset >= 0 {
			place = fmt.Sprintf("%s:%d", name, 1+bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")))
		}
		return nil, fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
	}
	if at := conflictMarker.FindIndex(data); at != nil {
		return fail(int64(at[0]), "the baseline has an unresolved merge conflict; %s", rewrite)
	}
	if !utf8.Valid(data) {
		return fail(-1, "the baseline is not UTF-8; save it as UTF-8, or %s", rewrite)
	}

	// The version comes first, since a newer format may differ in any other way.
	var header struct{ Version int }
	if json.Unmarshal(data, &header) == nil && header.Version > Version {
		return nil, fmt.Errorf("%s: the baseline has version %d, and this reconcilelint reads up to version %d; %w", name, header.Version, Version, ErrNewer)
	}
	var doc document
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(&doc)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fail(e.Offset, "the baseline is not valid JSON (%v); mend it, or %s", e, rewrite)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && e.Field != "" {
		return fail(e.Offset, "%q cannot be a JSON %s; mend it, or %s", e.Field[strings.LastIndex(e.Field, ".")+1:], e.Value, rewrite)
	}
	switch {
	case errors.Is(err, io.EOF):
		return fail(-1, "the baseline is empty; %s", rewrite)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fail(-1, "the baseline is cut short; %s", rewrite)
	case err != nil && strings.HasPrefix(err.Error(), "json: unknown field"):
		return fail(-1, "a baseline has no field%s; mend it, or %s", strings.TrimPrefix(err.Error(), "json: unknown field"), rewrite)
	case err != nil, doc.Version < 1, doc.Version > Version, doc.Accepted == nil:
		return fail(-1, `this is no baseline, which is an object with a "version" and an "accepted" list; write one with -write-baseline`)
	case len(bytes.TrimSpace(data[dec.InputOffset():])) > 0:
		return fail(dec.InputOffset(), "text follows the end of the baseline; remove it, or %s", rewrite)
	}

	b := List{}
	for i, e := range *doc.Accepted {
		if e.Package == "" || e.ID == "" || e.Count < 1 {
			return fail(-1, `entry %d needs a "package", an "id" and a "count" of at least 1; mend it, or %s`, i+1, rewrite)
		}
		// A merge can repeat an entry. Adding the two up would make room for a new finding.
		b[e.Key] = max(b[e.Key], e.Count)
	}
	return b, nil
}

// toUTF8 undoes what Windows editors and PowerShell do to a text file.
func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	var units []uint16
	for data = data[2:]; len(data) >= 2; data = data[2:] {
		units = append(units, order.Uint16(data))
	}
	return []byte(string(utf16.Decode(units)))
}
