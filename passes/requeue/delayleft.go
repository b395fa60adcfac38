package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A usage says where a package, without its tests, uses a name.
type usage struct {
	// kept is set if some use stays whatever delays are taken away. The others are in results.
	kept    bool
	results []ast.Expr
	// lasts is set if some use is in no Result beside an error at all, reported or not.
	lasts bool
}

func (d *delayFixer) usageOf(obj types.Object) usage {
	if d.usages == nil {
		d.usages = map[types.Object]usage{}
		for _, file := range d.Pass.Files {
			if !d.InTest(file.Pos()) {
				d.findUsages(file)
			}
		}
	}
	return d.usages[obj]
}

func (d *delayFixer) findUsages(file *ast.File) {
	skipped := map[ast.Node]bool{}
	var unreported []ast.Expr // the parts of the latest such Result
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ReturnStmt:
			if result := d.ignoredResult(n); result != nil && !d.failing[n.Pos()].IsValid() {
				unreported = slices.Collect(removedParts(result))
			} else if result != nil {
				for part := range removedParts(result) {
					skipped[part] = true
					for id := range fix.All[*ast.Ident](part) {
						u := d.usages[d.Info.Uses[id]]
						if !slices.Contains(u.results, result) {
							d.usages[d.Info.Uses[id]] = usage{u.kept, append(u.results, result), u.lasts}
						}
					}
				}
			}
		case *ast.AssignStmt:
			for _, to := range n.Lhs {
				_, skipped[to] = to.(*ast.Ident) // to assign a variable is not to use it
			}
		case *ast.Ident:
			if obj := d.Info.Uses[n]; !skipped[n] {
				mayGo := slices.ContainsFunc(unreported, func(part ast.Expr) bool { return fix.Holds(part, n.Pos()) })
				d.usages[obj] = usage{true, d.usages[obj].results, d.usages[obj].lasts || !mayGo}
			}
		}
		return !skipped[n]
	})
}

// removedParts yields what goes when a Result is emptied.
func removedParts(result ast.Expr) iter.Seq[ast.Expr] {
	if lit, ok := result.(*ast.CompositeLit); ok {
		return slices.Values(lit.Elts)
	}
	return slices.Values([]ast.Expr{result})
}

// tidyAfter returns the edits that remove the imports which only a Result needs. It reports false if the Result must
// stay: if it sets Priority, which is honoured beside an error, or if the fixes would leave a declaration unused.
func (d *delayFixer) tidyAfter(src *fix.Source, result ast.Expr) (edits []analysis.TextEdit, ok bool) {
	if _, isLiteral := result.(*ast.CompositeLit); !isLiteral {
		if priority := d.Field(d.TypeOf(result), "Priority"); priority != nil && d.usageOf(priority).kept {
			return nil, false
		}
	}
	var imports []*types.PkgName
	for part := range removedParts(result) {
		for id := range fix.All[*ast.Ident](part) {
			obj := d.Info.Uses[id]
			name, isImport := obj.(*types.PkgName)
			switch u := d.usageOf(obj); {
			case isResultField(obj, "Priority"):
				return nil, false
			case obj == nil || u.kept || obj.Pkg() != d.Pass.Pkg:
			case !isImport:
				if !mayGoUnused(obj) {
					return nil, false
				}
			case len(u.results) == 1:
				if !slices.Contains(imports, name) {
					imports = append(imports, name)
				}
			case result == u.results[len(u.results)-1]:
				// Any of the fixes may be applied without the others, so the last waits until it is the only one.
				return nil, false
			}
		}
	}
	if len(imports) == 0 {
		return nil, true
	}
	if len(imports) > 1 || d.needsTime(src) {
		return nil, false
	}
	removal, ok := src.RemoveImport(imports[0])
	return []analysis.TextEdit{removal}, ok
}

// needsTime reports whether a file has a delay without a unit, whose fix counts on the import of time.
func (d *delayFixer) needsTime(src *fix.Source) bool {
	return slices.ContainsFunc(missingUnits(d.Fixer), func(f report.Finding) bool { return fix.Holds(src.Syntax, f.At.Pos) })
}

// leavesAllUsed reports whether a Result may go with no tidying, whichever others go too.
func (d *delayFixer) leavesAllUsed(result ast.Expr) bool {
	for part := range removedParts(result) {
		if fix.Has(part, func(id *ast.Ident) bool {
			obj := d.Info.Uses[id]
			_, isImport := obj.(*types.PkgName)
			return obj != nil && obj.Pkg() == d.Pass.Pkg && !d.usageOf(obj).lasts && (isImport || !mayGoUnused(obj))
		}) {
			return false
		}
	}
	return true
}

// mayGoUnused reports whether neither the compiler nor the usual linters object if nothing uses a declaration.
func mayGoUnused(obj types.Object) bool {
	if v, ok := obj.(*types.Var); ok && v.Kind() != types.PackageVar && !v.IsField() {
		return v.Kind() == types.RecvVar
	}
	return obj.Exported()
}

var delayWords = regexp.MustCompile(`(?i)(^|[\s"])delay|requeue ?after|\b(requeu|retr[iy]|again).*\b(seconds?|minutes?|hours?|interval|\d+ ?(ms|s|m|h)|(in|after) %\w)\b`)

// isExplained reports whether a comment or a message in the branch of a return speaks of its delay. Its author has
// then chosen the delay over backoff, and the words would be left without their code.
func isExplained(src *fix.Source, ret *ast.ReturnStmt) bool {
	path := src.PathOf(ret)
	list, i := path.Statement()
	from := path[1].Pos()
	if _, body := path.Function(); path[1] == body && i > 0 {
		from = list[i-1].Pos()
	}
	near := func(n ast.Node) bool { return from <= n.Pos() && n.Pos() < src.NextLine(ret.End()) }
	return slices.ContainsFunc(src.Syntax.Comments, func(c *ast.CommentGroup) bool {
		return near(c) && delayWords.MatchString(strings.ReplaceAll(c.Text(), "\n", " "))
	}) || fix.Has(path[1], func(lit *ast.BasicLit) bool {
		return near(lit) && lit.Kind == token.STRING && delayWords.MatchString(lit.Value)
	})
}

// isOnlyDifference reports whether an edit would make the branch of a return the same as the code that runs in its
// place, so that the test is there for the delay alone:
//
//	if apierrors.IsConflict(err) {
//		return ctrl.Result{RequeueAfter: time.Second}, err
//	}
//	return ctrl.Result{}, err
func isOnlyDifference(src *fix.Source, ret *ast.ReturnStmt, change analysis.TextEdit) bool {
	path := src.PathOf(ret)
	own, _ := path.Statement()
	var others [][]ast.Stmt
	if _, ok := path[1].(*ast.CaseClause); ok {
		for _, clause := range path[2].(*ast.BlockStmt).List {
			others = append(others, clause.(*ast.CaseClause).Body)
		}
	} else if branch, ok := path[2].(*ast.IfStmt); ok {
		list, i := path[2:].Statement()
		others = append(others, branch.Body.List)
		if block, ok := branch.Else.(*ast.BlockStmt); ok {
			others = append(others, block.List)
		} else {
			others = append(others, list[i+1:])
		}
	}
	return slices.ContainsFunc(others, func(other []ast.Stmt) bool {
		return !slices.Equal(own, other) && slices.EqualFunc(own, other, func(a, b ast.Stmt) bool {
			return slices.Equal(strings.Fields(src.Spliced(a, []analysis.TextEdit{change})), strings.Fields(src.Of(b)))
		})
	})
}
