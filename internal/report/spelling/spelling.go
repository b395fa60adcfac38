// Package spelling finds the word that a user probably meant.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid word with the fewest edits from the given one, and that number.
// Letter case costs nothing, and the first of equals wins. valid must not be empty.
func Nearest[S ~string](word string, valid []S) (nearest S, edits int) {
	edits = -1
	for _, v := range valid {
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(string(v)))
		if edits < 0 || d < edits {
			nearest, edits = v, d
		}
	}
	return nearest, edits
}
