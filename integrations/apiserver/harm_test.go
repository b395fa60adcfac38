package apiserver

import (
	"reflect"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/integrations/apiserver/harm"
)

// A demonstration shows the harm of one case of the catalog.
type demonstration struct {
	id string
	// also lists the other cases that the bad example cannot help drawing.
	also []string
	// Only the types of these count: they are what is linted, and a new value of each is run.
	bad, good harm.Example
	// story is played on each example, and returns what a user sees at its end. It is not told which one it has.
	story func(*world) string
	// harm and mended are what it returns for the bad and the good one, followed by whether more passes are due.
	harm, mended string
}

var demonstrations = slices.Concat(observedGen, earlyExit, createdUpdated, conditionSet, statusLost, staleChild,
	requeue, finalizers, watch, statusValue, cacheWrite)

func TestHarm(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	for _, d := range demonstrations {
		t.Run(d.id, func(t *testing.T) {
			t.Parallel()
			if d.harm == d.mended {
				t.Fatal("the harm and its mend look the same")
			}
			play := func(name string, example harm.Example, want string) {
				t.Run(name, func(t *testing.T) {
					defer failOnPanic(t)
					w := s.newWorld(t, reflect.TypeOf(example).Elem())
					equal(t, "what the user sees", d.story(w)+"; "+w.outlook(), want)
				})
			}
			play("bad", d.bad, d.harm)
			play("good", d.good, d.mended)
		})
	}
}

// A panic that ended the process would leave the servers running.
func failOnPanic(t *testing.T) {
	if value := recover(); value != nil {
		t.Errorf("panic: %v\n%s", value, debug.Stack())
	}
}
