package generate

import (
	"fmt"
	"strings"
)

// The statements in this file keep track of edits, so that a write can be skipped if there were none.

// A tracker is a variable that does so. Its texts are formats for its name.
type tracker struct {
	idiom        Idiom
	stem         string
	typ          goType
	empty        string
	marks, tests []string
}

// Some marks and tests do not go together, so that a write is skipped after an edit.
var trackers = []tracker{
	{Counter, "changes", "int", "0",
		[]string{"%s++", "%s++", "%s += 2"}, []string{"%s > 0", "%s != 0", "%s >= 1", "%s > 1"}},
	{BitMask, "mask", "uint8", "uint8(0)",
		[]string{"%s |= 1", "%s |= 1", "%s |= 1 << 1", "%s ^= 1"}, []string{"%s&1 != 0", "%s != 0", "%s&3 > 0", "%s&2 == 2"}},
	{FlagMap, "dirty", "map[string]bool", "map[string]bool{}",
		[]string{`%s["status"] = true`, `%s["status"] = true`, `%s["spec"] = true`}, []string{`%s["status"]`, `%s["status"]`, "len(%s) > 0"}},
}

func (g *generator) declareTracker(s *scope) []*statement {
	for _, t := range trackers {
		if g.tries(t.idiom, 100) {
			return []*statement{g.declare(s, t.stem, t.typ, t.empty)}
		}
	}
	return nil
}

// tracker returns the one in scope and its name, or "" if there is none.
func (g *generator) tracker(s *scope) (tracker, string) {
	for _, t := range trackers {
		if name := g.variable(s, t.typ); name != "" {
			return t, name
		}
	}
	return tracker{}, ""
}

// tracked mostly adds a mark to an edit.
//
//	if meta.SetStatusCondition(&w.Status.Conditions, ready) {
//		changes++
func (g *generator) tracked(s *scope, edit []*statement) []*statement {
	t, name := g.tracker(s)
	if name == "" || g.percent(10) {
		return edit
	}
	mark := &statement{text: fmt.Sprintf(pick(g, t.marks...), name), pinned: t.idiom != FlagMap}
	switch text := edit[0].text; {
	case strings.HasPrefix(text, "meta.") && g.percent(50):
		return []*statement{{form: branch, text: text, body: []*statement{mark}}}
	case edit[0].setsGeneration() && !edit[0].observes && g.percent(50):
		w, _, _ := strings.Cut(text, ".")
		return []*statement{{form: branch, text: fmt.Sprintf("%s.Status.ObservedGeneration != %[1]s.Generation", w), body: append(edit, mark)}}
	}
	return append(edit, mark)
}

// dirty returns a test of whether there is something to write, or "" to leave that to others.
func (g *generator) dirty(s *scope, w string) string {
	if t, name := g.tracker(s); name != "" && g.percent(80) {
		return fmt.Sprintf(pick(g, t.tests...), name)
	}
	if before := g.variable(s, shallowType); before != "" && g.percent(80) {
		return fmt.Sprintf(pick(g, "!equality.Semantic.DeepEqual(%s, %s.Status)", "!reflect.DeepEqual(%s, %s.Status)",
			"!equality.Semantic.DeepEqual(%s.Conditions, %s.Status.Conditions)"), before, w)
	}
	return ""
}

// shallowSnapshot shares its conditions with the object, so an edit of one that exists changes both.
func (g *generator) shallowSnapshot(s *scope) []*statement {
	w := g.widget(s)
	if g.percent(50) {
		return []*statement{g.declare(s, "before", shallowType, w+".Status")}
	}
	base := g.declare(s, "base", "api.Widget", "*"+w)
	base.pinned = true // a helper would be given another copy
	patch := g.declare(s, "patch", patchType, fmt.Sprintf("client.MergeFrom(&%s)", base.declares))
	patch.pinned = true
	return []*statement{base, patch}
}
