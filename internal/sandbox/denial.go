package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"github.com/tewake/tewake/internal/sandbox/confine"
)

// Denial is a path that a process was refused.
type Denial struct {
	Path string
	// Write says that it was to be changed. Otherwise it was to be read.
	Write bool
	// Allow is the path to add to the policy: Path, or a folder around it.
	Allow string
	// Guessed says that no error names Path: it holds the credentials that a tool has missed.
	Guessed bool
}

const maxDenials = 5

var (
	refusalWords = []string{"read-only file system", "permission denied", "operation not permitted", "EROFS", "EACCES", "EPERM", "cross-device link"}
	absenceWords = []string{"no such file", "ENOENT", "not exist", "directory nonexistent", "cannot open", "can't open"}
	// Some tools do not give the system's cause, and Node's mkdir gives a wrong one.
	failedWrite = regexp.MustCompile(`((ould not|ailed to|nable to|trying to) (create|write to)|write permissions for|` +
		`ENOENT: no such file or directory, mkdir)[\w ]*\W?/|Access to the path '/`)
	// failureWords mark a line whose cause may follow in the next ones.
	failureWords = []string{"failed", "could not", "cannot", "can't", "unable", "error"}
	// A path that a line number follows is that of the script which met the error.
	lineNumber = regexp.MustCompile(`^(: (line )?\d+:|:\d+)`)
	// A backslash ends a path, since the text may be JSON.
	absolutePath = regexp.MustCompile(`(?:^|[\s"'‘“` + "`" + `(\[=]|\\[nt"])(/[^\s"'’”` + "`" + `\\:,()\[\]]+)`)
)

// Denials returns the paths that p has refused, going by the errors in a process's
// output. No mechanism reports them itself.
func (p Policy) Denials(output string) []Denial {
	if !p.Confines() {
		return nil
	}
	var all rules // made only if there is an error to explain
	var denials []Denial
	lines := unwrapped(output)
	for i, line := range lines {
		refused, absent := isRefusal(line), mentions(line, absenceWords)
		if !refused && !absent {
			continue
		}
		if all == nil {
			all = p.rules()
		}
		for _, path := range pathsAround(lines, i, refused) {
			denial, ok := p.explain(all, path, refused)
			isKnown := slices.ContainsFunc(denials, func(known Denial) bool { return known.Allow == denial.Allow })
			if ok && !isKnown && len(denials) < maxDenials {
				denials = append(denials, denial)
			}
		}
	}
	for _, store := range p.missedStores(output) {
		isKnown := slices.ContainsFunc(denials, func(known Denial) bool { return Contains(store, known.Allow) })
		if !isKnown && len(denials) < maxDenials {
			denials = append(denials, Denial{Path: store, Allow: store, Guessed: true})
		}
	}
	return denials
}

// isRefusal reports whether a line says that a file was refused. A server's refusal of SSH is none.
func isRefusal(line string) bool {
	if mentions(line, refusalWords) {
		return !strings.Contains(line, "denied (publickey")
	}
	mayBeWrite := strings.Contains(line, "create") || strings.Contains(line, "write") || strings.Contains(line, "mkdir") || strings.Contains(line, "Access")
	return mayBeWrite && failedWrite.MatchString(line) // the pattern alone is slow on long output
}

// mentions takes an error's code only in capitals, since a name such as fileAccess holds one too.
func mentions(line string, words []string) bool {
	lower := strings.ToLower(line)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) || strings.Contains(line, word) })
}

// unwrapped returns the lines of output, which may be in JSON strings. It joins those that
// an agent's terminal has broken at its last column.
func unwrapped(output string) []string {
	const columns = 80
	var lines []string
	isBroken := false
	for piece := range strings.SplitSeq(strings.ReplaceAll(output, `\n`, "\n"), "\n") {
		if isBroken {
			lines[len(lines)-1] += piece
		} else {
			lines = append(lines, piece)
		}
		shown := piece[strings.LastIndex(piece, `"`)+1:]
		isBroken = utf8.RuneCountInString(shown) == columns
	}
	return lines
}

