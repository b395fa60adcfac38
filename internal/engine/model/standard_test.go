package model_test

import (
	"go/token"
	"go/types"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

func TestPointerHelper(t *testing.T) {
	for _, tt := range []struct {
		name, signature string
		want            ir.Effect
	}{
		{"Int64", "func(int64) *int64", ir.PointerTo},
		{"BoolPtr", "func(bool) *bool", ir.PointerTo},
		{"ToInt64", "func(*int64) int64", ir.Deref},
		{"StringValue", "func(*string) string", ir.Deref},
		{"Next", "func(int64) *int64", ir.NoEffect},
		{"Int64", "func(int32) *int64", ir.NoEffect},
	} {
		typed, err := types.Eval(token.NewFileSet(), nil, token.NoPos, tt.signature)
		if err != nil {
			t.Fatal(err)
		}
		sig := typed.Type.(*types.Signature)
		if got := model.PointerHelper(types.NewFunc(token.NoPos, nil, tt.name, sig), sig).Effect; got != tt.want {
			t.Errorf("%s %s: effect %d, want %d", tt.name, tt.signature, got, tt.want)
		}
	}
}
