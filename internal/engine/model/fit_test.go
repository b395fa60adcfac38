package model

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// A kind is the types that an effect can work with in one place.
type kind struct {
	name    string
	accepts func(types.Type) bool
}

func (k *kind) or(other *kind) *kind {
	return &kind{k.name + " or " + other.name, func(t types.Type) bool { return k.accepts(t) || other.accepts(t) }}
}

func sliceOf(k *kind) *kind {
	return &kind{"a slice, each element " + k.name, func(t types.Type) bool {
		s, ok := t.Underlying().(*types.Slice)
		return ok && k.accepts(s.Elem())
	}}
}

func having(methods ...string) *kind {
	return &kind{"a value with " + strings.Join(methods, " or "), func(t types.Type) bool {
		return slices.ContainsFunc(methods, func(m string) bool { return HasMethod(t, m) })
	}}
}

// named accepts a type whose name has one of the words.
func named(words ...string) *kind {
	return &kind{"a type named for " + strings.Join(words, " or "), func(t types.Type) bool {
		n := Named(t)
		return n != nil && slices.ContainsFunc(words, func(w string) bool { return strings.Contains(n.Obj().Name(), w) })
	}}
}

func underlying[T types.Type](name string) *kind {
	return &kind{name, func(t types.Type) bool {
		// The constraint of "S ~[]E" stands for its one term.
		if iface, ok := t.Underlying().(*types.Interface); ok && iface.IsImplicit() {
			if union, ok := iface.EmbeddedType(0).(*types.Union); ok {
				t = union.Term(0).Type()
			}
		}
		_, ok := t.Underlying().(T)
		return ok
	}}
}

var (
	aValue = &kind{"a value other than a context", func(t types.Type) bool { return !Is(t, "context", "Context") }}
	anAny  = &kind{"of any type", func(t types.Type) bool {
		iface, ok := t.Underlying().(*types.Interface)
		return ok && iface.Empty()
	}}
	aContext  = &kind{"a context", func(t types.Type) bool { return Is(t, "context", "Context") }}
	aBool     = &kind{"a boolean", func(t types.Type) bool { return types.Identical(t.Underlying(), types.Typ[types.Bool]) }}
	aString   = &kind{"a string", isString}
	anError   = having("Error")
	aFunc     = underlying[*types.Signature]("a function")
	aSlice    = underlying[*types.Slice]("a slice")
	aMap      = underlying[*types.Map]("a map")
	someBytes = &kind{"bytes", func(t types.Type) bool { return types.Identical(t, types.NewSlice(types.Typ[types.Byte])) }}
	aPointer  = underlying[*types.Pointer]("a pointer")
	anObject  = (&kind{"an object", IsObjectLike}).or(having("GetGeneration"))
	anApply   = named("ApplyConfiguration")
	aCond     = &kind{"a condition", IsCondition}
	aCondList = &kind{"a list of conditions", func(t types.Type) bool { return IsConditions(pointee(t)) }}
	aCondSet  = having("GetCondition", "Root")
	aHolder   = aCondList.or(having("GetConditions", "GetV1Beta1Conditions", "GetV1Beta2Conditions")).or(aCondSet).or(anAny)
	aCondType = aString.or(sliceOf(aString))
	aGroup    = named("Group")
	untyped   = named("Unstructured")
	compared  = anAny.or(aSlice).or(aMap)
	options   = sliceOf(named("Option"))
)

// A usage is what an effect reads: the arguments at Object and Operand, the one after Operand, and the
// first result. Nil means that it is not read.
type usage struct{ object, operand, next, result *kind }

