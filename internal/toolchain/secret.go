package toolchain

import (
	"io"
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

type secretShape struct {
	kind    string
	pattern *regexp.Regexp
}

// secretShapes are formats that their issuers made recognisable, so that a match
// is seldom anything else.
var secretShapes = sync.OnceValue(func() (shapes []secretShape) {
	for _, s := range [][2]string{
		{"a private key", `-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----`},
		{"an AWS access key", `\b(AKIA|ASIA)[A-Z0-9]{16}\b`},
		{"a GitHub token", `\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`},
		{"a GitLab token", `\bglpat-[\w-]{20,}`},
		{"an API key of a model provider", `\bsk-((ant|proj|svcacct|or)-[\w-]{20,}|[A-Za-z0-9]{32,})`},
		{"a Google API key", `\bAIza[\w-]{35}`},
		{"a Slack token", `\b(xox[abeprs]-[\w-]{20,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})`},
		{"a Stripe key", `\b[rs]k_live_\w{20,}`},
		{"a package registry's token", `\b(npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,}|hf_[A-Za-z0-9]{34})`},
		{"a SendGrid key", `\bSG\.[\w-]{22}\.[\w-]{43}`},
		{"an Azure storage key", `AccountKey=[A-Za-z0-9+/]{80,}`},
	} {
		shapes = append(shapes, secretShape{s[0], regexp.MustCompile(s[1])})
	}
	return shapes
})

// namedSecret matches a long literal that is given to a name such as api_key.
var namedSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:secret|token|passw(?:or)?d|(?:api|access|private)[_-]?key)\w*["']?\s*(?::=|=>|[:=])\s*["']?([\w+/=-]{24,})(?:["'\s,;]|$)`)
})

// Secrets returns the likely credentials in the added lines of a diff. known
// reports whether a line holds a value that is sure to be one.
func Secrets(patch io.Reader, known func(line string) bool) (found []Secret, err error) {
	err = readDiff(patch, func(file fileHeader) lineFunc {
		add := func(kind, value string) {
			if s := (Secret{file.path, kind, text.Digest(file.path, value)}); !slices.Contains(found, s) {
				found = append(found, s)
			}
		}
		if mayBeEnvFile(file.path) && file.created {
			add("an environment file", "")
		}
		return func(kind byte, line string) {
			if kind != added {
				return
			}
			if known(line) {
				add("the value of a credential in your environment", line)
			} else if what := secretIn(line); what != "" {
				add(what, line)
			}
		}
	})
	return found, err
}

func secretIn(line string) (kind string) {
	for _, shape := range secretShapes() {
		if shape.pattern.MatchString(line) {
			return shape.kind
		}
	}
	if m := namedSecret().FindStringSubmatch(line); m != nil && looksRandom(m[1]) {
		return "a random-looking value under a secret's name"
	}
	return ""
}

// WithoutSecrets returns prose with its likely credentials blotted out.
func WithoutSecrets(prose string) string {
	const blot = "[a secret]"
	prose = privateKey().ReplaceAllLiteralString(prose, blot)
	for _, shape := range secretShapes() {
		prose = shape.pattern.ReplaceAllLiteralString(prose, blot)
	}
	for _, m := range namedSecret().FindAllStringSubmatch(prose, -1) {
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
