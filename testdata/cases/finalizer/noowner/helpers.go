package noowner

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

func ownerOf(ctx context.Context, c client.Client, meta metav1.ObjectMeta) (*shopv1.Vault, error) {
	for _, ref := range meta.OwnerReferences {
		if ref.Kind == "Vault" {
			owner := &shopv1.Vault{}
			return owner, c.Get(ctx, client.ObjectKey{Namespace: meta.Namespace, Name: ref.Name}, owner)
		}
	}
	return nil, nil
}
