package gemini

import (
	"slices"
	"strings"
	"testing"
)

func TestAModelIsNamedOnlyIfChosen(t *testing.T) {
	for model, want := range map[string][]string{"": nil, "pro": {"--model=pro"}} {
		req, h := account(t, nil)
		req.Model = model
		got := slices.DeleteFunc(arguments(req, h), func(arg string) bool { return !strings.HasPrefix(arg, "--model") })
		if !slices.Equal(got, want) {
			t.Errorf("the model %q gives %q", model, got)
		}
	}
}
