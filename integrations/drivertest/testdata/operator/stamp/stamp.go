// Package stamp is imported by health alone, so it reaches the controllers only through facts.
package stamp

import v1 "example.com/operator/api/v1"

func Seen(w *v1.Widget) { assign(&w.Status, w.Generation) }

func assign(status *v1.WidgetStatus, generation int64) { status.ObservedGeneration = generation }