// usages follows the comments on the effects in package ir.
var usages = map[ir.Effect]usage{
	ir.Get:            {object: anObject, operand: named("NamespacedName")},
	ir.Fetch:          {operand: aString, result: anObject},
	ir.FetchIfExists:  {operand: aString, result: anAny},
	ir.List:           {},
	ir.Create:         {object: anObject},
	ir.Update:         {object: anObject, result: anError},
	ir.UpdateCopy:     {object: anObject, result: anObject},
	ir.Delete:         {object: anObject},
	ir.Write:          {},
	ir.Apply:          {object: anApply.or(anObject).or(named("Manifest"))},
	ir.Scale:          {object: aString},
	ir.PatchByName:    {object: aString, operand: sliceOf(aString)},
	ir.SubResource:    {operand: aString},
	ir.SubUpdate:      {object: anObject.or(anApply), result: anError},
	ir.SubPatch:       {object: anObject, operand: named("Patch"), result: anError},
	ir.UpdateStatus:   {object: anObject.or(anApply), result: anObject},
	ir.MergeFrom:      {object: anObject, result: named("Patch")},
	ir.CreateOrUpdate: {object: anObject, operand: aFunc},
	ir.CreateOrPatch:  {object: anObject, operand: aFunc},
	ir.NewPatcher:     {object: anObject, result: having("Patch", "PatchInstance")},
	ir.PatcherPatch:   {object: anObject, operand: options, result: anError},
	ir.OperatorUpdate: {operand: sliceOf(aFunc)},
	ir.OperatorApply:  {operand: anApply},
	ir.Housekeeping:   {object: anObject},
	ir.EnsurePaused:   {object: anObject, result: aBool},
	ir.WriteWrapped:   {object: aPointer, result: named("Result")},

	ir.SetCondition:    {object: aHolder, operand: aCond},
	ir.MarkCondition:   {object: aHolder, operand: aString},
	ir.MarkConditionTo: {object: aHolder, operand: aString},
	ir.MatchCondition:  {object: aHolder, operand: aString, result: aBool},
	ir.MirrorCondition: {object: aHolder, operand: aString, next: aHolder},
	ir.RemoveCondition: {object: aHolder, operand: aString},
	ir.FindCondition:   {object: aHolder, operand: aString, result: aCond},
	ir.CopyCondition:   {object: aHolder, operand: aString, result: aCond},
	ir.TestCondition:   {object: aHolder, operand: aCondType, result: aBool},
	ir.TestConditionIs: {object: aHolder, operand: aString, next: named("ConditionStatus"), result: aBool},
	ir.PeekCondition:   {object: aHolder, operand: aString, result: aValue},
	ir.StateIs:         {object: aCond, result: aBool},
	ir.NewCondition:    {operand: aString, result: aCond},
	ir.NewList:         {object: sliceOf(aCond), result: aCondList},
	ir.Summarize:       {object: aHolder, operand: aString, next: options},
	ir.NewSummary:      {object: aHolder, operand: aString, next: options, result: aCond},
	ir.SummaryOption:   {operand: sliceOf(aString), result: named("Option")},
	ir.ResetConditions: {object: aHolder, operand: aCondList},
	ir.AllPresentTrue:  {object: aHolder, result: aBool},
	ir.MirrorWorst:     {object: aHolder, operand: aString, result: aCond},
	ir.NewSet:          {operand: sliceOf(aString), result: having("Manage", "For")},
	ir.Manage:          {object: having("Manage", "For"), operand: aHolder, result: aCondSet},
	ir.InitializeSet:   {object: aCondSet},
	ir.PreProcess:      {object: anObject},
	ir.PostProcess:     {object: anObject},

	ir.MetaField:    {object: anObject.or(having("GetName")), result: aValue},
	ir.SetMetaField: {object: anObject, operand: aValue},
	ir.ObjectKey:    {object: anObject.or(anAny), result: named("NamespacedName").or(aString)},
	ir.SplitKey:     {object: aString},
	ir.Finalizer:    {object: anObject},
	ir.Paused:       {result: aBool},
	ir.Deleted:      {object: anObject, result: aBool},
	ir.Constant:     {result: aValue},
	ir.IsZero:       {object: aValue, result: aBool},
	ir.DeepCopy:     {object: aValue, result: aValue},
	ir.CopyInto:     {object: aValue, operand: aPointer},
	ir.Equality:     {object: compared, operand: compared, result: aBool},
	ir.IgnoreFields: {object: anAny, operand: sliceOf(aString), result: named("Option")},
	ir.Identity:     {object: aValue, result: aValue},
	ir.PointerTo:    {object: aValue, result: aPointer},
	ir.Deref:        {object: aPointer, result: aValue},
	ir.Ternary:      {object: aBool, result: aValue},
	ir.NewApply:     {result: anApply}, // only that of a whole object takes a name
	ir.ApplyField:   {object: anApply, operand: aValue, result: anApply},
	ir.Encode:       {object: anAny.or(untyped), result: aValue},
	ir.Diff:         {object: someBytes.or(named("Patch")), operand: someBytes.or(anObject), result: someBytes},
	ir.RawPatch:     {object: someBytes, operand: named("PatchType"), result: named("Patch")},
	ir.Content:      {object: untyped, result: aMap},
	ir.SetContent:   {object: untyped, operand: aMap},
	ir.FromContent:  {object: anAny.or(having("DeepCopyObject")), operand: aMap.or(someBytes), result: anError},
	ir.GetNested:    {object: aMap, operand: sliceOf(aString), result: aValue},
	ir.SetNested:    {object: aMap, operand: aValue, next: sliceOf(aString)},
	ir.Message:      {result: aString},
	ir.Overwrite:    {object: anAny.or(untyped), result: anError},
	ir.Search:       {object: aSlice, operand: aFunc, result: aValue},
	ir.Run:          {operand: aFunc, result: anError},
	ir.Poll:         {operand: aFunc, result: anError},
	ir.NewGroup:     {result: aGroup},
	ir.GroupGo:      {object: aGroup, operand: aFunc},
	ir.GroupWait:    {object: aGroup, result: anError},
	ir.Seen:         {object: aValue, operand: aValue, result: aValue},
	ir.Remember:     {object: aValue, operand: aValue},
	ir.Reflect:      {object: aValue},
	ir.WithValue:    {object: anAny, operand: anAny, result: aContext},
	ir.ContextValue: {object: aContext, operand: anAny, result: anAny},

	ir.NewError:    {result: anError},
	ir.JoinErrors:  {result: anError},
	ir.ErrorIs:     {object: anError, result: aBool},
	ir.ErrorReason: {object: anError, result: aString},
	ir.ErrorMatch:  {object: anError, result: aBool},
	ir.IgnoreError: {object: anError, result: anError},
	ir.FilterError: {object: anError, operand: sliceOf(aFunc), result: anError},
	ir.Terminal:    {object: anError, result: anError},
	ir.Signal:      {result: anError},
	ir.EventError:  {operand: aString, result: anError},

	ir.Log:      {},
	ir.LogError: {},
	ir.Event:    {operand: aString.or(named("Event"))},
	ir.NoReturn: {},
	ir.Enqueue:  {object: aValue},
	ir.Dequeue:  {result: aValue},

	ir.NewBuilder:   {result: having("For", "Watch")},
	ir.WatchPrimary: {object: anObject, operand: options},
	ir.WatchOther:   {object: anObject, operand: options},
	ir.NewSource:    {object: anObject, operand: named("EventHandler"), next: sliceOf(named("Predicate"))},
	ir.WatchKind:    {object: named("Source")},
	ir.WatchSource:  {object: named("Source")},
	ir.Predicates:   {object: sliceOf(named("Predicate"))},
	ir.AnyPredicate: {object: sliceOf(named("Predicate"))},
	ir.NotPredicate: {object: named("Predicate")},
	ir.EventFilter:  {object: named("Predicate")},
	ir.Complete:     {object: having("Reconcile")},
	ir.AddHandler:   {object: named("EventHandler")},
}

