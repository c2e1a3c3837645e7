package toolchain

import (
	"strings"
	"testing"
)

func TestSecrets(t *testing.T) {
	// The values are made up, and joined here so that no scanner finds them in this file.
	for line, want := range map[string]string{
		"+-----BEGIN OPENSSH " + "PRIVATE KEY-----":            "a private key",
		"+id = AKIA" + strings.Repeat("Q7", 8):                 "an AWS access key",
		"+ghp_" + strings.Repeat("aB3", 12):                    "a GitHub token",
		`+key: "sk-ant-` + strings.Repeat("x1", 15) + `"`:      "an API key of a model provider",
		`+apiKey := "` + strings.Repeat("f3a9", 8) + `"`:       "a random-looking value under a secret's name",
		"+curl -u me:open-sesame":                              "the value of a credential in your environment or your private files",
		"-ghp_" + strings.Repeat("aB3", 12):                    "",
		"+token = DEFAULT_SESSION_TOKEN_LIFETIME_IN_SECONDS_2": "",
		"+password: ${{ secrets.DATABASE_PASSWORD }}":          "",
		"+class task-sk-list-item-with-a-very-long-name":       "",
	} {
		patch := "diff --git a/f b/f\n@@ -1 +1 @@\n" + line + "\n"
		found, err := Secrets(strings.NewReader(patch), func(line string) bool { return strings.Contains(line, "open-sesame") })
		got := ""
		for _, s := range found {
			got += s.Kind
		}
		if err != nil || got != want {
			t.Errorf("%s: found %q (%v), want %q", line, got, err, want)
		}
	}
}

func TestEveryShapeIsFoundWhereverItStands(t *testing.T) {
	filler := strings.Repeat("\x00\xff\x89", 20_000)
	long := strings.Repeat("aB3", 30)
	for _, secret := range []string{
		"-----BEGIN " + "PRIVATE KEY-----", "ASIA" + strings.Repeat("Q7", 8), "gho_" + long, "github_pat_" + long, "glpat-" + long, "sk-" + long,
		"AIza" + long, "xoxb-" + long, "hooks.slack.com/services/T1/B1/" + long, "rk_live_" + long, "npm_" + long, "pypi-AgE" + long, "hf_" + long,
		"SG." + long[:22] + "." + long, "AccountKey=" + long, "token=A_LONG_NAME_THAT_IS_NO_SECRET Private-Key: " + long,
	} {
		for _, line := range []string{secret, filler + secret + filler} {
			found, err := Secrets(strings.NewReader("diff --git a/f b/f\n@@ -1 +1 @@\n+"+line), func(string) bool { return false })
			if err != nil || len(found) != 1 {
				t.Errorf("%s, in a line of %d bytes: found %v (%v)", secret, len(line), found, err)
			}
		}
	}
}

func TestIsEnvFile(t *testing.T) {
	for path, want := range map[string]bool{".env": true, "web/.env.local": true, ".env.test.local": true, ".env.example": false, "a.env": false} {
		if IsEnvFile(path) != want {
			t.Errorf("IsEnvFile(%q) is %v", path, !want)
		}
	}
}
