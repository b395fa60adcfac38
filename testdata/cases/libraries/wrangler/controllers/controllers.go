// Package controllers stands in for what wrangler generates. It has the signatures, by which that is recognized.
package controllers

import (
	"context"

	"github.com/rancher/wrangler/v3/pkg/condition"
	"github.com/rancher/wrangler/v3/pkg/generic"
	"k8s.io/apimachinery/pkg/runtime"

	v1 "cases.example/cases/libraries/wrangler/v1"
)

type (
	Herds = generic.ControllerInterface[*v1.Herd, *v1.HerdList]

	Sync     func(*v1.Herd, v1.HerdStatus) (v1.HerdStatus, error)
	Generate func(*v1.Herd, v1.HerdStatus) ([]runtime.Object, v1.HerdStatus, error)
)

func RegisterHerdStatusHandler(context.Context, Herds, condition.Cond, string, Sync) {}

func RegisterHerdGeneratingHandler(context.Context, Herds, condition.Cond, string, Generate, *generic.GeneratingHandlerOptions) {
}
