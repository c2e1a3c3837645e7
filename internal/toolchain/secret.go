package toolchain

import (
	"io"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/text"
)

// Secret is a likely credential that a change adds. It never holds the value.
type Secret struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	// Digest tells one value from another, for as long as it is the same.
	Digest string `json:"digest"`
}

func (s Secret) String() string { return s.Path + ": " + s.Kind }

// A secretShape is a format of credential.
type secretShape struct {
	kind string
	// starts holds the ways in which a match can begin. Searching for them is far
	// quicker than running the pattern at every place.
	starts            []string
	anywhere, atStart *regexp.Regexp
}

func newSecretShape(kind, starts, pattern string) secretShape {
	return secretShape{kind, strings.Fields(starts), regexp.MustCompile(pattern), regexp.MustCompile(`^(?:` + pattern + `)`)}
}

// secretShapes are formats that their issuers made recognisable, so that a match
// is seldom anything else.
var secretShapes = sync.OnceValue(func() []secretShape {
	return []secretShape{
		newSecretShape("a private key", "-----BEGIN", `-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----`),
		newSecretShape("an AWS access key", "AKIA ASIA", `\b(AKIA|ASIA)[A-Z0-9]{16}\b`),
		newSecretShape("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`),
		newSecretShape("a GitLab token", "glpat-", `\bglpat-[\w-]{20,}`),
		newSecretShape("an API key of a model provider", "sk-", `\bsk-((ant|proj|svcacct|or)-[\w-]{20,}|[A-Za-z0-9]{32,})`),
		newSecretShape("a Google API key", "AIza", `\bAIza[\w-]{35}`),
		newSecretShape("a Slack token", "xox hooks.slack", `\b(xox[abeprs]-[\w-]{20,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})`),
		newSecretShape("a Stripe key", "rk_live_ sk_live_", `\b[rs]k_live_\w{20,}`),
		newSecretShape("a package registry's token", "npm_ pypi-AgE hf_", `\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,}|hf_[A-Za-z0-9]{34})`),
		newSecretShape("a SendGrid key", "SG.", `\bSG\.[\w-]{22}\.[\w-]{43}`),
		newSecretShape("an Azure storage key", "AccountKey=", `AccountKey=[A-Za-z0-9+/]{80,}`),
	}
})

// namedSecret matches a long literal that is given to a name such as api_key. Its
// starts are in lower case.
var namedSecret = sync.OnceValue(func() secretShape {
	return newSecretShape("a random-looking value under a secret's name", "secret token passw api access private",
		`(?i)(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w*["']?\s*(?::=|=>|[:=])\s*["']?([\w+/=-]{24,})(?:["'\s,;\x00]|$)`)
})

// Secrets returns the likely credentials in the added lines of a diff, however long
// they are, and in the names of new files. known reports whether a text holds a value
// that is sure to be one.
func Secrets(patch io.Reader, known func(line string) bool) ([]Secret, error) {
	var found []Secret
	seen := map[Secret]bool{}
	err := readDiff(patch, eachWholeLine, func(file fileHeader) lineFunc {
		add := func(kind, value string) {
			secret := Secret{file.path, kind, text.Digest(file.path, value)}
			if kind != "" && !seen[secret] {
				seen[secret] = true
				found = append(found, secret)
			}
		}
		if file.created || file.path != file.oldPath {
			add(kindOfSecret(file.path, known), file.path)
			if mayBeEnvFile(file.path) {
				add("an environment file", "")
			}
		}
		return func(kind byte, line string) {
			if kind != added {
				return
			}
			if what := kindOfSecret(line, known); what != "" {
				add(what, line)
			}
		}
	})
	return found, err
}

// SecretsInMessage is Secrets for the message of a commit.
func SecretsInMessage(commit, message string, known func(line string) bool) []Secret {
	kind := kindOfSecret(message, known)
	if kind == "" {
		return nil
	}
	return []Secret{{"the message of " + commit, kind, text.Digest(message)}}
}

// FilesAdding returns the files of a diff that gain a line for which holds is true.
func FilesAdding(patch io.Reader, holds func(line string) bool) ([]string, error) {
	var paths []string
	err := readDiff(patch, eachWholeLine, func(file fileHeader) lineFunc {
		return func(kind byte, line string) {
			if kind == added && !slices.Contains(paths, file.path) && holds(line) {
				paths = append(paths, file.path)
			}
		}
	})
	return paths, err
}

// HoldsSecret reports whether content has a credential of a known format.
func HoldsSecret(content string) bool { return secretIn(content) != "" }

func kindOfSecret(s string, known func(string) bool) string {
	if known(s) {
		return "the value of a credential in your environment or your private files"
	}
	return secretIn(s)
}

func secretIn(s string) (kind string) {
	if !mayHoldSecret(s) {
		return ""
	}
	for _, shape := range secretShapes() {
		startsWord := strings.HasPrefix(shape.anywhere.String(), `\b`)
		for at := range shape.placesIn(s) {
			if startsWord && at > 0 && isWordByte(s[at-1]) {
				continue
			}
			if shape.atStart.MatchString(reach(s, at)) {
				return shape.kind
			}
		}
	}
	named := namedSecret()
	for at := range named.placesIn(lowerASCII(s)) {
		if match := named.atStart.FindStringSubmatch(reach(s, at)); match != nil && looksRandom(match[1]) {
			return named.kind
		}
	}
	return ""
}

// mayHoldSecret rules out most of code and of binary files in one pass: each shape
// but that of a private key has 20 bytes in a row of those that keys are made of.
func mayHoldSecret(s string) bool {
	const length = 20
	// Each window is read from its end, so that a byte which is no key's skips it whole.
	for end := length; end <= len(s); {
		i := end - 1
		for i >= end-length && (isWordByte(s[i]) || s[i] == '-' || s[i] == '+' || s[i] == '/' || s[i] == '=') {
			i--
		}
		if i < end-length {
			return true
		}
		end = i + 1 + length
	}
	return strings.Contains(s, "PRIVATE KEY")
}

// placesIn yields the offset of each of the shape's starts in s.
func (shape secretShape) placesIn(s string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, start := range shape.starts {
			for at := 0; ; at++ {
				next := strings.Index(s[at:], start)
				if next < 0 {
					break
				}
				at += next
				if !yield(at) {
					return
				}
			}
		}
	}
}

