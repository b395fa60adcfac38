package generate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Module is the path of the module in which programs compile.
const Module = "generated.example/generated"

// A Source is the text of a program.
type Source struct {
	// Type is the reconciler, a struct with the fields Client and World.
	Type string
	Main File
	// Helpers is empty unless the helpers were moved to their own package.
	Helpers File
}

// A File is one Go file.
type File struct {
	Text string
	// Lines describes those, counted from 1, on which a statement has its text.
	Lines map[int]Line
}

// A Line is what is known of a line of a file.
type Line struct {
	Statement int // the same after a refactoring
	Role      Role
}

// A Role is what a line does, as far as tracing a run goes.
type Role uint8

// The roles. One line may have several.
const (
	Returns         Role = 1 << iota
	ReturnsUntested      // returns an error that it has not looked at
	CallsWorld
	CallsServer // reads an object or writes one, other than its status
	Deferred    // is inside a deferred closure
	Handling    // is inside a branch for an error
)

var imports = map[string]string{
	"api": Module + "/api", "world": Module + "/world",
	"context": "context", "errors": "errors", "fmt": "fmt", "reflect": "reflect", "time": "time",
	"maps": "maps", "slices": "slices", "errgroup": "golang.org/x/sync/errgroup", "kerrors": "k8s.io/apimachinery/pkg/util/errors",
	"applyconfig": Module + "/applyconfig", "metav1ac": "k8s.io/client-go/applyconfigurations/meta/v1",
	"apierrors": "k8s.io/apimachinery/pkg/api/errors", "equality": "k8s.io/apimachinery/pkg/api/equality",
	"meta": "k8s.io/apimachinery/pkg/api/meta", "metav1": "k8s.io/apimachinery/pkg/apis/meta/v1", "retry": "k8s.io/client-go/util/retry",
	"client": "sigs.k8s.io/controller-runtime/pkg/client", "reconcile": "sigs.k8s.io/controller-runtime/pkg/reconcile",
}

// Print writes the program for the package in a directory of the module. Moved helpers belong in its
// subdirectory "helpers".
func (p *Program) Print(dir string) Source {
	source := Source{Type: fmt.Sprint("Reconciler", p.Number)}
	main, helpers := &printer{Program: p, receiver: source.Type}, &printer{Program: p, inHelpers: true}
	main.add(nil, "type "+source.Type+" struct {")
	main.add(nil, "\tclient.Client")
	main.add(nil, "\tWorld world.World")
	main.add(nil, "}")
	main.function(p.root)
	for _, f := range p.helpers {
		if p.moved {
			helpers.function(f)
		} else {
			main.function(f)
		}
	}
	source.Main = main.file("programs", dir)
	if len(helpers.lines) > 0 {
		source.Helpers = helpers.file("helpers", dir)
	}
	return source
}

type printer struct {
	*Program
	receiver  string
	inHelpers bool

	lines  []string
	about  []Line // each line; zero for one that is no statement's
	depth  int
	fn     *function
	within Role // of the enclosing statements
}

func (p *printer) add(owner *statement, text string) {
	var about Line
	if owner != nil {
		about = Line{owner.id, p.role(owner, text)}
	}
	p.lines, p.about = append(p.lines, strings.Repeat("\t", p.depth)+text), append(p.about, about)
}

func (p *printer) file(name, dir string) File {
	body := strings.Join(p.lines, "\n") + "\n"
	var used []string
	for _, word := range identifier.FindAllString(body, -1) {
		if path, ok := imports[word]; ok {
			if word == "api" && p.api != "" {
				path = Module + "/" + p.api
			}
			used = append(used, fmt.Sprintf("\t%s %q\n", word, path))
		} else if word == "helpers" {
			used = append(used, fmt.Sprintf("\t%q\n", Module+"/"+dir+"/helpers"))
		}
	}
	slices.Sort(used)
	head := fmt.Sprintf("package %s\n\nimport (\n%s)\n\n", name, strings.Join(slices.Compact(used), ""))
	body = identifier.ReplaceAllStringFunc(body, func(word string) string { return cmp.Or(p.spellings[word], word) })
	if p.renamed {
		body = identifier.ReplaceAllStringFunc(body, p.rename)
	}
	file := File{Text: head + body, Lines: map[int]Line{}}
	for i, about := range p.about {
		if about != (Line{}) {
			file.Lines[strings.Count(head, "\n")+i+1] = about
		}
	}
	return file
}

func (p *printer) role(s *statement, text string) Role {
	role := p.within
	if s.form == returning {
		role |= Returns
	}
	if s.untested {
		role |= ReturnsUntested
	}
	if isStep(text) {
		role |= CallsWorld
	}
	if !strings.Contains(text, ".Status()") && (strings.Contains(text, ".Get(") || strings.Contains(text, ".Update(") || strings.Contains(text, ".Patch(")) {
		role |= CallsServer
	}
	return role
}

