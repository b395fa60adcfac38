package accept

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A Finding is known by its own site, and by any at which an earlier release reported it.
type Finding []Site

// A likeness says how well an entry describes a finding. The lower is the better.
type likeness uint8

// The degrees of likeness.
const (
	same      likeness = iota
	reworded           // the line was edited, under the same branch
	retested           // the branch was edited, over the same line
	reread             // the release that wrote the entry made something else of the same line
	relocated          // for callers that know where code went
	unlike
)

// A Matcher pairs findings with the entries of a list. It is for one goroutine.
type Matcher struct {
	// Elsewhere, if set, is asked whether a finding is that of an entry with the same id and another function or subject.
	Elsewhere func(Key, Site) bool

	list       List
	byFunction map[[2]string][]Key
	byID       map[catalog.ID][]Key
	lines      map[string]*line
}

// NewMatcher returns a matcher for a list.
func NewMatcher(list List) *Matcher {
	m := &Matcher{list: list, byFunction: map[[2]string][]Key{}, byID: map[catalog.ID][]Key{}, lines: map[string]*line{}}
	for _, e := range list.Entries() {
		function := [2]string{e.Package, e.Function}
		m.byFunction[function], m.byID[e.ID] = append(m.byFunction[function], e.Key), append(m.byID[e.ID], e.Key)
	}
	return m
}

type pair struct {
	finding int
	key     Key
}

// Match says which findings the list accepts, and returns the entries that no finding is left for.
//
// An entry accepts no more findings than its count, and the best likenesses are served first. If more findings
// fit it equally well, nothing tells which is the new one, so it accepts none of them.
func (m *Matcher) Match(findings []Finding) (accepted []bool, unused List) {
	var pairs [unlike][]pair
	for i, f := range findings {
		for _, site := range f {
			for _, key := range m.byFunction[[2]string{site.Package, site.Function}] {
				if l := m.compare(key, site); l != unlike {
					pairs[l] = append(pairs[l], pair{i, key})
				}
			}
		}
		if m.Elsewhere == nil {
			continue
		}
		for _, key := range m.byID[f[0].ID] {
			if m.Elsewhere(key, f[0]) {
				pairs[relocated] = append(pairs[relocated], pair{i, key})
			}
		}
	}

	accepted, unused = make([]bool, len(findings)), List{}
	taken := map[Key]int{}
	var made [unlike][]pair
	for l := range pairs {
		for _, p := range pairs[l] {
			if !accepted[p.finding] && taken[p.key] < m.list[p.key] {
				accepted[p.finding], made[l] = true, append(made[l], p)
				taken[p.key]++
			}
		}
	}
	served := slices.Clone(accepted)
	for l := range pairs {
		contested := map[Key]bool{}
		for _, p := range pairs[l] {
			contested[p.key] = contested[p.key] || !served[p.finding]
		}
		for _, p := range made[l] {
			accepted[p.finding] = !contested[p.key]
		}
	}
	for key, count := range m.list {
		if taken[key] < count {
			unused[key] = count - taken[key]
		}
	}
	return accepted, unused
}

// compare takes an entry and a finding of one function. The line may change or the branch, but not both: that
// is another finding.
func (m *Matcher) compare(key Key, site Site) likeness {
	if key.ID != site.ID || key.Subject != site.Subject && key.Code == site.Code {
		if site.isReread(key) {
			return reread
		}
		return unlike
	}
	sameBranch := key.Branch == site.Branch || key.Branch == ""
	if key.Code == site.Code {
		switch {
		case sameBranch:
			return same
		case site.isRetested(key):
			return retested
		}
		return unlike
	}
	if !sameBranch || key.Subject != site.Subject && m.line(key.Code).rename(key.Subject, m.line(site.Code)) != site.Subject {
		return unlike
	}
	// A block has one return of its own, whatever that is made to say.
	if key.Branch != "" && isReturn(key.Code) && isReturn(site.Code) || m.Resembles(key, site) {
		return reworded
	}
	// A search of a list of conditions was once reported at its comparison, and now is at its loop.
	if key.Branch == "" && site.loopsOver(key.Code) {
		return reread
	}
	return unlike
}

// Resembles reports whether the lines of an entry and a finding differ at most in variables and wrappers.
func (m *Matcher) Resembles(key Key, site Site) bool {
	return m.line(key.Code).resembles(m.line(site.Code))
}

func (m *Matcher) line(code string) *line {
	if m.lines[code] == nil {
		m.lines[code] = lineOf(code)
	}
	return m.lines[code]
}

// isRetested reports whether the site's branch may be an edit of the entry's. It is not if that one is still in
// the function, where its finding was then mended, or if the two are about different objects.
func (s Site) isRetested(key Key) bool {
	// A further test around a return with no failed step makes it another exit.
	if slices.Contains(s.outer, key.Branch) && (key.Subject != "" || !isReturn(key.Code)) {
		return true
	}
	return (s.function == nil || !s.function.Has(key.Branch)) && key.SharesObjects(s.Key)
}

// isReread reports whether an entry of version 1 is for the site's own line, although it has another case of the rule
// or another subject. Later releases see more of what a pass stores, and of which step fails. A new error is never
// taken for an old warning.
func (s Site) isReread(key Key) bool {
	if key.Branch != "" || key.Code != s.Code || key.ID.Rule() != s.ID.Rule() || s.ID.Level() == catalog.Error && key.ID.Level() != catalog.Error {
		return false
	}
	if key.Subject == "" && s.Subject == "" {
		// With no step to tell one exit from another, only a lesser case shows that it is no new one.
		return key.ID.Level() == catalog.Error && s.ID.Level() != catalog.Error
	}
	return key.Subject == s.Subject && key.ID != s.ID || s.function != nil && s.function.mayFailIn(key.Subject, s.pos)
}

// SharesObjects reports whether one key has all the objects of the other.
func (k Key) SharesObjects(other Key) bool {
	covers := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
	}
	a, b := strings.Fields(k.Objects), strings.Fields(other.Objects)
	return covers(a, b) || covers(b, a)
}

func isReturn(code string) bool { return code == "return" || strings.HasPrefix(code, "return ") }
