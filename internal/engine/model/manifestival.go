package model

import "github.com/reconcilelint/reconcilelint/internal/engine/ir"

const manifestivalRoot = "github.com/manifestival/manifestival"

// manifestival applies sets of unstructured objects. It is given the primary only to make that their owner.
// Its option for a dry run is not followed.
var manifestival = library{
	modelled: []string{manifestivalRoot},
	packages: map[string]table{
		manifestivalRoot: {
			"Manifest.Apply":  on(ir.Apply, ir.Receiver),
			"Manifest.Delete": does(ir.Write),
			"Manifest.DryRun": on(ir.List, ir.Receiver),
			"Client.Get":      on(ir.List, ir.Receiver),
			"Client.Create":   does(ir.Write),
			"Client.Update":   on(ir.Apply, 0),
			"Client.Delete":   does(ir.Write),
		},
	},
}

// IsManifest reports whether a type holds objects of any kinds, which are applied together.
func IsManifest(typ ir.TypeName) bool { return typ == manifestivalRoot+".Manifest" }
