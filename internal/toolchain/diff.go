package toolchain

import (
	"io"
	"strconv"
	"strings"
)

// A fileHeader is what a diff says about a file before its hunks.
type fileHeader struct {
	oldPath, path    string // the same unless the file was renamed
	created, deleted bool
}

// The kinds of line in a hunk.
const (
	hunkStart = '@'
	unchanged = ' '
	removed   = '-'
	added     = '+'
)

// A lineFunc receives the lines of one file's hunks. For hunkStart, the
// content is the enclosing line that git quotes.
type lineFunc func(kind byte, content string)

// readDiff streams a diff in git's format, calling begin once for each file. split
// is eachLine or eachWholeLine.
func readDiff(patch io.Reader, split func(io.Reader, func(string)) error, begin func(fileHeader) lineFunc) error {
	var (
		header *fileHeader // of the file at hand, until its first hunk
		see    lineFunc
	)
	endHeader := func() {
		if header != nil {
			see, header = begin(*header), nil
		}
	}
	err := split(patch, func(line string) {
		// Each line of a hunk starts with its kind, so none can pose as these two.
		switch {
		case strings.HasPrefix(line, "diff --git "):
			endHeader()
			path := samePath(strings.TrimPrefix(line, "diff --git "))
			header = &fileHeader{oldPath: path, path: path}
		case strings.HasPrefix(line, "@@ "):
			if endHeader(); see != nil {
				_, enclosing, _ := strings.Cut(line, " @@")
				see(hunkStart, enclosing)
			}
		case header != nil:
			header.read(line)
		case see != nil && line == "":
			see(unchanged, "")
		case see != nil && line[0] != '\\':
			see(line[0], line[1:])
		}
	})
	endHeader()
	return err
}

func (h *fileHeader) read(line string) {
	if path, ok := strings.CutPrefix(line, "rename from "); ok {
		h.oldPath = unquote(path)
	} else if path, ok := strings.CutPrefix(line, "rename to "); ok {
		h.path = unquote(path)
	} else if path, ok := strings.CutPrefix(line, "copy to "); ok {
		h.oldPath, h.path, h.created = unquote(path), unquote(path), true
	}
	h.created = h.created || strings.HasPrefix(line, "new file mode")
	h.deleted = h.deleted || strings.HasPrefix(line, "deleted file mode")
}

// samePath returns the path in "a/PATH b/PATH", which may hold spaces. Where
// the two differ, later lines of the header give both.
func samePath(both string) string {
	return strings.TrimPrefix(unquote(both[:len(both)/2]), "a/")
}

// unquote undoes git's quoting of unusual paths, whose escapes are also Go's.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		return plain
	}
	return path
}
