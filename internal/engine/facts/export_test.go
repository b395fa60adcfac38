package facts

// Fact returns the fact that the analyzer exported along with the result.
func (r *Result) Fact() *Graphs { return &Graphs{units: r.units} }

// Result returns what an importer that does not matter itself would know.
func (g *Graphs) Result() *Result { return &Result{units: g.units} }
