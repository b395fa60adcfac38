package harness

// Only generated reconcilers use these. Naming them here keeps them in go.mod.
import (
	_ "k8s.io/apimachinery/pkg/api/equality"
	_ "k8s.io/client-go/util/retry"
)
