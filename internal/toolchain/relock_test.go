package toolchain

import "testing"

func TestRelock(t *testing.T) {
	for _, tc := range []struct {
		lock    string
		project files
		want    string
	}{
		{"go.sum", files{"go.mod": ""}, "go mod tidy"},
		{"a/b/go.sum", files{"a/b/go.mod": "", "go.work": ""}, "cd './a/b' && go mod tidy -e"},
		{"-it's $x/uv.lock", files{"-it's $x/pyproject.toml": ""}, `cd './-it'\''s $x' && uv lock`},
		{"yarn.lock", files{"package.json": "{}", "yarn.lock": "# v1"}, "yarn install --ignore-scripts --non-interactive"},
		{"web/yarn.lock", files{"web/package.json": `{"packageManager": "yarn@4.1.0"}`},
			"cd './web' && YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile"},
		{"pnpm-lock.yaml", files{"pnpm-workspace.yaml": ""}, "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts"},
		{"old/package-lock.json", files{"package.json": "{}"}, ""},
		{"flake.lock", files{"flake.nix": ""}, ""},
	} {
		if got := Relock(tc.lock, tc.project.fs()); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", tc.lock, got, tc.want)
		}
	}
}
