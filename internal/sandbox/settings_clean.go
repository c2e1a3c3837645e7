package sandbox

import (
	"encoding/json"
	"regexp"
	"strings"
)

// The functions here take the credentials out of a settings file. They leave a value
// empty rather than drop its line, since a build may name the setting.

// secretName matches the end of the name of a setting that holds a credential.
const secretName = `(?:(?:token|passw|passphrase|secret|authident|api.?key)[\w.-]*|key|pwd|pass|[._-](?:auth|pat))`

// Each pattern has what stays in its first group, and the credential in its second.
const (
	userInURL    = `(https?://)([^/\s"'<>]+@)`
	iniValue     = `(?im)^([^=\n]*` + secretName + `[ \t]*=[ \t]*)(\S.*)`
	property     = `(?im)^([^=:\n]*` + secretName + `[ \t]*[=:][ \t]*)((?:.*\\\r?\n)*.*)`
	javaOption   = `(?i)(-D\S*` + secretName + `=)(\S+)`
	quotedValue  = `(?i)(` + secretName + `["']?[ \t]*(?:=|: )[ \t]*)("[^"\n]*"|'[^'\n]*'|[^\s,}]+)`
	xmlElement   = `(?is)(<[\w.-]*` + secretName + `>)(\s*<!\[CDATA\[.*?\]\]>\s*|[^<]+)`
	httpHeaders  = `(?s)(<httpHeaders>)(.*?</httpHeaders>)`
	nugetSection = `(?is)()(<(?:packageSourceCredentials|apikeys|clientCertificates)>.*?</(?:packageSourceCredentials|apikeys|clientCertificates)>)`
	nugetValue   = `(?i)(key="[^"]*` + secretName + `"\s+value=")([^"]+)`
	gitLine      = `(?im)^()([^\[\n]*(?:token|passw(?:or)?d|smtppass|secret|extraheader)[ \t]*=[ \t]*[^\s$].*\n?)`
)

// replace puts text in the place of each credential that pattern finds. A value that
// only names a variable is none.
func replace(content, pattern, text string) string {
	// These are compiled when needed, since most users have few of the files.
	re := regexp.MustCompile(pattern)
	return re.ReplaceAllStringFunc(content, func(match string) string {
		groups := re.FindStringSubmatch(match)
		value := strings.Trim(groups[2], "\"'@ \t\r\n")
		_, password, _ := strings.Cut(value, ":")
		if value == "" || namesVariable(value) || namesVariable(password) {
			return match
		}
		return groups[1] + text
	})
}

func namesVariable(value string) bool {
	return strings.HasPrefix(value, "${") && strings.Index(value, "}") == len(value)-1
}

func cleanURLs(content string) string { return replace(content, userInURL, "") }

func cleanINI(content string) string { return cleanURLs(replace(content, iniValue, "")) }

func cleanYAMLOrTOML(content string) string { return cleanURLs(replace(content, quotedValue, `""`)) }

func cleanProperties(content string) string {
	return cleanURLs(replace(replace(content, property, ""), javaOption, ""))
}

func cleanMaven(content string) string {
	return cleanURLs(replace(replace(content, xmlElement, ""), httpHeaders, "</httpHeaders>"))
}

func cleanNuGet(content string) string {
	return cleanURLs(replace(replace(content, nugetSection, ""), nugetValue, ""))
}

func cleanGit(content string) string { return cleanURLs(replace(content, gitLine, "")) }

func cleanBundler(content string) string {
	// Bundler names a login after its host, with two underscores for each dot.
	login := regexp.MustCompile(`(?m)^BUNDLE_\S*__\S*: .*\n?`)
	otherSetting := regexp.MustCompile(`^BUNDLE_(BUILD|GEM|LOCAL|MIRROR)__`)
	return cleanURLs(login.ReplaceAllStringFunc(content, func(line string) string {
		if otherSetting.MatchString(line) {
			return line
		}
		return ""
	}))
}

// cleanDocker keeps such settings as the context, which says where the engine is.
func cleanDocker(content string) string {
	var settings map[string]json.RawMessage
	if json.Unmarshal([]byte(content), &settings) != nil {
		return nothingInJSON(content)
	}
	before := len(settings)
	for _, name := range []string{"auths", "credsStore", "credHelpers", "HttpHeaders"} {
		delete(settings, name)
	}
	if len(settings) == before {
		return cleanURLs(content)
	}
	clean, _ := json.Marshal(settings) // it was JSON before
	return cleanURLs(string(clean))
}

func nothing(string) string { return "" }

func nothingInJSON(string) string { return "{}\n" }
