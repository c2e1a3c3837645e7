package toolchain

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"strings"
)

func isNpmLock(file string) bool {
	return path.Base(file) == "package-lock.json" || path.Base(file) == "npm-shrinkwrap.json"
}

func withoutMark(content []byte) []byte { return bytes.TrimPrefix(content, []byte("\ufeff")) }

// npmLock is what matters here of a package-lock.json, or of an entry under its
// dependencies. Version 1 of the format has only those, and version 3 only packages.
type npmLock struct {
	Version      string
	Packages     map[string]struct{ Version string }
	Dependencies map[string]npmLock
}

func (l npmLock) versions() []Locked {
	const installed = "node_modules/"
	var versions []Locked
	for folder, entry := range l.Packages {
		if i := strings.LastIndex(folder, installed); i >= 0 && entry.Version != "" {
			versions = append(versions, Locked{Name: folder[i+len(installed):], Version: entry.Version})
		}
	}
	if len(l.Packages) > 0 {
		return versions
	}
	for name, entry := range l.Dependencies {
		versions = append(versions, Locked{Name: name, Version: entry.Version})
		versions = append(versions, entry.versions()...)
	}
	return versions
}

// MergeLock merges a lock file entry by entry, and reports whether it can: it
// knows npm's. Where both sides changed a package, the higher version wins. The
// result is well formed, and still needs the line of Relock.
func MergeLock(lockFile string, base, ours, theirs []byte) (merged []byte, ok bool) {
	if !isNpmLock(lockFile) || asObject(withoutMark(ours)) == nil || asObject(withoutMark(theirs)) == nil {
		return nil, false
	}
	value, err := mergeJSON(compactJSON(base), compactJSON(ours), compactJSON(theirs))
	if err != nil {
		return nil, false
	}
	// npm keeps the indentation and the line ends that it finds.
	_, body, _ := strings.Cut(string(ours), "\n")
	indent := cmp.Or(body[:len(body)-len(strings.TrimLeft(body, " \t"))], "  ")
	var out bytes.Buffer
	if json.Indent(&out, value, "", indent) != nil {
		return nil, false
	}
	out.WriteString("\n")
	if bytes.Contains(ours, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), true
	}
	return out.Bytes(), true
}

// mergeJSON merges three compact values, of which an absent one is nil.
func mergeJSON(base, ours, theirs json.RawMessage) (json.RawMessage, error) {
	if bytes.Equal(ours, base) || bytes.Equal(ours, theirs) {
		return theirs, nil
	}
	// What one side removed and the other changed stays. npm drops it if nothing needs it.
	if bytes.Equal(theirs, base) || theirs == nil {
		return ours, nil
	}
	baseFields, ourFields, theirFields := asObject(base), asObject(ours), asObject(theirs)
	if ourFields == nil || theirFields == nil {
		return theirs, nil
	}
	// An entry's version, address and hash belong together.
	if ourVersion, theirVersion := versionIn(ourFields), versionIn(theirFields); ourVersion != theirVersion && ourFields["lockfileVersion"] == nil {
		baseVersion := versionIn(baseFields)
		if theirVersion == baseVersion || ourVersion != baseVersion && compareVersions(ourVersion, theirVersion) > 0 {
			return ours, nil
		}
		return theirs, nil
	}
	merged := map[string]json.RawMessage{}
	for _, side := range []map[string]json.RawMessage{ourFields, theirFields} {
		for key := range side {
			if merged[key] != nil {
				continue
			}
			value, err := mergeJSON(baseFields[key], ourFields[key], theirFields[key])
			if err != nil {
				return nil, err
			}
			if value != nil {
				merged[key] = value
			}
		}
	}
	return json.Marshal(merged)
}

// compactJSON returns content without white space, or nil if it is not JSON.
func compactJSON(content []byte) json.RawMessage {
	var out bytes.Buffer
	if json.Compact(&out, withoutMark(content)) != nil {
		return nil
	}
	return out.Bytes()
}

// asObject returns the fields of value, or nil if it is not an object.
func asObject(value json.RawMessage) map[string]json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil {
		return nil
	}
	return fields
}

// versionIn returns the version of an entry, or "" if it has none.
func versionIn(fields map[string]json.RawMessage) string {
	var version string
	_ = json.Unmarshal(fields["version"], &version) // it stays empty unless it is a string
	return version
}
