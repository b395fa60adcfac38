package settings

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Users keep these keys in their repositories, so a released key never changes.

func decodeSettings(n node) (*Settings, *Error) {
	s := &Settings{}
	fields := slices.Concat(
		[]field{
			{"strict", into(&s.Strict, decodeBool)},
			{"enable", readSelectors(&s.Enable, &s.Disable)},
			{"disable", readSelectors(&s.Disable, &s.Enable)},
			{"eachExit", into(&s.EachExit, decodeBool)},
		},
		s.conventionFields(&s.Conventions),
		[]field{
			{"types", into(&s.Types, s.decodeTypes)},
			{"functions", into(&s.Functions, s.decodeFunctions)},
			{"exclude", s.readExclude},
			{"baseline", into(&s.Baseline, decodeBaseline)},
		},
	)
	if err := n.mapping(fields...); err != nil {
		return nil, err
	}
	return s, nil
}

func readSelectors(list, opposite *[]Selector) func(node) *Error {
	return func(n node) *Error {
		return n.words("a rule or rule/case", func(at node, word string) *Error {
			selector, err := ParseSelector(word)
			if err == nil && slices.Contains(*opposite, selector) {
				err = bothWays(selector)
			}
			if err != nil {
				return at.errorf("%v", err)
			}
			if !slices.Contains(*list, selector) {
				*list = append(*list, selector)
			}
			return nil
		})
	}
}

func (s *Settings) conventionFields(c *Conventions) []field {
	return []field{
		{"policy", into(&c.Policy, oneOf(PolicyAuto, PolicyAlways, PolicyOnWrite, PolicySuccess))},
		{"readyConditions", into(&c.ReadyConditions, s.decodeConditionTypes)},
		{"externalConditions", into(&c.ExternalConditions, s.decodeConditionTypes)},
	}
}

func (s *Settings) decodeConditionTypes(n node) ([]string, *Error) {
	names := []string{} // not nil: an empty list under "types" replaces the project's
	err := n.words("a condition type", func(at node, word string) *Error {
		if strings.ContainsFunc(word, unicode.IsSpace) {
			return at.errorf("condition type %q has a space in it; write a list as [A, B]", word)
		}
		names = append(names, word)
		s.note(at, Name{Sort: ConditionName, Text: word})
		return nil
	})
	return names, err
}

var typeName = regexp.MustCompile(`^([^\s*,]+\.)?[\pL_][\pL\pN_]*$`)

func (s *Settings) decodeTypes(n node) ([]TypeOverride, *Error) {
	var overrides []TypeOverride
	seen := map[string]bool{}
	for _, item := range n.items() {
		var o TypeOverride
		first := len(s.Names)
		kind := field{"type", into(&o.Type, s.noted(KindName, decodeTypeName))}
		if err := item.mapping(append([]field{kind}, s.conventionFields(&o.Conventions)...)...); err != nil {
			return nil, err
		}
		if o.Type == "" {
			return nil, item.errorf(`"type" is missing; name the kind that this entry is for`)
		}
		if seen[strings.ToLower(o.Type)] {
			return nil, item.errorf("%s has an entry already; merge the two", o.Type)
		}
		for i := first; i < len(s.Names); i++ {
			s.Names[i].Of = o.Type
		}
		overrides, seen[strings.ToLower(o.Type)] = append(overrides, o), true
	}
	return overrides, nil
}

func decodeTypeName(n node) (string, *Error) {
	const want = `a kind such as "Widget" or "shop/v1.Widget"`
	name, err := n.text(want)
	if err == nil && !typeName.MatchString(name) {
		err = n.mismatch(want)
	}
	return name, err
}

func (s *Settings) decodeFunctions(n node) ([]Function, *Error) {
	var functions []Function
	seen := map[string]bool{}
	for _, item := range n.items() {
		var f Function
		if err := item.mapping(
			field{"name", into(&f.Name, s.noted(FunctionName, decodeFunctionName))},
			field{"bumps", into(&f.SetsGeneration, decodeBool)},
			field{"writesStatus", into(&f.WritesStatus, decodeBool)},
			field{"sets", into(&f.Sets, s.decodeSets)},
			field{"reads", into(&f.Reads, s.decodeReads)},
		); err != nil {
			return nil, err
		}
		if f.Name == "" {
			return nil, item.errorf(`"name" is missing; name the function that this entry is for`)
		}
		if seen[f.Name] {
			return nil, item.errorf("%s has an entry already; merge the two", f.Name)
		}
		functions, seen[f.Name] = append(functions, f), true
	}
	return functions, nil
}

var (
	functionName = regexp.MustCompile(`^[^\s,]+\.[\pL_][\pL\pN_]*$`)
	// go/types prints a method as "(*path.Type).Method" and a stack trace as "path.(*Type).Method".
	receiverMarks = strings.NewReplacer("(", "", ")", "", "*", "")
)

func decodeFunctionName(n node) (string, *Error) {
	const want = `"import/path.Func" or "import/path.Type.Method"`
	name, err := n.text(want)
	name = receiverMarks.Replace(name)
	if err == nil && !functionName.MatchString(name) {
		err = n.mismatch(want)
	}
	return name, err
}

func (s *Settings) decodeSets(n node) (*ConditionUse, *Error) {
	use := &ConditionUse{}
	if err := s.readUse(use, n,
		field{"status", into(&use.Status, oneOf("True", "False", "Unknown"))},
		field{"statusArg", into(&use.StatusArg, decodeArgument)},
	); err != nil {
		return nil, err
	}
	if use.Status != "" && use.StatusArg != nil {
		return nil, n.errorf(`give "status" or "statusArg", not both`)
	}
	return use, nil
}

func (s *Settings) decodeReads(n node) (*ConditionUse, *Error) {
	use := &ConditionUse{}
	return use, s.readUse(use, n)
}

func (s *Settings) readUse(u *ConditionUse, n node, more ...field) *Error {
	fields := append([]field{
		{"type", into(&u.Type, s.noted(EffectName, func(n node) (string, *Error) { return n.text("a condition type") }))},
		{"typeArg", into(&u.TypeArg, decodeArgument)},
	}, more...)
	if err := n.mapping(fields...); err != nil {
		return err
	}
	if (u.Type == "") == (u.TypeArg == nil) {
		return n.errorf(`give either "type", the condition type, or "typeArg", the position of the argument that holds it`)
	}
	return nil
}
