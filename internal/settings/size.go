package settings

import (
	"fmt"

	"go.yaml.in/yaml/v4"

	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// MaxSize bounds settings, also once their aliases are written out.
const MaxSize = smallfile.MiB

var tooLarge = fmt.Sprintf("the settings are larger than the limit of %v", MaxSize)

// spend takes the size of a value from a budget, with each alias counted as what it stands for. It stops as soon
// as the budget is spent, so it also ends for an alias inside its own anchor.
func spend(n *yaml.Node, budget *int) bool {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if *budget -= max(1, len(n.Value)); *budget < 0 {
		return false
	}
	for _, inner := range n.Content {
		if !spend(inner, budget) {
			return false
		}
	}
	return true
}
