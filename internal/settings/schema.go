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
		s.fields(),
		[]field{
			{"types", into(&s.Types, decodeTypes)},
			{"functions", into(&s.Functions, decodeFunctions)},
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
			*list = append(*list, selector)
			return nil
		})
	}
}

func (c *Conventions) fields() []field {
	return []field{
		{"policy", into(&c.Policy, oneOf(PolicyAuto, PolicyAlways, PolicyOnWrite, PolicySuccess))},
		{"readyConditions", into(&c.ReadyConditions, decodeConditionTypes)},
		{"externalConditions", into(&c.ExternalConditions, decodeConditionTypes)},
	}
}

func decodeConditionTypes(n node) ([]string, *Error) {
	names := []string{} // not nil: an empty list under "types" replaces the project's
	err := n.words("a condition type", func(at node, word string) *Error {
		if strings.ContainsFunc(word, unicode.IsSpace) {
			return at.errorf("condition type %q has a space in it; write a list as [A, B]", word)
		}
		names = append(names, word)
		return nil
	})
	return names, err
}

var typeName = regexp.MustCompile(`^([^\s*,]+\.)?[\pL_][\pL\pN_]*$`)

func decodeTypes(n node) ([]TypeOverride, *Error) {
	var overrides []TypeOverride
	for _, item := range n.items() {
		var o TypeOverride
		if err := item.mapping(append([]field{{"type", into(&o.Type, decodeTypeName)}}, o.fields()...)...); err != nil {
			return nil, err
		}
		if o.Type == "" {
			return nil, item.errorf(`"type" is missing; name the kind that this entry is for`)
		}
		if slices.ContainsFunc(overrides, func(old TypeOverride) bool { return strings.EqualFold(old.Type, o.Type) }) {
			return nil, item.errorf("%s has an entry already; merge the two", o.Type)
		}
		overrides = append(overrides, o)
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

func decodeFunctions(n node) ([]Function, *Error) {
	var functions []Function
	for _, item := range n.items() {
		var f Function
		if err := item.mapping(
			field{"name", into(&f.Name, decodeFunctionName)},
			field{"bumps", into(&f.SetsGeneration, decodeBool)},
			field{"writesStatus", into(&f.WritesStatus, decodeBool)},
			field{"sets", into(&f.Sets, decodeSets)},
			field{"reads", into(&f.Reads, decodeReads)},
		); err != nil {
			return nil, err
		}
		if f.Name == "" {
			return nil, item.errorf(`"name" is missing; name the function that this entry is for`)
		}
		if slices.ContainsFunc(functions, func(old Function) bool { return old.Name == f.Name }) {
			return nil, item.errorf("%s has an entry already; merge the two", f.Name)
		}
		functions = append(functions, f)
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

func decodeSets(n node) (*ConditionUse, *Error) {
	use := &ConditionUse{}
	if err := use.decode(n,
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

func decodeReads(n node) (*ConditionUse, *Error) {
	use := &ConditionUse{}
	return use, use.decode(n)
}

func (u *ConditionUse) decode(n node, more ...field) *Error {
	fields := append([]field{
		{"type", into(&u.Type, func(n node) (string, *Error) { return n.text("a condition type") })},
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
