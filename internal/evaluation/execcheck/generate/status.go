package generate

import (
	"fmt"
	"strings"
)

// The statements in this file edit, copy, fetch and write the object.

func (g *generator) setGeneration(s *scope) []*statement {
	w := g.widget(s)
	if edit := g.indirectEdit(s, observe, w); edit != nil {
		return g.tracked(s, edit)
	}
	if g.percent(20) {
		return g.tracked(s, line("%s.Observe()", w))
	}
	return g.tracked(s, line("%s.Status.ObservedGeneration = %s.%s", w, pick(g, w, w, "w"), pick(g, "Generation", "GetGeneration()")))
}

func setCondition(w, kind, status, reason string) string {
	return fmt.Sprintf("meta.SetStatusCondition(&%s.Status.Conditions, metav1.Condition{Type: %q, Status: metav1.Condition%s, Reason: %q})", w, kind, status, reason)
}

func (g *generator) raise(s *scope) []*statement {
	w := g.widget(s)
	if edit := g.indirectEdit(s, setReady, "&"+w+".Status", "true"); edit != nil {
		return g.tracked(s, edit)
	}
	if err := g.variable(s, errorType); err != "" && g.percent(30) {
		return g.tracked(s, line("%s.Status.SetReady(%s == nil)", w, err))
	}
	if g.percent(20) {
		return g.tracked(s, line("%s.Status.SetReady(%s)", w, pick(g, "true", "true", "w.Spec.Fast")))
	}
	return g.tracked(s, line("%s", setCondition(w, "Ready", "True", "Done")))
}

func (g *generator) lower(s *scope) []*statement {
	w := g.widget(s)
	if edit := g.indirectEdit(s, setReady, "&"+w+".Status", "false"); edit != nil {
		return g.tracked(s, edit)
	}
	return g.tracked(s, line("%s", pick(g,
		setCondition(w, "Ready", "False", "Failed"), setCondition(w, "Ready", "False", "Failed"), setCondition(w, "Ready", "False", "Failed"),
		setCondition(w, "Ready", "Unknown", "Working"), w+".Status.SetReady(false)",
		fmt.Sprintf(`meta.RemoveStatusCondition(&%s.Status.Conditions, "Ready")`, w))))
}

func (g *generator) edit(s *scope) []*statement {
	w := g.widget(s)
	if from := g.widget(s); from != w {
		return line("%s.Status = *%s.Status.DeepCopy()", w, from)
	}
	if before := g.variable(s, statusType); before != "" && g.percent(30) {
		return line("%s.Status.ObservedGeneration = %s.ObservedGeneration", w, before)
	}
	return g.tracked(s, line("%s", pick(g, w+`.Status.Endpoint = "endpoint"`, setCondition(w, degraded, "True", "Failed"))))
}

// snapshot keeps the object as it is, for a patch or a comparison.
func (g *generator) snapshot(s *scope) []*statement {
	if g.tries(ShallowCopy, 90) {
		return g.shallowSnapshot(s)
	}
	if g.percent(60) {
		return []*statement{g.declare(s, "patch", patchType, fmt.Sprintf("client.MergeFrom(%s.DeepCopy())", g.widget(s)))}
	}
	return []*statement{g.declare(s, "before", statusType, g.widget(s)+".Status.DeepCopy()")}
}

func (g *generator) copy(s *scope) []*statement {
	w := g.widget(s)
	return []*statement{g.declare(s, "copy", widgetType, pick(g, w+".DeepCopy()", w+".DeepCopy()", w+".DeepCopyObject().(*api.Widget)", w))}
}

func (g *generator) key(s *scope) string {
	if g.variable(s, requestType) != "" && g.percent(50) {
		return "req.NamespacedName"
	}
	return "client.ObjectKeyFromObject(w)"
}

func (g *generator) refetch(s *scope) []*statement {
	if g.percent(50) {
		return g.checked(s, &statement{text: fmt.Sprintf("$client.Get(ctx, %s, %s)", g.key(s), g.widget(s))})
	}
	return g.fetchLatest(s)
}

func (g *generator) fetchLatest(s *scope) []*statement {
	latest := g.declare(s, "latest", widgetType, "&api.Widget{}")
	// The failure gets no handler, which could write the empty object.
	return []*statement{latest, g.passedOn(fmt.Sprintf("$client.Get(ctx, %s, %s)", g.key(s), latest.declares))}
}

func (g *generator) plainWrite(s *scope) []*statement {
	if patch := g.variable(s, patchType); patch != "" && g.percent(50) {
		return g.checked(s, &statement{text: fmt.Sprintf("$client.Patch(ctx, %s, %s)", g.widget(s), patch)})
	}
	return g.checked(s, &statement{text: fmt.Sprintf("$client.Update(ctx, %s)", g.widget(s))})
}

func (g *generator) writeCall(s *scope, w string) string {
	if g.tries(Apply, 100) {
		return g.applyCall(w)
	}
	if patch := g.variable(s, patchType); patch != "" && g.percent(75) {
		return fmt.Sprintf("$client.Status().Patch(ctx, %s, %s)", w, patch)
	}
	if base := g.widget(s); base != w {
		return fmt.Sprintf("$client.Status().Patch(ctx, %s, client.MergeFrom(%s))", w, base)
	}
	return fmt.Sprintf("$client.Status().Update(ctx, %s)", w)
}

// write writes status, perhaps unless it is unchanged.
func (g *generator) write(s *scope) []*statement {
	w := g.widget(s)
	var declared, write []*statement
	call := g.writeCall(s, w)
	if strings.Contains(call, ".Update(") {
		if before, other := g.indirect(s, updateStatus, "$client.Status()", "ctx", w); other != "" {
			declared, call = before, other
		}
	}
	switch {
	case s.inDefer && s.fn.named:
		write = []*statement{{text: fmt.Sprintf("retErr = errors.Join(retErr, %s)", call), pinned: true}}
	case s.results == nothing || g.percent(20):
		write = line("_ = %s", call)
	default:
		write = []*statement{g.passedOn(call)}
	}
	return append(declared, g.ifChanged(s, w, write)...)
}

func (g *generator) ifChanged(s *scope, w string, write []*statement) []*statement {
	changed := g.dirty(s, w)
	before, flag := g.variable(s, statusType), g.variable(s, boolType)
	switch {
	case changed != "":
	case before != "" && g.percent(60):
		changed = fmt.Sprintf(pick(g, "!equality.Semantic.DeepEqual(%s, &%s.Status)", "!reflect.DeepEqual(*%s, %s.Status)"), before, w)
	case before != "" && g.percent(50):
		changed = fmt.Sprintf(pick(g, "!equality.Semantic.DeepEqual(%s.Conditions, %s.Status.Conditions)",
			"%s.ObservedGeneration != %s.Status.ObservedGeneration"), before, w)
	case flag != "" && g.percent(60):
		changed = flag
	case g.percent(6):
		changed = pick(g, setCondition(w, "Ready", "True", "Done"), setCondition(w, "Ready", "False", "Failed"))
	default:
		return write
	}
	return []*statement{{form: branch, text: changed, body: write}}
}
