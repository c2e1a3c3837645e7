package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Which values are secrets, and which parts of them.

// InEnv returns the credentials among NAME=value entries: the values under a
// credential's name, and the passwords in any URL or connection string.
func InEnv(environ []string) []string {
	var secrets []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		secrets = append(secrets, secretsOf(name, value)...)
	}
	return secrets
}

// NamesCredential reports whether value is a credential by its name, which may be
// one such as DB_PASSWORD_PROD.
func NamesCredential(name, value string) bool {
	if isShort(value) || isPlaceholder(value) || patterns().path.MatchString(value) {
		return false
	}
	switch kindOf(name) {
	case credential:
		return true
	case likelyCredential:
		return !strings.Contains(value, "://")
	case possibleCredential:
		return mixesLettersAndDigits(value) && !patterns().address.MatchString(value) && !strings.Contains(value, "://")
	default:
		return false
	}
}

func secretsOf(name, value string) []string {
	value = strings.TrimSpace(value)
	secrets := passwordsIn(value)
	if NamesCredential(name, value) {
		secrets = append(secrets, value)
	}
	return secrets
}

// privateSecretsOf is secretsOf for a value in a private file, which counts as a
// secret under any name unless it looks ordinary.
func privateSecretsOf(name, value string) []string {
	const minUnnamedLength = 12
	value = strings.TrimSpace(value)
	secrets := secretsOf(name, value)
	if isPlaceholder(value) || patterns().path.MatchString(value) {
		return secrets
	}
	// Of a URL or a header, only the key is secret.
	if strings.Contains(value, "://") || strings.ContainsFunc(value, unicode.IsSpace) {
		parts := strings.FieldsFunc(value, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`/:@?&=#;,."'`, r) })
		return append(secrets, slices.DeleteFunc(parts, func(part string) bool { return !LooksRandom(part) })...)
	}
	kind := kindOf(name)
	isOrdinary := len(value) < minUnnamedLength || kind == descriptive || kind == neutral && patterns().joinedWords.MatchString(value) ||
		patterns().word.MatchString(value) || patterns().address.MatchString(value)
	if LooksRandom(value) || !isOrdinary {
		secrets = append(secrets, value)
	}
	return secrets
}

// passwordsIn returns the passwords in the URLs and the connection strings of value,
// both as they are written and decoded.
func passwordsIn(value string) []string {
	var written []string
	if strings.Contains(value, "@tcp(") { // Go's driver for MySQL has no scheme
		value = "://" + value
	}
	for _, rest := range strings.Split(value, "://")[1:] {
		written = append(written, passwordOfURL(rest))
	}
	if strings.Contains(value, "=") {
		for _, pair := range patterns().parameter.FindAllStringSubmatch(value, -1) {
			name, given := pair[1], pair[2]
			if strings.EqualFold(name, "pwd") || name == "sig" { // as ODBC and Azure call them
				name = "password"
			}
			if NamesCredential(name, given) {
				written = append(written, given)
			}
		}
	}
	var passwords []string
	for _, password := range written {
		decoded, _ := url.PathUnescape(password) // it is empty where a % stands for itself
		if password != "" && !isPlaceholder(password) {
			passwords = append(passwords, password, decoded)
		}
	}
	return passwords
}

// passwordOfURL takes what follows a scheme. Unlike net/url, it accepts the @, # and /
// that people leave unescaped. A password that is too short to mask alone comes with
// its user's name.
func passwordOfURL(rest string) string {
	rest, _, _ = strings.Cut(rest, " ")
	if authority, _, _ := strings.Cut(rest, "/"); strings.Contains(authority, "@") {
		rest = authority
	}
	at := strings.LastIndexByte(rest, '@')
	if at < 0 {
		return ""
	}
	user, password, hasPassword := strings.Cut(rest[:at], ":")
	switch {
	case strings.Contains(user, "/"), patterns().portAndPath.MatchString(password): // the @ is in the path
		return ""
	case LooksRandom(user) && (!hasPassword || password == "" || password == "x-oauth-basic"):
		return user
	case password == "", password == user, isPlaceholder(password):
		return ""
	case isShort(password):
		return rest[:at+1]
	}
	return password
}

// commonValues are the switches and the default passwords that any project may spell out.
var commonValues = []string{"disabled", "required", "optional", "undefined", "password", "postgres", "changeme", "development", "production", "localhost"}

// isPlaceholder reports whether value stands for another, or is one that everybody knows.
func isPlaceholder(value string) bool {
	return slices.Contains(commonValues, strings.ToLower(value)) || patterns().reference.MatchString(value)
}

// LooksRandom reports whether a machine seems to have made value, or a part of it.
func LooksRandom(value string) bool {
	const minRandomLength = 16
	runs := strings.FieldsFunc(value, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(runs, func(run string) bool { return len(run) >= minRandomLength && mixesLettersAndDigits(run) }) ||
		patterns().uuid.MatchString(value)
}

func mixesLettersAndDigits(s string) bool {
	return strings.ContainsFunc(s, unicode.IsLetter) && strings.ContainsFunc(s, unicode.IsDigit)
}

type valuePatterns struct {
	path, word, joinedWords, address, reference, uuid, parameter, portAndPath *regexp.Regexp
}

var patterns = sync.OnceValue(func() valuePatterns {
	return valuePatterns{
		// A key in base64 may begin with a slash, but hardly with a word between two.
		path: regexp.MustCompile(`^(~|\.\.?|\$HOME|\$\{HOME\}|/[a-z]{2,}|/[A-Z][a-z]{3,})/`),
		word: regexp.MustCompile(`^([A-Z]?[a-z]{1,15}|[A-Z]{1,15}|[\d.,:+-]{1,15})$`),
		// Names such as payments-gateway or acme/web_shop.
		joinedWords: regexp.MustCompile(`^[a-z]{1,15}([-_./][a-z]{1,15})+$`),
		// Host names, mail addresses and file names, alone or in a list.
		address:     regexp.MustCompile(`^([\w.+@/*-]+\.[a-z]{2,8}(:\d+)?,?|localhost(:\d+)?,?|\d+(\.\d+){3}(:\d+)?,?)+$`),
		reference:   regexp.MustCompile(`^(\$[A-Z_][A-Z\d_]*|\$\{.*\}|\$\(.*\)|\{\{.*\}\}|<.*>)$`),
		uuid:        regexp.MustCompile(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`),
		parameter:   regexp.MustCompile(`([\w.-]+)=([^\s&;"']+)`),
		portAndPath: regexp.MustCompile(`^\d+/`),
	}
})
