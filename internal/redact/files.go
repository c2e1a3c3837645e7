package redact

import (
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"
	"github.com/subosito/gotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// InSettings returns the credentials in a file of settings, by the rules of InEnv.
// It reads variables as in .env, JSON and YAML, and any other format that puts a
// name before = or a colon. What it cannot read costs only its own line.
func InSettings(name string, content []byte) []string {
	return inFile(name, decode(content), secretsOf)
}

// InPrivateFile is InSettings for a file that exists to hold credentials. There every
// value is a secret unless it looks ordinary, and so is a key that stands alone.
func InPrivateFile(name string, content []byte) []string {
	text := decode(content)
	secrets := inFile(name, text, privateSecretsOf)
	secrets = append(secrets, filePatterns().privateKey.FindAllString(text, -1)...)
	if strings.HasSuffix(name, "netrc") {
		for _, match := range filePatterns().netrcPassword.FindAllStringSubmatch(text, -1) {
			secrets = append(secrets, match[1])
		}
	}
	for line := range strings.Lines(text) {
		if word := strings.TrimSpace(line); strings.HasPrefix(word, "http") { // as in .git-credentials
			secrets = append(secrets, passwordsIn(word)...)
		}
	}
	if words := strings.Fields(text); len(words) == 1 && !strings.ContainsAny(strings.TrimRight(words[0], "="), "={") {
		secrets = append(secrets, words[0])
	}
	return secrets
}

// decode returns content with LF line ends and no byte-order mark. PowerShell writes UTF-16.
func decode(content []byte) string {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content); err == nil {
		content = decoded
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content))
}

// A secretsFunc returns the secrets in one setting.
type secretsFunc func(name, value string) []string

func inFile(name, text string, secretsIn secretsFunc) []string {
	switch path.Ext(name) {
	case ".json", ".yaml", ".yml":
		var document any
		if yaml.Unmarshal([]byte(text), &document) == nil {
			if _, isMapping := document.(map[string]any); isMapping {
				return inDocument("", document, secretsIn)
			}
		}
	}
	// Single lines are read too, or a quote that is never closed would hide those after it.
	matches := filePatterns().assignment.FindAllStringSubmatch(text, -1)
	for line := range strings.Lines(text) {
		matches = append(matches, filePatterns().assignment.FindAllStringSubmatch(line, 1)...)
	}
	var secrets []string
	for _, match := range matches {
		isComment, name, written := match[1] != "", match[2], match[3]
		for _, value := range readingsOf(written) {
			if isComment { // it may be a key that is out of use, or prose
				secrets = append(secrets, secretsOf(name, value)...)
			} else {
				secrets = append(secrets, secretsIn(name, value)...)
			}
		}
	}
	return secrets
}

func inDocument(name string, node any, secretsIn secretsFunc) []string {
	var secrets []string
	switch node := node.(type) {
	case string:
		return secretsIn(name, node)
	case uint64:
		return secretsIn(name, strconv.FormatUint(node, 10))
	case []any:
		for _, item := range node {
			secrets = append(secrets, inDocument(name, item, secretsIn)...)
		}
	case map[string]any:
		for key, value := range node {
			secrets = append(secrets, inDocument(key, value, secretsIn)...)
		}
	}
	return secrets
}

// readingsOf returns what programs may take a written value for, since shells and
// dotenv libraries differ on escapes, on $ and on #.
func readingsOf(written string) []string {
	var readings []string
	// The library takes one line at a time, since it gives up on a whole file for one
	// line that it cannot read, and keeps only the last value of a name.
	read, err := gotenv.Unmarshal("VALUE=" + written)
	if err == nil && written[0] == '"' {
		readings = append(readings, read["VALUE"])
	}
	quote, last := written[0], len(written)-1
	if last > 0 && written[last] == quote && strings.ContainsRune("\"'`", rune(quote)) {
		return append(readings, written[1:last])
	}
	value, _, _ := strings.Cut(strings.ReplaceAll(written, "\t", " "), " #")
	value = strings.Trim(value, ` "',;`)
	beforeHash, _, _ := strings.Cut(value, "#")
	return append(readings, value, beforeHash)
}

type settingsPatterns struct{ assignment, privateKey, netrcPassword *regexp.Regexp }

var filePatterns = sync.OnceValue(func() settingsPatterns {
	const (
		comment = `(#+[ \t]*)?`
		keyword = `(?:(?:export|set|const|let|var|-)[ \t]+)?`
		name    = `(?://\S*:)?["'$]?([\w.-]+)["']?` // in .npmrc, a registry comes first
		sign    = `[ \t]*(?:=>|[=:])[ \t]*`
		value   = `("(?:\\(?s:.)|[^"\\])*"|'[^']*'|` + "`[^`]*`" + `|\S.*)`
	)
	return settingsPatterns{
		assignment:    regexp.MustCompile(`(?m)^[ \t]*` + comment + keyword + name + sign + value),
		privateKey:    regexp.MustCompile(`(?s)-----BEGIN [A-Z ]*PRIVATE KEY.*?-----END [A-Z ]*-----`),
		netrcPassword: regexp.MustCompile(`\bpassword\s+(\S+)`),
	}
})
