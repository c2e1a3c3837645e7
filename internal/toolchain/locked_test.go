package toolchain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/toolchain"
)

func TestLockedVersions(t *testing.T) {
	const want = "[@s/a 1.2.3 b 2.0.0]"
	for name, content := range map[string]string{
		"v3/package-lock.json": `{"packages": {"": {"version": "9.0.0"}, "node_modules/@s/a": {"version": "1.2.3", "dependencies": {"b": "^2"}},
			"node_modules/@s/a/node_modules/b": {"version": "2.0.0"}, "node_modules/linked": {"link": true}}}`,
		"v1/package-lock.json": "\ufeff" + `{"dependencies": {"@s/a": {"version": "1.2.3", "dependencies": {"b": {"version": "2.0.0"}}}}}`,
		"uv.lock": "version = 1\r\n\r\n[[package]]\r\nname = \"@s/a\"\r\nversion = \"1.2.3\"\r\n\r\n" +
			"[[package]]\r\nname = \"b\"\r\nversion = \"2.0.0\"\r\n",
		"v1/yarn.lock": "\"@s/a@^1.0.0\", \"@s/a@^1.1.0\":\n  version \"1.2.3\"\n  dependencies:\n    b \"^2\"\n\n" +
			"b@^2:\n  version \"2.0.0\"\n",
		"v4/yarn.lock":      "__metadata:\n  version: 8\n\n\"@s/a@npm:^1.0.0\":\n  version: 1.2.3\n\n\"b@npm:^2\":\n  version: 2.0.0\n",
		"v9/pnpm-lock.yaml": "packages:\n\n  '@s/a@1.2.3':\n    resolution: {}\n\n  b@2.0.0:\n\nsnapshots:\n\n  '@s/a@1.2.3(b@2.0.0)': {}\n",
		"v6/pnpm-lock.yaml": "packages:\n\n  /@s/a@1.2.3(b@2.0.0):\n    dev: false\n\n  /b@2.0.0:\n",
		"bun.lock":          "  \"packages\": {\n    \"@s/a\": [\"@s/a@1.2.3\", \"\", {}],\n\n    \"@s/a/b\": [\"b@2.0.0\", \"\", {}],\n",
		"Gemfile.lock":      "GEM\n  specs:\n    @s/a (1.2.3)\n      b (~> 2.0)\n    b (2.0.0)\n\nDEPENDENCIES\n  b (>= 1)\n",
		"composer.lock": "            \"name\": \"@s/a\",\n            \"version\": \"1.2.3\",\n" +
			"            \"name\": \"b\",\n            \"version\": \"2.0.0\",\n",
	} {
		if got, readable := toolchain.LockedVersions(name, []byte(content)); !readable || fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, readable %v; want %s", name, got, readable, want)
		}
	}
	for _, name := range []string{"bun.lockb", "package-lock.json"} {
		if _, readable := toolchain.LockedVersions(name, []byte("\x00")); readable {
			t.Errorf("%s with a zero byte is readable", name)
		}
	}
}

func TestVersionChangeUndone(t *testing.T) {
	for _, c := range []struct {
		from, to, merged string
		undone           bool
	}{
		{"1.0.0", "1.9.0", "1.0.0", true},
		{"1.0.0", "1.9.0", "1.9.0", false},
		{"1.0.0", "1.9.0", "1.10.0", false},
		{"1.0.0", "1.10.0", "1.9.0", true},
		{"1.0.0", "2.0.0", "2.0.0-rc.1", true},
		{"1.0.0", "2.0.0-rc.1", "2.0.0", false},
		{"2.0.0", "1.0.0", "2.0.0", true}, // a step back is a choice too
		{"1.0.0", "1.9.0", "1.0.0 1.9.0", false},
		{"1.0.0", "1.9.0", "", false}, // the other side has dropped the package
	} {
		versions := func(list string) (all []toolchain.Locked) {
			for version := range strings.FieldsSeq(list) {
				all = append(all, toolchain.Locked{Name: "a", Version: version})
			}
			return all
		}
		change := toolchain.VersionChanges(versions(c.from), versions(c.to))[0]
		if got := change.UndoneIn(versions(c.merged)); got != c.undone {
			t.Errorf("%s to %s, merged as %q: undone is %v", c.from, c.to, c.merged, got)
		}
	}
}

func TestMergeLock(t *testing.T) {
	lock := func(entries string) []byte { return []byte(`{"lockfileVersion":3,"packages":{` + entries + `}}`) }
	base := lock(`"a":{"version":"1.0.0"},"b":{"version":"1.0.0"},"gone":{"version":"1.0.0"}`)
	ours := lock(`"a":{"version":"1.1.0"},"b":{"version":"1.10.0","integrity":"ours"},"gone":{"version":"1.0.0"}`)
	theirs := lock(`"a":{"version":"1.0.0"},"b":{"version":"1.9.0","integrity":"theirs"},"new":{"version":"1.0.0"}`)
	want := lock(`"a":{"version":"1.1.0"},"b":{"version":"1.10.0","integrity":"ours"},"new":{"version":"1.0.0"}`)
	merged, ok := toolchain.MergeLock("package-lock.json", base, ours, theirs)
	if got := strings.Join(strings.Fields(string(merged)), ""); !ok || got != string(want) {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, ok := toolchain.MergeLock("package-lock.json", base, ours, []byte("<<<<<<<")); ok {
		t.Error("a side that is not JSON was merged")
	}
}
