package text

import (
	"slices"
	"testing"
)

func TestCompose(t *testing.T) {
	for _, c := range [][2]string{
		{Fence("a\n```\nb\n"), "``````\na\n```\nb\n``````"},
		{Some([]string{"1", "2", "3", "4", "5", "6", "7"}), "1, 2, 3, 4, 5 and 2 more"},
		{Wrap("one two 三番目 a/very/long/path", 9), "one two\n三番目\na/very/long/path"},
		{FirstLine("\n first\nsecond"), "first"},
		{Count(1, "turn") + Count(0, "turn"), "1 turn0 turns"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
	if got := Union([]string{"b", "a"}, []string{"b", "c"}); !slices.Equal(got, []string{"b", "a", "c"}) {
		t.Errorf("Union gave %q", got)
	}
}

// The value is that of `printf 1:a2:bc | sha256sum`.
func TestDigestNeverChanges(t *testing.T) {
	if got := Digest("a", "bc"); got != "5310a58788781ab25d5ad7c3f8503582" || got == Digest("ab", "c") {
		t.Errorf("got %s", got)
	}
}
