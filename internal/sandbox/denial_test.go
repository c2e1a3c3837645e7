package sandbox_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/sandbox"
)

func TestDenialsInATranscript(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"my project/file", "my work/file", ".agent/state", "try.sh"} {
		path := filepath.Join(home, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot create", path)
		}
	}
	policy := sandbox.Policy{
		Mechanism: sandbox.Mechanism{Kind: sandbox.Landlock},
		Write:     []string{home + "/my work", home + "/.agent"}, Read: []string{home + "/.agent/settings.json"},
	}
	long := "sh: 1: cannot create " + home + "/" + strings.Repeat("long", 20) + ": Permission denied"
	wrapped := `{"text":"` + long[:80] + `\n` + long[80:] + `"}`

	for output, want := range map[string]string{
		"~/try.sh: 3: cannot create ~/my project/file: Read-only file system": "my project/file",
		"~/try.sh: line 3: ~/my work/file: Permission denied":                 "",
		"cannot create ~/.agent/settings.json: Read-only file system":         ".agent/settings.json",
		`if fileAccess("~/try.sh") && filePermission(numberOfSteps)`:          "",
		`{"read":"~/try.sh"}` + "\n" + `{"output":"Permission denied"}`:       "",
		"EACCES: open '~/try.sh'":                                             "try.sh",
		wrapped:                                                               strings.Repeat("long", 20),
	} {
		var got []string
		for _, denial := range policy.Denials(strings.ReplaceAll(output, "~", home)) {
			got = append(got, strings.TrimPrefix(denial.Allow, home+"/"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}
