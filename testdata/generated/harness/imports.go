package harness

// Only generated reconcilers use these. Naming them here keeps them in go.mod.
import (
	_ "golang.org/x/sync/errgroup"
	_ "k8s.io/apimachinery/pkg/api/equality"
	_ "k8s.io/apimachinery/pkg/util/errors"
	_ "k8s.io/client-go/util/retry"
)
