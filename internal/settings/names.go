package settings

// A Name is a word of the settings that should match something in the project. A slip in one is valid, and has no effect.
type Name struct {
	Sort Sort
	Text string
	// Of is the kind of the entry in "types" that it stands in, or "".
	Of string
	// Key is where it stands, such as "types[0].type", and Line is that place's line.
	Key  string
	Line int
}

// A Sort says what a [Name] is the name of.
type Sort uint8

// The sorts of name.
const (
	KindName      Sort = iota
	ConditionName      // one that a reconciler is to write or read
	EffectName         // a condition that a declared function sets or reads
	FunctionName
	PathName
)

func (s *Settings) note(at node, name Name) {
	name.Key, name.Line = at.path, at.Line
	s.Names = append(s.Names, name)
}

// noted returns a decoder that also records what it reads as a name.
func (s *Settings) noted(sort Sort, decode func(node) (string, *Error)) func(node) (string, *Error) {
	return func(n node) (string, *Error) {
		text, err := decode(n)
		s.note(n, Name{Sort: sort, Text: text})
		return text, err
	}
}
