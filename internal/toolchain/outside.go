package toolchain

import (
	"path"
	"regexp"
	"strings"
)

// upwardPath matches a relative path that begins by going up: in quotes, where it
// may hold spaces, or bare. Package managers differ in all that surrounds one.
var upwardPath = regexp.MustCompile(`"(?:\w+:)?(\.\./[^"\n]+)"|(?:^|[^\w./])(\.\./[^\s"'` + "`" + `,;:()\[\]{}<>]+)`)

// OutsidePaths returns the paths that a manifest names outside the project, as in
// Go's `replace`, npm's `file:` and Cargo's `path`. The manifest's path and the
// results are from the project's root, so each result begins with "../".
func OutsidePaths(manifest string, content []byte) []string {
	if !strings.Contains(string(content), "../") {
		return nil
	}
	var paths []string
	for _, match := range upwardPath.FindAllStringSubmatch(string(content), -1) {
		name := path.Join(path.Dir(manifest), match[1]+match[2])
		if strings.HasPrefix(name, "../") {
			paths = append(paths, name)
		}
	}
	return paths
}

// IsPackageArchive reports whether file is a package that can be installed as it is.
func IsPackageArchive(file string) bool {
	return named(file, "*.tgz", "*.tar.gz", "*.whl", "*.jar", "*.gem")
}
