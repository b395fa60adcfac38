package main

import (
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/settings"
)

// extend returns gopls's list of analyzers with more added. It relies on gopls's internals, and
// checks each assumption that the compiler cannot: a gopls that ran without our analyzers would look
// just like clean code.
func extend(all []*settings.Analyzer, more ...*analysis.Analyzer) ([]*settings.Analyzer, error) {
	if err := analysis.Validate(more); err != nil {
		return nil, err
	}
	all = slices.Clone(all)
	for _, a := range more {
		if slices.ContainsFunc(all, func(other *settings.Analyzer) bool { return other.Analyzer().Name == a.Name }) {
			return nil, fmt.Errorf("it already has an analyzer named %s", a.Name)
		}
		entry, err := wrap[settings.Analyzer](a)
		if err != nil {
			return nil, err
		}
		if entry.Analyzer() != a || !entry.Enabled(settings.DefaultOptions()) {
			return nil, fmt.Errorf("it would not run %s by default", a.Name)
		}
		all = append(all, entry)
	}
	return all, nil
}

// wrap returns a new Entry whose unexported field "analyzer" holds a. gopls has no constructor for it.
func wrap[Entry any](a *analysis.Analyzer) (*Entry, error) {
	entry := new(Entry)
	field := reflect.ValueOf(entry).Elem().FieldByName("analyzer")
	if !field.IsValid() || field.Type() != reflect.TypeOf(a) {
		return nil, fmt.Errorf("%T has no field \"analyzer\" of type %T", entry, a)
	}
	*(**analysis.Analyzer)(field.Addr().UnsafePointer()) = a
	return entry, nil
}
