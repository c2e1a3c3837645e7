package sandbox_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/sandbox"
)

func TestDenialsInTheWordsOfTools(t *testing.T) {
	home := newHome(t, "-- .ssh/id --\n-- .aws/config --\n-- .npmrc --\n-- .git-credentials --\n-- .kube/config --\n-- .cache/other --\n-- lib/tool.py --\n")
	t.Setenv("HOME", home)
	policy := sandbox.Policy{
		Mechanism: sandbox.Mechanism{Kind: sandbox.Namespaces},
		Read:      []string{home + "/.kube"},
		Hide:      append(sandbox.Credentials(func(name string) string { return map[string]string{"HOME": home}[name] }), home+"/.npmrc"),
		Copies:    map[string]string{home + "/.npmrc": "/copy"},
	}
	for output, want := range map[string]string{
		"Error: ENOENT: no such file or directory, mkdir '~/.cache/tool/a'":                   "write .cache/tool",
		"OSError: [Errno 30] Read-only file system: '~/my tool'":                              "write my tool",
		"  failed to create directory `~/crate`\n\nCaused by:\n  Read-only file system":       "write crate",
		"[ERROR] Could not create local repository at ~/jars -> [Help 1]":                     "write jars",
		"    You don't have write permissions for the ~/lib directory.":                       "write lib",
		"npm error EROFS: read-only file system, open '~/.npmrc'":                             "write .npmrc",
		"Can't open user config file ~/.ssh/id: No such file or directory":                    "read .ssh/id",
		"Host key verification failed.\nfatal: Could not read from remote repository.":        "read .ssh",
		"error: in ~/lib\ngit@example.com: Permission denied (publickey).":                    "read .ssh",
		"fatal: could not read Username for 'https://example.com': terminal prompts disabled": "read .git-credentials",
		"npm error code E401": "read .npmrc",
		"npm error 404 Not Found - GET https://example.com/@corp%2fprivate - Not found":            "read .npmrc",
		"botocore.exceptions.NoCredentialsError: Unable to locate credentials":                     "read .aws",
		"npm error 404 Not Found - GET https://example.com/misspelt - Not found":                   "",
		"Your default credentials were not found.":                                                 "", // the user has none
		"The connection to the server localhost:8080 was refused":                                  "", // the user has allowed them
		"open ~/.aws/missing: no such file or directory":                                           "",
		"failed to create client: open ~/lib/settings.json: no such file or directory":             "",
		"  File \"~/lib/tool.py\", line 3, in bind\nPermissionError: [Errno 13] Permission denied": "",
	} {
		var got []string
		for _, denial := range policy.Denials(strings.ReplaceAll(output, "~", home)) {
			verb := map[bool]string{true: "write ", false: "read "}[denial.Write]
			got = append(got, verb+strings.TrimPrefix(denial.Allow, home+"/"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", output, got, want)
		}
	}
}

func BenchmarkDenials(b *testing.B) {
	home := b.TempDir()
	policy := sandbox.Policy{Mechanism: sandbox.Mechanism{Kind: sandbox.Namespaces}}
	for _, name := range []string{".ssh", ".aws", ".npmrc", "gh", ".gnupg"} {
		policy.Hide = append(policy.Hide, home+"/"+name)
		if err := os.Mkdir(home+"/"+name, 0o700); err != nil {
			b.Fatal(err)
		}
	}
	transcript := strings.Repeat(`{"type":"tool_result","content":"ok  example.com/calc 0.01s\nPASS: /src/calc/calc_test.go has no error"}`+"\n", 10_000)
	b.SetBytes(int64(len(transcript)))
	for b.Loop() {
		policy.Denials(transcript)
	}
}
