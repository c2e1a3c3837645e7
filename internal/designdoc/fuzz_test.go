package designdoc_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/designdoc"
)

func FuzzStack(f *testing.F) {
	for _, seed := range []string{"backend=Go, db=PostgreSQL 17", "その他＝Redis、Kafka;orm=auto", "auto", "backend=a=b", "other=C++ (20)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		stack, err := designdoc.Stack{}.With(words)
		if err != nil || !utf8.ValidString(words) {
			return
		}
		var parts []string
		for _, c := range stack.Named() {
			parts = append(parts, c.Layer+"="+c.Name)
		}
		spelled := strings.Join(parts, ";")
		if again, err := (designdoc.Stack{}).With(spelled); err != nil || !slices.Equal(again.Named(), stack.Named()) {
			t.Errorf("%q is %q, which is read as %q: %v", words, spelled, again.Named(), err)
		}
	})
}
