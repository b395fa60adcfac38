package generate

import "fmt"

// applyCall writes status by server-side apply. A program that does so has no other status write, and so owns
// every field of the status that it finds: what it leaves out is removed.
func (g *generator) applyCall(w string) string {
	const options = `client.FieldOwner("widgets"), client.ForceOwnership`
	if g.percent(25) {
		status := "applyconfig.WidgetStatus()"
		if g.percent(70) {
			status += fmt.Sprintf(".WithObservedGeneration(%s.%s)", w, pick(g, "Generation", "Status.ObservedGeneration"))
		}
		if g.percent(75) {
			status += fmt.Sprintf(`.WithConditions(metav1ac.Condition().WithType("Ready").%s.WithMessage("").WithLastTransitionTime(metav1.Now()))`, pick(g,
				`WithStatus(metav1.ConditionTrue).WithReason("Done")`, `WithStatus(metav1.ConditionFalse).WithReason("Failed")`))
		}
		return fmt.Sprintf("$client.Status().Apply(ctx, applyconfig.Widget(w.Name, w.Namespace).WithStatus(%s), %s)", status, options)
	}
	status := fmt.Sprintf(pick(g, "*%s.Status.DeepCopy()", "*%s.Status.DeepCopy()", "%s.Status",
		"api.WidgetStatus{ObservedGeneration: %s.Status.ObservedGeneration, Conditions: %[1]s.Status.Conditions}",
		"api.WidgetStatus{Conditions: %s.Status.Conditions}", "api.WidgetStatus{ObservedGeneration: %s.Generation}"), w)
	return fmt.Sprintf(`$client.Status().Patch(ctx, &api.Widget{TypeMeta: metav1.TypeMeta{APIVersion: "generated.example/v1", Kind: "Widget"}, `+
		"ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name}, Status: %s}, client.Apply, %s)", status, options)
}
