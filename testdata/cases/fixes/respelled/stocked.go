package respelled

import (
	"strings"

	shopv1 "cases.example/cases/api/shop/v1"
)

// stocked is in a file that does not import the constant which it should name.
func stocked(p *pantry) bool {
	return p.Status.Conditions.IsTrue("Stoked") && !strings.EqualFold(p.Name, string(shopv1.PhaseIdle)) // expect: conditionset/never-set
}
