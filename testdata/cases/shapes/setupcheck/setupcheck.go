// Package setupcheck shows a step that looks at nothing but what the reconciler was built with.
package setupcheck

import (
	"context"
	"crypto/x509"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Reconciler struct {
	client.Client
	Depot       *depot.Client
	Certificate []byte
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	issuer, err := r.issuer()
	if err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Message = issuer
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *Reconciler) issuer() (string, error) {
	certificate, err := x509.ParseCertificate(r.Certificate)
	if err != nil {
		return "", err
	}
	return certificate.Issuer.CommonName, nil
}