// withSpaces returns the path that starts text. One that seems to end at a space goes on
// as far as it leads into a folder that exists, or to its closing quote.
func withSpaces(path, text string) string {
	if end := strings.IndexAny(text, "\"'’”`\\:,()[]"); end >= 0 {
		isQuoted := strings.HasPrefix(text[end:], "':") || text[end:] == "'"
		if isQuoted && !exists(path) {
			return text[:end]
		}
		text = text[:end]
	}
	const mostWords = 8
	words := strings.Split(text, " ")
	for i := 1; i < min(len(words), mostWords); i++ {
		longer := strings.Join(words[:i+1], " ")
		name, _, _ := strings.Cut(words[i], "/")
		if name != "" && exists(strings.Join(words[:i], " ")+" "+name) {
			path = longer
		}
	}
	return path
}

// pathsAround returns the paths in an error. Some tools give the cause of a refusal a
// few lines below the path.
func pathsAround(lines []string, i int, lookBack bool) []string {
	const furthest = 3
	var paths []string
	for _, line := range slices.Backward(lines[max(0, i-furthest) : i+1]) {
		isAboutError := line == lines[i] || mentions(line, failureWords)
		for _, match := range absolutePath.FindAllStringSubmatchIndex(line, -1) {
			if !isAboutError || lineNumber.MatchString(line[match[3]:]) {
				continue
			}
			path := withSpaces(line[match[2]:match[3]], line[match[2]:])
			paths = append(paths, filepath.Clean(strings.TrimRight(path, ".")))
		}
		// What precedes an agent's event is about another call.
		if len(paths) > 0 || !lookBack || strings.HasPrefix(line, `{"`) {
			break
		}
	}
	return paths
}

// explain reports whether the policy is why a process was refused a path, or did not find it.
func (p Policy) explain(all rules, path string, refused bool) (Denial, bool) {
	resolved := Resolve(path)
	rule := all.ruleFor(resolved)
	inTemp := Contains("/tmp", path) || Contains("/var/tmp", path)
	switch {
	case rule.Access == confine.Writable || Contains("/dev", path) || Contains("/proc", path):
		return Denial{}, false
	case p.Kind == Namespaces && p.Copies[path] != "": // which could be read
		return Denial{Path: path, Write: true, Allow: path}, refused
	case rule.Access == confine.Hidden:
		return Denial{Path: path, Allow: nearestExisting(path, rule.Path)}, exists(path) || refused && exists(rule.Path)
	case refused && rule.Path == resolved: // to allow the folder around it would not help
		return Denial{Path: path, Write: true, Allow: path}, true
	case !refused:
		return Denial{Path: path, Allow: path}, p.OwnTemp() && inTemp && rule.Path == "/" && exists(path)
	}
	// Shells and interpreters put their own name, or their script's, before the error.
	info, err := os.Stat(path)
	isProgram := err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
	return Denial{Path: path, Write: true, Allow: firstMissing(path)}, !isProgram && isWritable(nearestExisting(path, "/"))
}

// nearestExisting returns path or the first folder above it that exists, and at most limit.
func nearestExisting(path, limit string) string {
	for !exists(path) && path != limit && path != "/" {
		path = filepath.Dir(path)
	}
	return path
}

// firstMissing returns what must be writable for path to be changed or made: itself,
// the outermost folder that is missing, or the folder in which a new file would lie.
func firstMissing(path string) string {
	parent := filepath.Dir(path)
	home, _ := os.UserHomeDir()
	switch {
	case exists(path):
		return path
	case !exists(parent):
		for !exists(filepath.Dir(parent)) {
			parent = filepath.Dir(parent)
		}
		return parent
	case LooksLikeFile(path) && parent != home:
		return parent
	}
	return path
}

// LooksLikeFile reports whether a path's name has an extension, as ~/.tool.log has and
// ~/.tool has not.
func LooksLikeFile(path string) bool {
	return strings.Contains(strings.TrimPrefix(filepath.Base(path), "."), ".")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// isWritable reports whether the user could write path without a sandbox.
func isWritable(path string) bool { return unix.Access(path, unix.W_OK) == nil }
