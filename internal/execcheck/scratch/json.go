package scratch

import (
	"github.com/reconcilelint/reconcilelint/internal/catalog"
	"github.com/reconcilelint/reconcilelint/internal/display"
	"github.com/reconcilelint/reconcilelint/internal/result"
)

// These types are the parts of the command's JSON that tests read.

type document struct {
	Reconcilers []Reconciler
	Findings    []Finding
}

// A Finding is one diagnostic.
type Finding struct {
	ID       catalog.ID
	Location display.Location
	Message  string
}

// A Reconciler is one entry of inspect.
type Reconciler struct {
	Name       string
	Location   display.Location
	Top        string
	Understood bool
	Exits      []Exit
	Gaps       []Note
}

// An Exit is a [result.Exit] as inspect shows it.
type Exit struct {
	Location, Return display.Location
	Class            result.Class
	Exempt           result.Exemption
	Cause            Note
	Stored, Memory   result.Status
	Unknown          bool
}

// A Note is a place with an explanation.
type Note struct {
	Location display.Location
	Message  string
}
