package redact

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

func TestCredentialsAreToldByName(t *testing.T) {
	const value = "0123456789"
	for want, names := range map[string]string{
		Mask: "GH_TOKEN ANTHROPIC_API_KEY CLIENT_SECRET PGPASSWORD AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE npm_config__authToken MYSQL_PWD " +
			"DB_PASSWORD_PROD API_KEY_2 GITHUB_TOKEN_CI SECRET_KEY_STAGING DB_PASS_OLD PASSWORD_DB DB_PASSWORD2 dbPassword",
		value: "PATH PWD OLDPWD API_KEY_PATH GH_TOKEN_FILE SSH_AUTH_SOCK MAX_THINKING_TOKENS GIT_CONFIG_KEY_0 MONKEY COMPASS PASSWORD_STORE_DIR TOKEN_TTL_MS",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := FromEnv([]string{name + "=" + value}).String(value); got != want {
				t.Errorf("the value of %s reads %q", name, got)
			}
		}
	}
}

func TestString(t *testing.T) {
	m := FromEnv([]string{"A_KEY=short", "B_KEY=abcdefgh", "C_KEY=abcdefgh-longer", "D_KEY=two\n\"<lines>\"\n"})
	for text, want := range map[string]string{
		"a short one":                "a short one",
		"abcdefghabcdefg":            Mask + "abcdefg",
		"=abcdefgh-longer.":          "=" + Mask + ".",
		"two\n\"<lines>\"":           Mask,
		`two\n\"<lines>\"`:           Mask,
		`two\n\"\u003clines\u003e\"`: Mask,
	} {
		if got := m.String(text); got != want {
			t.Errorf("String(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSONMasksOnlyInsideStrings(t *testing.T) {
	m := FromEnv([]string{"A_KEY=12345678", "B_KEY=nabcdefg/"})
	for doc, want := range map[string]string{
		`{"n": 12345678, "s": ["x12345678\\"]}`: `{"n": 12345678, "s": ["x[redacted]\\"]}`,
		`"\u006eabcdefg\/"`:                     `"[redacted]"`,
		`"\nabcdefg/"`:                          `"\nabcdefg/"`,
		`{"cut": "12345678`:                     `{"cut": "[redacted]`,
	} {
		if got := m.JSON(json.RawMessage(doc)); string(got) != want {
			t.Errorf("JSON(%s) = %s, want %s", doc, got, want)
		}
	}
}

func TestWriterMatchesStringHoweverTextIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.StringMatching("a[ab\n]{6,9}b").Draw(t, "a"), rapid.StringMatching("[ab]{1,4}").Draw(t, "b")
		m := FromEnv([]string{"A_KEY=" + a, "B_KEY=" + a + b})
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{a, b, a[:5], "\n"})).Draw(t, "text"), "")

		var out strings.Builder
		w := m.Writer(&out)
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		if err := w.Close(); err != nil || out.String() != m.String(text) || strings.Contains(out.String(), a) {
			t.Fatalf("wrote %q (%v), want %q", out.String(), err, m.String(text))
		}
	})
}

func TestWriterPassesLinesOnAtOnce(t *testing.T) {
	var out strings.Builder
	w := FromEnv([]string{"A_KEY=abcdefgh"}).Writer(&out)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() { _, _ = io.WriteString(w, "abcdefgh abc\n") })
	}
	writers.Wait()
	if want := strings.Repeat(Mask+" abc\n", 8); out.String() != want {
		t.Errorf("before Close it wrote %q", out.String())
	}
}

func TestWriterReportsErrors(t *testing.T) {
	r, sink := io.Pipe()
	_ = r.CloseWithError(syscall.ENOSPC)
	if _, err := io.WriteString(new(Masker).Writer(sink), "text"); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("Write: %v", err)
	}
}
