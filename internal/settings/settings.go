// Package settings reads and validates .reconcilelint.yml and its inline form.
package settings

import (
	"slices"
	"strings"
)

// Settings is what a project has chosen. The zero value is the default.
type Settings struct {
	Strict   bool
	EachExit bool
	Enable   []Selector
	Disable  []Selector
	Conventions
	Types     []TypeOverride
	Functions []Function
	Exclude   []Pattern
	Baseline  string

	// File is where the settings were read, or "". Their paths are relative to Dir.
	File, Dir string
	// Names lists what they expect to find in the project. It changes no finding, so it is in no cache key.
	Names []Name `json:"-"`

	// Err is set only in the result of an [Analyzer], when the package's settings could not be
	// read. The other fields then hold the defaults.
	Err error
}

// A Policy says on which exits a project records the generation.
type Policy string

// The policies. The empty one means PolicyAuto.
const (
	PolicyAuto    Policy = "auto"
	PolicyAlways  Policy = "always"
	PolicyOnWrite Policy = "on-write"
	PolicySuccess Policy = "success"
)

// Conventions are the settings that can differ from one object type to another.
type Conventions struct {
	Policy             Policy
	ReadyConditions    []string
	ExternalConditions []string
}

// A TypeOverride replaces, for one object type, those conventions that it sets.
type TypeOverride struct {
	// Type is a kind ("Widget"), or one qualified by the end of its import path ("shop/v1.Widget").
	Type string
	Conventions
}

// A Function declares what a helper does to the object that it is given.
// With no effect set, the helper leaves status alone.
type Function struct {
	// Name is "import/path.Func" or "import/path.Type.Method"; the type may be an interface.
	Name           string
	SetsGeneration bool
	WritesStatus   bool
	Sets           *ConditionUse
	Reads          *ConditionUse
}

// A ConditionUse gives a condition's type and status, each as a constant or as the position of an
// argument, counted from 0 without the receiver. A set with no status may set any.
type ConditionUse struct {
	Type      string
	TypeArg   *int
	Status    string // "True", "False" or "Unknown"
	StatusArg *int
}

// For returns the conventions of the object type with the given "import/path.Kind".
func (s *Settings) For(qualified string) Conventions {
	c := s.Conventions
	for _, o := range s.Types {
		if !NamesKind(o.Type, qualified) {
			continue
		}
		if o.Policy != "" {
			c.Policy = o.Policy
		}
		if o.ReadyConditions != nil {
			c.ReadyConditions = slices.Clone(o.ReadyConditions)
		}
		if o.ExternalConditions != nil {
			c.ExternalConditions = slices.Clone(o.ExternalConditions)
		}
	}
	return c
}

// NamesKind reports whether the name in an entry of "types" is that of an "import/path.Kind". It ignores letter case,
// because people also write kinds as kubectl takes them.
func NamesKind(name, qualified string) bool {
	qualified, name = strings.ToLower(qualified), strings.ToLower(name)
	return qualified == name || strings.HasSuffix(qualified, "."+name) || strings.HasSuffix(qualified, "/"+name)
}
