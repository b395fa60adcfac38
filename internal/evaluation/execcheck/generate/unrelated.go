package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The rewrites in this file change what has no bearing on whether a status is stale.

// The conditions other than Ready.
const (
	degraded    = "Degraded"
	provisioned = "Provisioned"
)

// conditionNames holds other names that say the same of whether True is good news. Most of those for
// which it is contain the letters of a word for which it is not.
var conditionNames = map[string][]string{
	degraded:    {"Failing", "StorageDegraded", "SyncFailed", "DiskPressure"},
	provisioned: {"Installed", "BlockStorageReady", "FailoverConfigured", "Unblocked", "Synced"},
}

// RenameConditions gives other names, chosen by the program's number, to the conditions other than Ready.
func (p *Program) RenameConditions() {
	for name, others := range conditionNames {
		p.respell(fmt.Sprintf("%q", name), fmt.Sprintf("%q", others[p.Number%len(others)]))
	}
}

// fieldNames holds other names for the fields of a Widget. None says to pause or tells of a failure. A bool
// with the word Pause in its name would, so that goes to a string.
var fieldNames = []map[string]string{
	{"Image": "PauseImage", "Fast": "FailoverEnabled", "Large": "BlockStorage", "Size": "ErrorBudget", "Endpoint": "InstalledVersion"},
	{"Image": "CustomPauseImage", "Fast": "Turbo", "Large": "Preinstalled", "Size": "MaxPending", "Endpoint": "FailoverAddress"},
}

// RenameFields makes the program use one of the [RenamedAPIs].
func (p *Program) RenameFields() {
	i := p.Number % len(fieldNames)
	p.api = renamedAPI(i)
	for name, other := range fieldNames[i] {
		p.respell("."+name, "."+other)
	}
}

func renamedAPI(i int) string { return fmt.Sprintf("renamed%d/api", i) }

// RenamedAPIs returns copies of the source of package api with other names for fields, by directory.
func RenamedAPIs(source string) map[string]string {
	copies := map[string]string{}
	for i, names := range fieldNames {
		var pairs []string
		for name, other := range names {
			pairs = append(pairs, "\t"+name+" ", "\t"+other+" ", `"`+lowerFirst(name)+",", `"`+lowerFirst(other)+",")
		}
		copies[renamedAPI(i)] = strings.NewReplacer(pairs...).Replace(source)
	}
	return copies
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

func (p *Program) respell(word, other string) {
	if p.spellings == nil {
		p.spellings = map[string]string{}
	}
	p.spellings[word] = other
}

// InsertSteps adds one to six fallible calls whose errors are ignored, in one place or in several.
func (p *Program) InsertSteps() {
	var places []place
	for _, f := range p.functions() {
		places = append(places, placesIn(&f.body)...)
	}
	random := rand.New(rand.NewPCG(p.Seed, uint64(p.Number)))
	at, together := places[random.IntN(len(places))], random.IntN(2) == 0
	for range 1 + random.IntN(6) {
		id := p.nextID()
		step := &statement{id: id, text: fmt.Sprintf(`_ = $world.Do(ctx, "step %d")`, id)}
		*at.block = slices.Insert(*at.block, slices.Index(*at.block, at.before), step)
		if !together {
			at = places[random.IntN(len(places))]
		}
	}
}

// A place is where a statement can be inserted.
type place struct {
	block  *[]*statement
	before *statement
}

// placesIn leaves out the branches on observedGeneration. By the rules a step there makes the branch a
// guard, which says that only success is to be recorded:
//
//	if w.Status.ObservedGeneration != w.Generation {
//		_ = r.World.Do(ctx, "step")
func placesIn(block *[]*statement) []place {
	var places []place
	for _, s := range *block {
		places = append(places, place{block, s})
		if !strings.Contains(s.text, ".ObservedGeneration") {
			places = slices.Concat(places, placesIn(&s.body), placesIn(&s.orElse))
		}
	}
	return places
}
