package deletion

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A pass is a [kube.Pass] that knows what became of the finalizers. Its slices are never changed in place.
type pass struct {
	kube.Object
	model *Model
	// had and lacked are the finalizers that the primary is known to have begun with, and without. With bare it had none.
	had, lacked []trace.FinalizerName
	bare        bool
	// edits holds the latest edit of each finalizer, in any copy.
	edits []trace.FinalizerEdit
	// searched is the list of the latest loop, and sought the names that its elements were compared with.
	searched *list
	sought   []trace.FinalizerName
	// lost and entrusted keep apart the paths with a [trace.LoseFinalizers], and with a [trace.Entrust] that may store.
	lost, entrusted bool
	// dropped is set if a copy with the latest edit may have been overwritten.
	dropped bool
	// resolved is set if the function that is being called is the only one that it can be.
	resolved bool
}

func of(s *interp.State) *pass { return s.Pass.(*pass) }

// NewPass implements [interp.Semantics].
func (m *Model) NewPass() interp.Pass { return &pass{model: m} }

func (p *pass) Fork() interp.Pass { return new(*p) }

func (p *pass) Knowledge() trace.Knowledge {
	return trace.Knowledge{Exempt: p.Stored == nil || p.lost, Deleting: p.Deleting == trace.Yes}
}

func (p *pass) Key(s *interp.State, k *sym.Keyer, _ bool) sym.Hash {
	sum := sym.Bits(p.Stored != nil, p.lost, p.Requeued, p.Deleting == trace.Yes, p.Deleting == trace.No)
	if p.Stored == nil {
		return sym.UpTo(sym.Coarse, sum)
	}
	k.Object(p.Stored) // it may point to a variable
	if p.lost {
		return sym.UpTo(sym.Coarse, sum)
	}
	sum = sym.Mix(sum, sym.Bits(p.bare, p.entrusted, p.dropped)) + sym.Mix(1, p.model.stored(s).id())
	for label, names := range [...][]trace.FinalizerName{p.had, p.lacked, p.sought} {
		for _, name := range names {
			sum += sym.Mix(uint64(label)+2, sym.HashText(name.Text))
		}
	}
	for _, e := range p.edits {
		sum += sym.Mix(sym.HashText(e.Name.Text), uint64(s.RootAt(e.At, 0).ID))
	}
	if len(p.edits) > 0 {
		for variable, v := range s.Variables {
			if v.Base() == s.Primary.Object {
				sum += p.model.listOf(finalizersIn(v)).id() * sym.Mix(5, uint64(variable.ID))
			}
		}
	}
	return sym.UpTo(sym.Coarse, sum)
}

// began says whether the primary had a finalizer when it was fetched.
func (p *pass) began(name trace.FinalizerName) trace.Truth {
	switch {
	case slices.Contains(p.had, name):
		return trace.Yes
	case p.bare || slices.Contains(p.lacked, name):
		return trace.No
	}
	return trace.Maybe
}

func (p *pass) learn(name trace.FinalizerName, had bool) {
	if had {
		p.had = trace.With(p.had, name)
	} else {
		p.lacked = trace.With(p.lacked, name)
	}
}

func truth(b bool) trace.Truth {
	if b {
		return trace.Yes
	}
	return trace.No
}

// withEdit returns some edits, with one in place of any other of that finalizer.
func withEdit(edits []trace.FinalizerEdit, e trace.FinalizerEdit) []trace.FinalizerEdit {
	return trace.With(trace.Without(edits, func(old trace.FinalizerEdit) bool { return old.Name == e.Name }), e)
}
