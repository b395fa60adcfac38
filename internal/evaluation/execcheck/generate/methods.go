package generate

import (
	"fmt"
	"strings"
)

// The functions in this file spell a call of a method as that of a method value or a method expression.

// A method is one that programs call.
type method struct {
	name  string
	owner string // the receiver's type, as a method expression has it
	value goType // of a method value
}

var (
	observe      = method{"Observe", "(*api.Widget)", "func()"}
	setReady     = method{"SetReady", "(*api.WidgetStatus)", "func(bool)"}
	do           = method{"Do", "world.World", "func(context.Context, string) error"}
	updateStatus = method{"Update", "client.SubResourceWriter", "func(context.Context, client.Object, ...client.SubResourceUpdateOption) error"}
)

// indirect returns a call and what must be declared before it, or "" for the caller to write the usual one.
func (g *generator) indirect(s *scope, m method, receiver string, args ...string) (before []*statement, call string) {
	switch {
	case g.tries(MethodValue, 60):
		value := g.declare(s, "method", m.value, strings.TrimPrefix(receiver, "&")+"."+m.name)
		return []*statement{value}, fmt.Sprintf("%s(%s)", value.declares, strings.Join(args, ", "))
	case g.tries(MethodExpr, 60):
		return nil, fmt.Sprintf("%s.%s(%s)", m.owner, m.name, strings.Join(append([]string{receiver}, args...), ", "))
	}
	return nil, ""
}

// indirectEdit is indirect for a method without results. It returns nil for the usual call.
func (g *generator) indirectEdit(s *scope, m method, receiver string, args ...string) []*statement {
	before, call := g.indirect(s, m, receiver, args...)
	if call == "" {
		return nil
	}
	return append(before, &statement{text: call, observes: m == observe})
}

// indirectHelper does the same for the call of a helper, and returns what must be declared before it.
func (g *generator) indirectHelper(s *scope, call *statement) []*statement {
	if g.tries(MethodValue, 60) {
		// Its type depends on where the helper is printed, so it cannot become a parameter.
		value := g.declare(s, "method", "", "$callee")
		value.callee, value.pinned = call.callee, true
		call.through, call.pinned = value.declares, true
		return []*statement{value}
	}
	call.byExpression = call.callee.method && g.tries(MethodExpr, 60)
	return nil
}
