package sym

// A list that is made as long as an object's conditions is taken to be about to hold them:
//
//	standard := make([]metav1.Condition, len(child.Status.Conditions))
//	for i, c := range child.Status.Conditions {
//		standard[i] = metav1.Condition{Type: string(c.Type), Status: c.Status}
//
// If it is given anything else, it may hold any condition.

// AsLongAs returns a new list of conditions that has a length.
func (m *Memory) AsLongAs(length *Value) *Value {
	if length.Kind != KindLength || length.Items[0].Kind != KindList {
		return Unknown
	}
	source := m.View(length.Items[0])
	if !source.Own && !source.HasNamedBase() {
		return Unknown
	}
	return m.Reallocated(source).Value()
}

// converts reports whether an element that is stored in such a list has the type and the status of the one
// that it stands in for.
func (m *Memory) converts(l *List, name string, element *Value) bool {
	keeps := func(v *Value, kind Kind) bool {
		return v.Kind == kind && v.Text == name && m.View(v.Items[0]).Base == l.Base
	}

	if l.Own && m.Deref(element.Field("ObservedGeneration")).Is(m.Primary.Generation) {
		return false // it is stamped, too
	}
	return (l.Own || l.HasNamedBase()) && keeps(element.Field("Type"), KindAnyType) && keeps(element.Field("Status"), KindStatus)
}
