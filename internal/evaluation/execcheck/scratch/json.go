package scratch

import (
	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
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
	Ready      string `json:"top"`
	Understood bool
	Exits      []Exit
	Gaps       []Note
}

// An Exit is a [trace.Exit] as inspect shows it.
type Exit struct {
	Location, Return display.Location
	Class            trace.Class
	Exempt           trace.Exemption
	Cause            Note
	Stored, Memory   trace.Status
	Unknown          bool
}

// A Note is a place with an explanation.
type Note struct {
	Location display.Location
	Message  string
}
