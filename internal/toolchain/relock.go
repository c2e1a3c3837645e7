package toolchain

import (
	"io/fs"
	"path"
)

// Relock returns the line for sh, run from the project's root, that brings
// lockFile into line with the manifests beside it while changing as few
// versions as it can. It returns "" if it knows none.
//
// The lock file must be well formed when the line runs: one side of a conflict,
// not the markers. Go's lines may also change go.mod, and Yarn 1 installs.
func Relock(lockFile string, files fs.FS) string {
	if !fs.ValidPath(lockFile) {
		return ""
	}
	f := folder{files: files, dir: path.Dir(lockFile)}
	manifest, line := relock(f, path.Base(lockFile))
	// Without its manifest, a tool would act on a project further up.
	if line == "" || !f.has(manifest) {
		return ""
	}
	return f.fromRoot(line)
}

// relock spells out "not frozen" for the tools that freeze when CI is set.
func relock(f folder, name string) (manifest, line string) {
	switch name {
	case "package-lock.json", "npm-shrinkwrap.json":
		return "package.json", "npm install --package-lock-only --ignore-scripts --no-audit --no-fund"
	case "pnpm-lock.yaml":
		const pnpm = "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts"
		if f.has(pnpmWorkspace) {
			return pnpmWorkspace, pnpm
		}
		return "package.json", pnpm + pnpmAlone(f)
	case "yarn.lock":
		if m, _ := readPackageJSON(f); isYarnBerry(f, m) {
			return "package.json", "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile"
		}
		return "package.json", "yarn install --ignore-scripts --non-interactive"
	case "bun.lock", "bun.lockb":
		return "package.json", "bun install --lockfile-only --ignore-scripts"
	case "go.sum":
		if f.has("go.work") || f.above("go.work") {
			// Tidy ignores the workspace, so it cannot find unpublished siblings.
			return "go.mod", "go mod tidy -e"
		}
		return "go.mod", "go mod tidy"
	case "go.work.sum":
		// "go work sync" would raise the versions in each member's go.mod.
		return "go.work", "go mod download"
	case "Cargo.lock":
		return "Cargo.toml", "cargo update --workspace"
	case "uv.lock":
		return "pyproject.toml", "uv lock"
	case "poetry.lock":
		// Poetry 1 upgrades everything without the flag, and Poetry 2 refuses it.
		return "pyproject.toml", `case $(poetry --version) in *"version 1."*) poetry lock --no-update ;; *) poetry lock ;; esac`
	case "Gemfile.lock":
		return "Gemfile", "bundle lock"
	case "composer.lock":
		return "composer.json", "composer update --minimal-changes --no-install --no-scripts --no-interaction"
	}
	return "", ""
}
