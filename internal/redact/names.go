package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// What the name of a variable or a setting says about its value.

var credentialName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY|(^|_)(KEY|KEY_BASE|PASS|PAT|AUTH)|_PWD|_PW)$`)
})

// IsCredential tells such a variable by its name, as one that ends in _TOKEN, _KEY or _PASSWORD.
func IsCredential(name string) bool { return credentialName().MatchString(strings.ToUpper(name)) }

// A nameKind is what a name suggests that its value is.
type nameKind int

const (
	neutral            nameKind = iota
	descriptive                 // DB_HOST, or PASSWORD_STORE_DIR
	possibleCredential          // STRIPE_KEY_LIVE, but also AUTH_BACKENDS
	likelyCredential            // DB_PASSWORD_PROD
	credential                  // DB_PASSWORD
)

// descriptiveWords say that a value describes or locates something.
var descriptiveWords = strings.Fields(`ADAPTER ADDR ADDRESS ALGORITHM ARGS ARN BACKEND BRANCH BUCKET CHARSET CLASS CMD COLLATION COMMAND
	CONNECTION COUNT DATABASE DB DIALECT DIR DIRECTORY DOMAIN DRIVER EMAIL ENABLED ENDPOINT ENGINE ENV ENVIRONMENT EXPIRATION EXPIRES EXPIRY
	FEATURES FIELD FILE FILES FLAGS FOLDER FORMAT HEADER HELPER HOME HOST HOSTNAME HOSTS ID IMAGE ISSUER LANG LANGUAGE LENGTH LEVEL LIFETIME
	LIMIT LOCALE MANAGER METHOD MODE MODEL MODULE NAME NAMESPACE OPTIONS OPTS ORIGIN ORIGINS PATH POLICY PORT PREFIX PROFILE PROJECT PROVIDER
	QUEUE REGION ROOT SCHEMA SCHEME SCOPE SCOPES SOCK SOCKET SOURCE STORAGE STORE STRATEGY TABLE TIMEOUT TIMEZONE TITLE TOPIC TTL TYPE TZ
	URI URL USER USERNAME VERSION ZONE`)

// placeWords are descriptive, but after a credential's name they say what it is for,
// as in PASSWORD_DB.
var placeWords = []string{"DATABASE", "DB", "ROOT", "QUEUE"}

func kindOf(name string) nameKind {
	words := wordsOf(name)
	switch joined := strings.Join(words, "_"); {
	case strings.HasPrefix(joined, "GIT_CONFIG_KEY"), slices.Contains(words, "PUBLIC") && slices.Contains(words, "KEY"):
		return descriptive
	case joined == "KEY": // as in any table of keys and values
		return possibleCredential
	case IsCredential(name), IsCredential(joined):
		return credential
	}
	// The last word that says anything decides.
	kind := neutral
	for i, word := range words {
		switch {
		case word == "KEY" && (kind == likelyCredential || i > 0 && words[i-1] == "API"):
			kind = likelyCredential
		case word == "KEY", word == "AUTH", word == "PAT":
			kind = possibleCredential
		case IsCredential(word), word == "PWD" && i > 0, slices.Contains([]string{"CREDENTIAL", "CREDENTIALS", "MNEMONIC", "SALT", "SECRETS"}, word):
			kind = likelyCredential
		case kind == likelyCredential && slices.Contains(placeWords, word):
		case slices.Contains(descriptiveWords, word):
			kind = descriptive
		}
	}
	return kind
}

// wordsOf splits DB_PASSWORD2, db.password and dbPassword alike, into words in upper case.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToUpper(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
