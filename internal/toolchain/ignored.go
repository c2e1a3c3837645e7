package toolchain

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"
)

// What the files that git ignores are for. Most come from tools, but a broad rule
// such as lib/ also catches source code.

// Origin is what usually fills an ignored folder.
type Origin int

// The origins of a folder, from the least certain to the most.
const (
	UnknownOrigin Origin = iota
	Built                // a build or a test run
	Installed            // a package manager, or a tool's cache
)

var (
	installedAnywhere = []string{".git", "node_modules", "bower_components", "__pycache__", "*.egg-info", ".tox", ".gradle", ".dart_tool"}
	// These names mean what they say only at the top of a project: src/build may be code.
	installedAtTop = []string{"vendor", "deps", "Pods", ".venv", "venv", ".bundle", ".yarn", ".cache"}
	builtAtTop     = []string{"dist", "build", "_build", ".build", "target", "out", "bin", "obj", "coverage", "htmlcov", "tmp", "log", "logs"}
	// installedMarks are files that tools put in the folders that they own.
	installedMarks = []string{"CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"}

	byProducts   = []string{"*.log", "*.out", "*.tmp", "*.bak", "*.orig", "*.pid", "*.map", "*.tsbuildinfo", "*~", "coverage.*", "junit*.xml"}
	privateNames = []string{".netrc", ".npmrc", ".pypirc", "id_rsa", "id_ed25519", "*.pem", "*.key", "*.p12", "*.pfx", "*.tfvars", "*secret*", "*credential*"}
)

// OriginOf returns the most certain origin of an ignored folder and those above it.
func OriginOf(files fs.FS, dir string) Origin {
	if dir == "." {
		return UnknownOrigin
	}
	return max(ownOrigin(files, dir), OriginOf(files, path.Dir(dir)))
}

func ownOrigin(files fs.FS, dir string) Origin {
	has := func(name string) bool {
		_, err := fs.Stat(files, path.Join(dir, name))
		return err == nil
	}
	parent := path.Dir(dir)
	atTop := func() bool { return parent == "." || IsProject(files, parent) }
	switch {
	case named(dir, installedAnywhere...), slices.ContainsFunc(installedMarks, has), named(dir, installedAtTop...) && atTop():
		return Installed
	case has("CMakeCache.txt"), named(dir, builtAtTop...) && atTop():
		return Built
	}
	return UnknownOrigin
}

// IsProject reports whether dir holds the manifest of a package manager.
func IsProject(files fs.FS, dir string) bool {
	entries, _ := fs.ReadDir(files, dir) // what cannot be read is no project
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return IsManifest(entry.Name()) })
}

// IsManifest reports whether file says what a project depends on. Settings such
// as .npmrc do not count, since a home folder has them too.
func IsManifest(file string) bool {
	return AffectsSetup(file) && !IsLockFile(file) && !strings.HasPrefix(path.Base(file), ".")
}

// LooksWritten reports whether an ignored file may be somebody's work: text that
// is not hidden, and not named as the output of tools is.
func LooksWritten(file string, content []byte) bool {
	switch {
	case strings.Contains("/"+file, "/."), IsByProduct(file), IsLockFile(file):
		return false
	case !utf8.Valid(content), bytes.IndexByte(content, 0) >= 0:
		return false
	case len(content) == 0: // such as a stamp, or else Python's __init__.py
		return IsSource(file)
	}
	return path.Ext(file) != "" || bytes.HasPrefix(content, []byte("#!"))
}

// IsByProduct reports whether file is named as logs and the like are.
func IsByProduct(file string) bool { return named(file, byProducts...) }

// MayBeEnvFile reports whether file is named as those are that set environment variables.
func MayBeEnvFile(file string) bool { return mayBeEnvFile(file) || named(file, "*.env", ".envrc") }

// NamedPrivate reports whether file has the name of one for credentials. What is
// among installed packages is public, whatever its name.
func NamedPrivate(file string) bool {
	isPrivate := MayBeEnvFile(file) || named(file, privateNames...) && !IsSource(file)
	return isPrivate && !strings.Contains("/"+file, "/node_modules/")
}

// LooksPrivate reports whether an ignored file has the name of one for
// credentials, or holds a likely credential.
func LooksPrivate(file string, content []byte) bool {
	return NamedPrivate(file) || HoldsSecret(string(content))
}

// MayHoldOnlySecrets reports whether a file that the user keeps out of git is named as
// one in which any value may be a credential.
func MayHoldOnlySecrets(file string) bool {
	if IsSource(file) || named(file, "*.md") {
		return false
	}
	return NamedPrivate(file) || named(file, "env", "env.*", "*.env.*", ".env[-_]*", ".*env", "*.vars", "id_ecdsa", "*token*.txt", ".token")
}

// MayBeSettings reports whether file is named as one of settings, in any format.
func MayBeSettings(file string) bool {
	if strings.Contains("/"+file, "/node_modules/") {
		return false
	}
	if IsSource(file) {
		return named(file, "*settings*", "*config*", "*secret*", "*credential*", "*env*", "*local*")
	}
	return path.Ext(file) == "" || named(file, ".*", "*.json", "*.jsonc", "*.yaml", "*.yml", "*.toml", "*.ini", "*.cfg", "*.conf", "*.properties", "*.local")
}

// IsSource reports whether file has the extension of a common programming language.
func IsSource(file string) bool {
	return slices.Contains(sourceExtensions, path.Ext(file)) || path.Ext(file) == ".go"
}