// reach returns as much of s from an offset as any shape needs.
func reach(s string, at int) string { return s[at:min(len(s), at+512)] }

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}

// WithoutSecrets returns prose with its likely credentials blotted out.
func WithoutSecrets(prose string) string {
	const blot = "[a secret]"
	prose = privateKey().ReplaceAllLiteralString(prose, blot)
	for _, shape := range secretShapes() {
		prose = shape.anywhere.ReplaceAllLiteralString(prose, blot)
	}
	for _, m := range namedSecret().anywhere.FindAllStringSubmatch(prose, -1) {
		if looksRandom(m[1]) {
			prose = strings.ReplaceAll(prose, m[1], blot)
		}
	}
	return prose
}

var privateKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?-----END [A-Z ]*-----`)
})

// mayBeEnvFile takes in files such as .env.production, which some projects do commit.
func mayBeEnvFile(name string) bool {
	return IsEnvFile(name) || strings.HasPrefix(path.Base(name), ".env.") &&
		!slices.Contains([]string{".example", ".sample", ".template", ".dist", ".defaults", ".ts", ".js"}, path.Ext(name))
}

// looksRandom tells a key from an identifier by how often digits interrupt it.
func looksRandom(value string) bool {
	return len(strings.FieldsFunc(value, func(r rune) bool { return r < '0' || r > '9' })) >= 4
}

// IsEnvFile reports whether path is one of the files in which a developer keeps
// their own credentials.
func IsEnvFile(path string) bool {
	name := path[strings.LastIndex(path, "/")+1:]
	return name == ".env" || strings.HasPrefix(name, ".env.") && strings.HasSuffix(name, ".local")
}
