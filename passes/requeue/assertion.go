package requeue

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A demand is what an assertion asks for.
type demand uint8

const (
	anError demand = iota + 1
	noError
	aDelay
)

// An assertion is a statement, a condition or a row of a table that demands something.
type assertion struct {
	demand demand
	// path holds the nodes around it, outermost first, and then the assertion itself.
	path []ast.Node
}

var (
	wantsError   = regexp.MustCompile(`\.(To|Should)\((\w+\.)?(HaveOccurred|MatchError)\(|\.(NotTo|ToNot|ShouldNot)\((\w+\.)?Succeed\(|(?i:err\w*)\)\.(NotTo|ToNot|ShouldNot)\((\w+\.)?BeNil\(|^(assert|require)\.((Error(Is|As|Contains)?|EqualError)f?\(|NotNil\(\w+, \w*(?i:err))|^if \w*(?i:err)\w* == nil`)
	wantsNoError = regexp.MustCompile(`\.(NotTo|ToNot|ShouldNot)\((\w+\.)?HaveOccurred\(|\.(To|Should)\((\w+\.)?Succeed\(|(?i:err\w*)\)\.(To|Should)\((\w+\.)?BeNil\(|^(assert|require)\.(NoErrorf?\(|Nil\(\w+, \w*(?i:err))|^if \w*(?i:err)\w* != nil`)
	wantsNoDelay = regexp.MustCompile(`\.(To|Should)\((\w+\.)?(BeZero\(|(Equal|BeEquivalentTo)\((time\.Duration\()?0\b|BeNumerically\("==", 0\))|^(assert|require)\.(Zero|Empty|Equal\w*\(.*[( ]0\b)|^if .*RequeueAfter (!=|>) 0`)
	errorColumn  = regexp.MustCompile(`^(?i:(want|expect|should|has)\w*(err|fail)|err(or)?$)`)
)

// assertionsIn reads a test without types, by the words of Gomega, testify and plain comparisons.
func assertionsIn(decl ast.Decl) []assertion {
	var found []assertion
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if demand := demandOf(n); demand != 0 {
			found = append(found, assertion{demand, append(slices.Clone(stack), n)})
		}
		return true
	})
	return found
}

func demandOf(n ast.Node) demand {
	var text string
	var subject ast.Node
	switch n := n.(type) {
	case *ast.ExprStmt:
		if fix.Has(n, fix.AnyNode[*ast.FuncLit]) || fix.Has(n, isRow) {
			return 0 // a container, such as It or a table
		}
		text, subject = types.ExprString(n.X), n
	case *ast.IfStmt:
		text, subject = "if "+types.ExprString(n.Cond), n.Cond
	case *ast.KeyValueExpr:
		return demandOfColumn(n)
	default:
		return 0
	}
	switch {
	case wantsError.MatchString(text):
		return anError
	case wantsNoError.MatchString(text):
		return noError
	case fix.MentionsName(subject, delayField) && !wantsNoDelay.MatchString(text):
		return aDelay
	}
	return 0
}

// demandOfColumn reads a row of a table, such as {want: ctrl.Result{RequeueAfter: time.Minute}, wantErr: true}.
func demandOfColumn(column *ast.KeyValueExpr) demand {
	key, ok := column.Key.(*ast.Ident)
	if !ok || slices.Contains([]string{"false", "nil", `""`, "0"}, types.ExprString(column.Value)) {
		return 0
	}
	switch {
	case errorColumn.MatchString(key.Name):
		return anError
	case strings.HasSuffix(key.Name, delayField):
		return aDelay
	}
	return 0
}

// delaysBesideErrors returns the assertions of a delay whose nearest assertion on an error demands one. The nearest
// is in the smallest part of the test that has any, and there the last before it, or else the first after it. A row of a
// table stands alone.
func delaysBesideErrors(all []assertion) []ast.Node {
	var delays []ast.Node
	for _, delay := range all {
		if delay.demand != aDelay {
			continue
		}
		var nearest assertion
		depth, row := 0, slices.IndexFunc(delay.path, isRow)
		for _, other := range all {
			shared := delay.shares(other)
			if other.demand != aDelay && shared > row && (shared > depth || shared == depth && other.pos() < delay.pos()) {
				nearest, depth = other, shared
			}
		}
		if nearest.demand == anError {
			delays = append(delays, delay.path[len(delay.path)-1])
		}
	}
	return delays
}

func (a assertion) pos() token.Pos { return a.path[len(a.path)-1].Pos() }

// shares returns how many nodes are around both assertions.
func (a assertion) shares(b assertion) int {
	n := 0
	for n < min(len(a.path), len(b.path)) && a.path[n] == b.path[n] {
		n++
	}
	return n
}

func isRow(n ast.Node) bool {
	row, ok := n.(*ast.CompositeLit)
	return ok && row.Type == nil
}
