package text

import "testing"

func TestLanguage(t *testing.T) {
	for _, c := range [][3]string{
		{"greet.shの挨拶を直して", "", "ja"},
		{"認証機能追加", "", "ja"},
		{"In src/greet.sh, print 你好 instead of hello", "", "en"},
		{`Make the greeting "こんにちは"`, "", "en"},
		{"Add a flag", "ja_JP", "ja"},
		{"挨拶を直して", "Javanese", "en"},
	} {
		if got := Language(c[0], c[1]); got != c[2] {
			t.Errorf("Language(%q, %q) = %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
