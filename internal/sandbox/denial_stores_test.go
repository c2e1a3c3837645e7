package sandbox

import (
	"regexp"
	"testing"
)

func TestSymptomsStartWithPlainText(t *testing.T) {
	for _, s := range symptoms {
		for _, pattern := range s.patterns {
			if prefix, _ := regexp.MustCompile(pattern).LiteralPrefix(); len(prefix) < 4 {
				t.Errorf("%s starts with %q", pattern, prefix)
			}
		}
	}
}