func (p *printer) isMethod(f *function) bool { return f == p.root || f.method && !p.moved }

func (p *printer) nameOf(f *function) string {
	if p.moved {
		return strings.ToUpper(f.name[:1]) + f.name[1:]
	}
	return f.name
}

func (p *printer) function(f *function) {
	p.fn = f
	head, params := "func ", []string{"ctx context.Context"}
	if p.isMethod(f) {
		head += "(r *" + p.receiver + ") "
	} else {
		params = append(params, "c client.Client", "outside world.World")
	}
	for _, name := range f.params {
		params = append(params, name+" "+string(p.types[name]))
	}
	results := [...]string{"", "error ", "(reconcile.Result, error) "}
	if f.named {
		results = [...]string{"", "(retErr error) ", "(res reconcile.Result, retErr error) "}
	}
	p.add(nil, "")
	p.add(nil, fmt.Sprintf("%s%s(%s) %s{", head, p.nameOf(f), strings.Join(params, ", "), results[f.results]))
	p.block(f.body, f.results)
	p.add(nil, "}")
}

func (p *printer) expand(s *statement, text string) string {
	if f := s.callee; f != nil {
		name, args := p.nameOf(f), []string{"ctx", "$client", "$world"}
		if p.isMethod(f) {
			name, args = "r."+name, args[:1]
		} else if p.moved && !p.inHelpers {
			name = "helpers." + name
		}
		if s.byExpression && p.isMethod(f) {
			name, args = "(*"+p.receiver+")."+f.name, []string{"r", "ctx"}
		}
		text = strings.NewReplacer("$callee", name, "$call", cmp.Or(s.through, name)+"("+strings.Join(append(args, s.args...), ", ")+")").Replace(text)
	}
	if p.isMethod(p.fn) {
		return strings.NewReplacer("$client.", "r.", "$client", "r.Client", "$world", "r.World").Replace(text)
	}
	return strings.NewReplacer("$client", "c", "$world", "outside").Replace(text)
}

func (p *printer) block(block []*statement, returns results) {
	p.depth++
	for i, s := range block {
		p.statement(s, returns)
		if s.declares != "" && !reads(block[i+1:], s.declares, returns) {
			p.add(nil, "_ = "+s.declares)
		}
	}
	p.depth--
}

func (p *printer) blockWithin(role Role, block []*statement, returns results) {
	outer := p.within
	p.within |= role
	p.block(block, returns)
	p.within = outer
}

// reads may say no wrongly, which only costs a needless blank assignment.
func reads(block []*statement, name string, returns results) bool {
	for s := range walk(block) {
		// A return prints only the operands that its function has results for.
		omitted := s.form == returning && (returns == nothing || !slices.Contains(block, s))
		if !omitted && !strings.HasPrefix(s.text, name+" = ") && slices.Contains(mentions([]*statement{{init: s.init, text: s.text, args: s.args, through: s.through}}), name) {
			return true
		}
	}
	return false
}

func (p *printer) statement(s *statement, returns results) {
	text := p.expand(s, s.text)
	switch s.form {
	case simple:
		p.add(s, text)
	case branch:
		p.branch(s, text, returns)
	case loop:
		p.add(s, "for "+text+" {")
		p.block(s.body, returns)
		p.add(nil, "}")
	case deferred:
		p.add(s, "defer func() {")
		p.blockWithin(Deferred, s.body, nothing)
		p.add(nil, "}()")
	case closure:
		p.add(s, text+"func() error {")
		p.block(s.body, justError)
		p.add(nil, "}")
	case returning:
		switch {
		case returns == nothing || text == "":
			p.add(s, "return")
		case returns == justError:
			p.add(s, "return "+text)
		default:
			p.add(s, "return "+cmp.Or(s.result, "reconcile.Result{}")+", "+text)
		}
	}
}

func (p *printer) branch(s *statement, condition string, returns results) {
	init := ""
	if s.init != "" {
		init = p.expand(s, s.init) + "; "
	}
	otherwise := "} else {"
	if p.switches {
		p.add(s, "switch "+init+"{")
		p.add(s, "case "+condition+":")
		otherwise = "default:"
	} else {
		p.add(s, "if "+init+condition+" {")
	}
	if s.handles || strings.Contains(s.text, " != nil") {
		p.blockWithin(Handling, s.body, returns)
	} else {
		p.block(s.body, returns)
	}
	if len(s.orElse) > 0 {
		p.add(nil, otherwise)
		p.block(s.orElse, returns)
	}
	p.add(nil, "}")
}
