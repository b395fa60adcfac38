package accept

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// A mark puts a finding on its line: "//old SUBJECT" one that is to be accepted, "//new SUBJECT" one that is not.
var mark = regexp.MustCompile(`//(old|new) ?(\S*) ?(\S*)`)

func findingsIn(body string) (findings []Finding, old []bool) {
	text := "package p\nfunc (r *R) Reconcile(ctx context.Context, site *v1.Site) {\n" + body + "\n}"
	sources := NewSources(func(string) ([]byte, error) { return []byte(text), nil })
	for i, line := range strings.Split(text, "\n") {
		if m := mark.FindStringSubmatch(line); m != nil {
			id := catalog.EarlyExitFailure
			if m[3] != "" {
				id = catalog.ID(m[3])
			}
			at := token.Position{Filename: "p.go", Line: i + 1, Column: len(line) - len(strings.TrimSpace(line)) + 1}
			findings, old = append(findings, Finding{sources.Site("p", "R.Reconcile", id, m[2], at)}), append(old, m[1] == "old")
		}
	}
	return findings, old
}

func get(object, exit string) string {
	return "if err := r.Get(ctx, key, " + object + "); err != nil {\n" + exit + "\n}\n"
}

func TestMatch(t *testing.T) {
	const (
		secret, config = "&corev1.Secret{}", "&corev1.ConfigMap{}"
		plain, mended  = "return ctrl.Result{}, err", "return r.fail(ctx, site, err)"
		wrapped        = `return ctrl.Result{}, fmt.Errorf("get %s: %w", key, err)`
		wait           = "return ctrl.Result{RequeueAfter: time.Minute}, nil"
	)
	accepted := get(secret, plain+" //old Get")
	type versions struct{ one, two bool }
	both, second, first := versions{true, true}, versions{two: true}, versions{one: true}
	for name, c := range map[string]struct {
		before, after string
		versions
	}{
		"wrapped":                   {accepted, get(secret, wrapped+" //old Get"), both},
		"unwrapped":                 {get(secret, wrapped+" //old Get"), accepted, both},
		"wrapped twice":             {accepted, get(secret, `return ctrl.Result{}, retry(errors.Wrap(err, "get")) //old Get`), both},
		"wrapped in a literal":      {accepted, get(secret, `return ctrl.Result{}, &stepError{step: "get", cause: err} //old Get`), both},
		"wrapped over lines":        {accepted, get(secret, "return ctrl.Result{}, fmt.Errorf( //old Get\n\"get: %w\", err)"), both},
		"wrapped after a message":   {accepted, get(secret, "return ctrl.Result{}, fmt.Errorf(\"get: %w\", //old Get\nerr)"), both},
		"wrapped in an argument":    {get(secret, mended+" //old Get"), get(secret, `return r.fail(ctx, site, errors.Wrap(err, "get")) //old Get`), both},
		"a wrapped call":            {"return r.Update(ctx, site) //old Update", `return errors.Wrap(r.Update(ctx, site), "save") //old Update`, both},
		"renamed":                   {accepted, strings.ReplaceAll(accepted, "err", "cause"), both},
		"renamed and wrapped":       {accepted, strings.ReplaceAll(get(secret, wrapped+" //old Get"), "err", "cause"), both},
		"renamed in the subject":    {"return ctrl.Result{RequeueAfter: n * 2}, nil //old n*2", "return ctrl.Result{RequeueAfter: secs * 2}, nil //old secs*2", both},
		"wrapped like another":      {accepted + get(config, wrapped+" //old Get"), get(secret, wrapped+" //old Get") + get(config, wrapped+" //old Get"), both},
		"reworded":                  {get(secret, wrapped+" //old Get"), get(secret, `return ctrl.Result{}, fmt.Errorf("no secret: %w", err) //old Get`), second},
		"the call moved out":        {accepted, "err := r.Get(ctx, key, &corev1.Secret{})\nif err != nil {\n" + wrapped + " //old Get\n}", both},
		"another argument":          {accepted, get(secret+", option", plain+" //old Get"), both},
		"a further test":            {accepted, get(secret, "if !ignorable(err) {\n"+plain+" //old Get\n}"), both},
		"a wrapped newcomer":        {accepted, get(config, wrapped+" //new Get") + accepted, both},
		"a look-alike":              {accepted, get(config, plain+" //new Get") + accepted, second},
		"look-alikes, untold":       {accepted, get(config, plain+" //new Get") + get(secret, plain+" //new Get"), first},
		"a twin":                    {accepted, strings.Repeat(get(secret, plain+" //new Get"), 2), both},
		"wrapped, with a newcomer":  {accepted, get(config, wrapped+" //new Get") + get(secret, wrapped+" //old Get"), second},
		"wrapped, with one, untold": {accepted, get(config, wrapped+" //new Get") + get(secret, wrapped+" //new Get"), first},
		"mended, and another":       {accepted, get(secret, mended) + get(config, plain+" //new Get"), second},
		"replaced by another kind":  {accepted, get(config, plain+" //new Get"), second},
		"another step":              {accepted, strings.ReplaceAll(get(secret, plain+" //new Get"), "Get", "List"), both},
		"another case":              {accepted, get(secret, plain+" //new Get earlyexit/unsaved"), both},
		"a lesser case":             {get(secret, plain+" //old Get earlyexit/unsaved"), accepted, first},
		"a step in the old one":     {accepted, get(secret, plain+" //old fetch"), first},
		"a step that is joined": {
			"all := r.scale()\nreturn errors.Join(all, r.save()) //old scale", "all := r.scale()\nreturn errors.Join(all, r.save()) //old save", first,
		},
		"a search, now at its loop": {
			"for _, c := range all {\nif c.Type == ready { //old Job\n}\n}", "for _, c := range all { //old Job\nif c.Type == ready {\n}\n}", first,
		},
		"mended, and a step on its result": {
			"x, err := r.find()\nif err != nil {\n" + plain + " //old find\n}",
			"x, err := r.find()\nif err != nil {\n" + mended + "\n}\nif err := r.use(x); err != nil {\n" + plain + " //new use\n}", both,
		},
		"another field":   {"pod.Labels = nil //old Pod", "pod.Annotations = nil //new Pod", both},
		"another refusal": {"if a {\nreturn errors.New(\"a\") //old\n}", "if b {\nreturn errors.New(\"b\") //new\n}", both},
		"mended, and one of the same kind": {
			"key := tlsKey(site)\n" + accepted,
			"key := tlsKey(site)\n" + get(secret, mended) + "key = tokenKey(site)\n" + get(secret, plain+" //new Get"), second,
		},
		"mended, and another wait": {
			"up := r.hasDatabase()\nif !up {\n" + wait + " //old\n}",
			"up := r.hasDatabase()\nif !up {\nreturn r.wait()\n}\nup = r.hasCache()\nif !up {\n" + wait + " //new\n}", second,
		},
	} {
		before, _ := findingsIn(c.before)
		after, want := findingsIn(c.after)
		for version, applies := range map[int]bool{1: c.one, 2: c.two} {
			list := List{}
			for _, f := range before {
				key := f[0].Key
				if version == 1 {
					key.Branch, key.Objects = "", ""
				}
				list[key]++
			}
			if got, _ := NewMatcher(list).Match(after); applies && !slices.Equal(got, want) {
				t.Errorf("%s, version %d: accepted %v, want %v", name, version, got, want)
			}
		}
	}
}

