package model

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// logging is loggers, event recorders, metrics and traces: what tells, and does no work.
var logging = library{
	modelled: loggers,
	match:    matchLogging,
}

var loggers = []string{
	"log", "github.com/go-logr", "k8s.io/klog", "github.com/golang/glog", "go.uber.org/zap",
	"github.com/sirupsen/logrus", "github.com/rs/zerolog", "github.com/go-kit/log",
	"github.com/prometheus/client_golang", "go.opentelemetry.io", "go.opencensus.io",
	"k8s.io/component-base/metrics",
}

func matchLogging(c Callee) (ir.Model, bool) {
	if m, ok := matchRecorder(c); ok {
		return m, true
	}
	if !isLogger(c) {
		return ir.Model{}, false
	}
	switch {
	case strings.HasPrefix(c.Name, "Fatal"), strings.HasPrefix(c.Name, "Panic"), strings.HasPrefix(c.Name, "Exit"):
		return does(ir.NoReturn), true
	case c.Signature.Results().Len() > 0:
		return ir.Model{}, false // a derived logger, a field, a span
	case strings.HasPrefix(c.Name, "Error"):
		return does(ir.LogError), true
	}
	return does(ir.Log), true
}

func isLogger(c Callee) bool {
	for _, prefix := range loggers {
		if under(c.Package, prefix) {
			return true
		}
	}
	// A project's own logger interface.
	return c.On != nil && HasMethod(c.On, "Info") &&
		(HasMethod(c.On, "Debug") || HasMethod(c.On, "Debugf") || HasMethod(c.On, "WithValues"))
}

// matchRecorder finds the event recorders of client-go, and interfaces that copy their methods.
func matchRecorder(c Callee) (ir.Model, bool) {
	if c.Name != "Event" && c.Name != "Eventf" && c.Name != "AnnotatedEventf" || c.On == nil || !IsObjectLike(c.param(0)) {
		return ir.Model{}, false
	}
	for i := 1; i <= 3; i++ {
		if isString(c.param(i)) && isString(c.param(i+1)) {
			return with(ir.Event, 0, ir.Arg(i)), true
		}
	}
	return ir.Model{}, false
}
