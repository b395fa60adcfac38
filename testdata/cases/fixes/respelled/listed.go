package respelled

// listed is in a file with no imports at all.
func listed(p *pantry) bool {
	return p.Status.Conditions.IsTrue("listed") // expect: conditionset/never-set
}
