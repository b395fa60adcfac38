package execcheck

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/evaluation/execcheck/generate"
)

// A program is known only by its seed and number. If those came to mean another, the hard ones
// would silently turn into ordinary ones.
func TestHardSeedsKeepTheirPrograms(t *testing.T) {
	hash := sha256.New()
	for _, number := range slices.Sorted(maps.Keys(hard)) {
		hash.Write([]byte(generate.New(hard[number], number).Print("p").Main.Text))
	}
	if got, want := fmt.Sprintf("%.8x", hash.Sum(nil)), "c60eebc390fa7e41"; got != want {
		t.Errorf("the digest is %s, want %s; update it if a seed was added, or once the programs are seen to have kept their shapes", got, want)
	}
}
