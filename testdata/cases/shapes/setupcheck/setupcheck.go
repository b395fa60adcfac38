// Package setupcheck shows steps that look at nothing but what the reconciler was built with, or the key.
package setupcheck

import (
	"context"
	"crypto/x509"
	"errors"
	"strings"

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
	tenant, err := tenantOf(g.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Message = issuer + " for " + tenant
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

func tenantOf(namespace string) (string, error) {
	tenant, ok := strings.CutPrefix(namespace, "shop-")
	if !ok {
		return "", errors.New("not a shop's namespace")
	}
	return tenant, nil
}
