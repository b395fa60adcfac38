package scope

import (
	"context"
	"fmt"

	"sigs.k8s.io/cluster-api/util/patch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type scope struct {
	Gadget *shopv1.Gadget
	helper *patch.Helper
}

func newScope(c client.Client, g *shopv1.Gadget) (*scope, error) {
	helper, err := patch.NewHelper(g, c)
	if err != nil {
		return nil, fmt.Errorf("making the patch helper: %w", err)
	}
	return &scope{Gadget: g, helper: helper}, nil
}

func (s *scope) Deleting() bool { return !s.Gadget.DeletionTimestamp.IsZero() }

func (s *scope) Close(ctx context.Context) error { return s.helper.Patch(ctx, s.Gadget) }
