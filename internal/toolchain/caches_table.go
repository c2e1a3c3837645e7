package toolchain

import (
	"cmp"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/sandbox"
)

// knownCaches is the table of caches. docs/toolchains.md lists it for users.
//
// It leaves out what a tool does without, such as Go's telemetry and mise's state.
// Under namespaces no file can be renamed from one part of a cache to another, so a
// tool that depends on that, as Dart's pub does, has its whole folder in one row.
func knownCaches(m Machine) []cache {
	join, parts := filepath.Join, strings.Fields
	variable := func(name string) sandbox.Variable { return sandbox.Variable{Name: name} }
	onMac := func(mac, other string) string {
		if m.OS == "darwin" {
			return mac
		}
		return other
	}
	home := m.Getenv("HOME")
	xdgCache := cmp.Or(m.Getenv("XDG_CACHE_HOME"), join(home, ".cache"))
	xdgData := cmp.Or(m.Getenv("XDG_DATA_HOME"), join(home, ".local/share"))
	caches := onMac(join(home, "Library/Caches"), xdgCache)
	config := onMac(join(home, "Library/Application Support"), cmp.Or(m.Getenv("XDG_CONFIG_HOME"), join(home, ".config")))

	storedForGo := goSettings(cmp.Or(m.Getenv("GOENV"), join(config, "go/env")))
	gopath := cmp.Or(m.Getenv("GOPATH"), storedForGo("GOPATH"), join(home, "go"))
	gopath, _, _ = strings.Cut(gopath, string(filepath.ListSeparator))
	pnpmHome := onMac(join(cmp.Or(m.Getenv("XDG_DATA_HOME"), join(home, "Library")), "pnpm"), join(xdgData, "pnpm"))
	yarnHome := join(home, ".yarn")
	if m.Getenv("XDG_DATA_HOME") != "" {
		yarnHome = join(xdgData, "yarn")
	}
	const python, conda = "python3 python uv", "conda mamba micromamba"

	return []cache{
		{programs: "go", variable: variable("GOCACHE"), folder: cmp.Or(storedForGo("GOCACHE"), join(caches, "go-build")), essential: true},
		{programs: "go", variable: variable("GOMODCACHE"), folder: cmp.Or(storedForGo("GOMODCACHE"), join(gopath, "pkg/mod")), essential: true},
		{programs: "go", variable: variable("GOPATH"), folder: gopath, parts: parts("pkg/sumdb"), isList: true, essential: true},
		{programs: "go", variable: variable("GOLANGCI_LINT_CACHE"), folder: join(caches, "golangci-lint")},
		{programs: "go", variable: variable("STATICCHECK_CACHE"), folder: join(caches, "staticcheck")},

		{programs: "node", variable: variable("npm_config_cache"), folder: cmp.Or(m.Getenv("NPM_CONFIG_CACHE"), join(home, ".npm")), essential: true},
		{programs: "node", variable: variable("COREPACK_HOME"), folder: join(xdgCache, "node/corepack")},
		{programs: "node", variable: variable("npm_package_config_node_gyp_devdir"), folder: join(caches, "node-gyp")},
		{
			programs: "pnpm", variable: variable("PNPM_HOME"),
			folder: pnpmHome, parts: parts("store package-manager-store .tools"), alwaysNamed: true, essential: true,
		},
		{programs: "pnpm", variable: variable("pnpm_config_cache_dir"), folder: join(onMac(cmp.Or(m.Getenv("XDG_CACHE_HOME"), caches), caches), "pnpm")},
		{programs: "yarn", variable: variable("YARN_GLOBAL_FOLDER"), folder: join(yarnHome, "berry"), essential: true},
		// Yarn 2 and later would take this variable for the project's own cache. Yarn 1 can do with TMPDIR.
		{folder: cmp.Or(m.Getenv("YARN_CACHE_FOLDER"), join(caches, onMac("Yarn", "yarn")))},
		{
			programs: "bun", variable: variable("BUN_INSTALL_CACHE_DIR"),
			folder: join(cmp.Or(m.Getenv("BUN_INSTALL"), join(home, ".bun")), "install/cache"), alwaysNamed: true, essential: true,
		},
		{programs: "deno", variable: variable("DENO_DIR"), folder: join(caches, "deno"), essential: true},
		{programs: "node bun " + python, variable: variable("PLAYWRIGHT_BROWSERS_PATH"), folder: join(caches, "ms-playwright")},
		{programs: "node bun", variable: variable("PUPPETEER_CACHE_DIR"), folder: join(home, ".cache/puppeteer")},
		{programs: "node bun", variable: variable("CYPRESS_CACHE_FOLDER"), folder: join(caches, "Cypress")},
		{folder: join(config, "Cypress/cy")},
		{folder: join(xdgCache, "prisma")},
		{folder: join(caches, "electron")},

		// Without its lock files, two workspaces would unpack one crate at the same time.
		{
			programs: "cargo", variable: variable("CARGO_HOME"),
			folder: join(home, ".cargo"), parts: parts("registry git"), locks: parts(".package-cache .package-cache-mutate"), essential: true,
		},

		{programs: python, variable: variable("PIP_CACHE_DIR"), folder: join(caches, "pip")},
		{programs: python, variable: variable("UV_CACHE_DIR"), folder: join(xdgCache, "uv"), essential: true},
		{programs: python, variable: variable("UV_PYTHON_INSTALL_DIR"), folder: join(xdgData, "uv/python"), holdsPrograms: true},
		// The user's own virtualenvs lie beside these.
		{programs: python, variable: variable("POETRY_CACHE_DIR"), folder: join(caches, "pypoetry"), parts: parts("cache artifacts")},
		{programs: python, variable: variable("VIRTUALENV_OVERRIDE_APP_DATA"), folder: join(caches, "virtualenv")},
		// The packages in conda's own cache are linked into the user's environments.
		{programs: conda, variable: variable("CONDA_PKGS_DIRS")},
		{folder: join(xdgCache, "mamba")},
		{folder: join(caches, "conda")},

		{programs: "java", variable: sandbox.Variable{Name: "MAVEN_OPTS", Option: "-Dmaven.repo.local="}, folder: mavenRepository(home), essential: true},
		{programs: "java", variable: variable("MAVEN_USER_HOME"), folder: join(home, ".m2"), parts: parts("wrapper")},
		{
			programs: "java", variable: variable("GRADLE_USER_HOME"),
			folder: join(home, ".gradle"), parts: parts("caches wrapper jdks native notifications workers .tmp"), essential: true,
		},
		{folder: cmp.Or(m.Getenv("KONAN_DATA_DIR"), join(home, ".konan"))},

		{programs: "php", variable: variable("COMPOSER_CACHE_DIR"), folder: join(caches, "composer"), alwaysNamed: true},
		{programs: "ruby", variable: variable("BUNDLE_USER_HOME"), folder: join(home, ".bundle"), parts: parts("cache"), alwaysNamed: true},
		{programs: "ruby", variable: variable("GEM_SPEC_CACHE"), folder: join(xdgCache, "gem/specs")},
		{folder: join(xdgCache, "rubocop_cache")},

		{programs: "dotnet", variable: variable("DOTNET_CLI_HOME"), folder: join(home, ".dotnet"), holdsPrograms: true},
		{programs: "dotnet", variable: variable("NUGET_PACKAGES"), folder: join(home, ".nuget/packages"), essential: true},
		{programs: "dotnet", variable: variable("NUGET_HTTP_CACHE_PATH"), folder: join(xdgData, "NuGet/http-cache")},
		{programs: "dotnet", variable: variable("NUGET_PLUGINS_CACHE_PATH"), folder: join(xdgData, "NuGet/plugin-cache")},
		// NuGet's locks lie there, which all who share its packages must see.
		{programs: "dotnet", variable: variable("NUGET_SCRATCH")},

		{programs: "mix", variable: variable("MIX_HOME"), folder: join(home, ".mix"), holdsPrograms: true},
		// Hex replaces a file that lies beside the user's key.
		{programs: "mix", variable: variable("HEX_HOME")},
		{programs: "mix", variable: variable("ELIXIR_MAKE_CACHE_DIR"), folder: join(caches, "elixir_make")},
		{folder: join(xdgCache, "rebar3/hex")},

		{folder: join(caches, "org.swift.swiftpm")},
		{programs: "swift", variable: variable("CLANG_MODULE_CACHE_PATH"), folder: join(caches, "clang/ModuleCache")},

		{programs: "dart flutter", variable: variable("PUB_CACHE"), folder: join(home, ".pub-cache"), essential: true},
		{programs: "dart flutter", variable: variable("ANALYZER_STATE_LOCATION_OVERRIDE"), folder: join(home, ".dartServer")},
		{folder: join(home, ".dart-tool")},

		{programs: "mise", variable: variable("MISE_CACHE_DIR"), folder: join(caches, "mise")},
		{programs: "docker", variable: variable("BUILDX_CONFIG")},
		// ccache would prefer ~/.ccache, which holds its settings too.
		{programs: "ccache", variable: variable("CCACHE_DIR"), folder: join(caches, "ccache"), alwaysNamed: true},
		{programs: "sccache", variable: variable("SCCACHE_DIR"), folder: join(caches, onMac("Mozilla.sccache", "sccache"))},
	}
}

// goSettings returns a lookup of what `go env -w` has stored in file.
func goSettings(file string) func(name string) string {
	stored, _ := os.ReadFile(file) // most users have none
	lines := strings.Split(string(stored), "\n")
	return func(name string) string { return sandbox.Variable{Name: name}.Get(lines) }
}

// mavenRepository returns the folder in which the user's Maven keeps what it fetches.
func mavenRepository(home string) string {
	var settings struct {
		LocalRepository string `xml:"localRepository"`
	}
	content, _ := os.ReadFile(filepath.Join(home, ".m2/settings.xml")) // most users have none
	_ = xml.Unmarshal(content, &settings)                              // Maven will say what is wrong
	folder := strings.NewReplacer("${user.home}", home, "${env.HOME}", home).Replace(strings.TrimSpace(settings.LocalRepository))
	return cmp.Or(folder, filepath.Join(home, ".m2/repository"))
}
