// Package scan writes to what it is given, which its callers learn only through facts.
package scan

import v1 "example.com/operator/api/v1"

func Forget(w *v1.Widget) { delete(w.Labels, "example.com/scanned") }
