package text_test

import (
	"testing"

	"github.com/tewake/tewake/internal/text"
)

func TestMentions(t *testing.T) {
	const s = "See `lib/a.js`, process.env and .env.example, then b.txt."
	for name, want := range map[string]bool{
		"lib/a.js": true, "a.js": true, "b.txt": true, ".env.example": true,
		"b/a.js": false, "a.j": false, ".env": false, "b.": false,
	} {
		if got := text.Mentions(s, name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