// Baselines hold these values, so they must never change.
func TestBranchesAreStable(t *testing.T) {
	findings, _ := findingsIn(`var child appsv1.Deployment
		if err := r.Get(ctx, types.NamespacedName{Name: site.Name + "-web"}, &child); err != nil {
			return //old
		} else {
			return //old
		}
		switch child.Status.Replicas {
		case 0:
			return //old
		}
		return //old`)
	var got []string
	for _, f := range findings {
		got = append(got, string(f[0].Branch)+" "+f[0].Objects)
	}
	if want := []string{"9f8eee60 Deployment", "ab979d2a Deployment", "6f265af7 ", "none "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzSite(f *testing.F) {
	f.Add(get("&x", "return wrap(err) //old Get"))
	f.Add("switch x := y.(type) { case T: for k := range f(func(a, b int) {}) { x.a, _ = {( //old")
	f.Add("for range x { //old\nfor range y { //old")
	f.Fuzz(func(t *testing.T, body string) {
		findings, _ := findingsIn(body)
		list := List{}
		for _, f := range findings {
			list[f[0].Key]++
			lineOf(f[0].Code)
			f[0].loopsOver("")
		}
		if accepted, _ := NewMatcher(list).Match(findings); slices.Contains(accepted, false) {
			t.Errorf("the findings do not match themselves: %v", accepted)
		}
	})
}