// misfit says why a model cannot be that of a function, or returns "" if it can.
func misfit(m ir.Model, c Callee) string {
	use, ok := usages[m.Effect]
	if !ok {
		return fmt.Sprintf("effect %d has no entry in usages", m.Effect)
	}
	switch {
	case m.Effect == ir.Poll && m.Operand == 0:
		m.Operand = ir.Arg(c.Signature.Params().Len() - 1)
	case m.Effect == ir.ErrorMatch && aBool.accepts(c.result(1)):
		use.result = aValue // what was found comes first
	case m.Effect == ir.Identity && m.Object == ir.Receiver && c.Signature.Results().Len() == 0:
		use.result = nil // a setter of what is not followed: the entry only keeps the receiver from escaping
	case m.Effect == ir.FromContent && anError.accepts(c.result(2)):
		use.result = having("DeepCopyObject") // a decoder first returns what it has filled
	case m.Effect == ir.SetNested && m.Operand == NoValue:
		m.Operand, use.operand = m.Object, nil // the path comes right after the map
	case m.Effect == ir.SetMetaField && m.Operand == NoValue:
		use.operand = nil // it sets one entry of a map
	case m.Operand == NoOptions && use.operand == options:
		use.operand = nil
	case m.Operand == ReadyOfSet && aCondSet.accepts(c.On), m.Text != "" && (use.operand == aString || use.operand == aCondType):
		use.operand = nil // the entry gives the name, in place of an argument
	}
	for _, arg := range []struct {
		role string
		at   ir.Arg
		want *kind
	}{{"object", m.Object, use.object}, {"operand", m.Operand, use.operand}, {"argument after the operand", m.Operand + 1, use.next}} {
		t := c.param(int(arg.at))
		if arg.at == ir.Receiver {
			t = c.On
		}
		switch {
		case arg.want == nil:
		case t == nil || t == types.Typ[types.Invalid]:
			return fmt.Sprintf("the %s is at %d, where there is no argument", arg.role, arg.at)
		case !arg.want.accepts(t):
			return fmt.Sprintf("the %s, at %d, is a %s and not %s", arg.role, arg.at, t, arg.want.name)
		}
	}
	if use.result != nil && (c.Signature.Results().Len() == 0 || !use.result.accepts(c.result(0))) {
		return fmt.Sprintf("it returns %s and not %s", c.Signature.Results(), use.result.name)
	}
	return ""
}
