package rolefile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"golang.org/x/text/width"

	"github.com/tewake/tewake/internal/fault"
)

// header is a file's front matter. A list counts as its first item.
type header map[string]string

// get finds a key in any letter case.
func (h header) get(key string) (value string, ok bool) {
	if value, ok := h[key]; ok {
		return value, true
	}
	for k, value := range h {
		if strings.EqualFold(k, key) {
			return value, true
		}
	}
	return "", false
}

var keyLine = regexp.MustCompile(`^([A-Za-z][\w-]*) *:(.*)$`)

// parse parts a file's front matter, which it need not have, from its body.
func parse(name, content string) (header, string, error) {
	content = strings.TrimSpace(content)
	lines := strings.Split(content, "\n")
	if !isRule(lines[0]) {
		return nil, content, nil
	}
	if len(lines) == 1 {
		return nil, "", nil
	}
	for i := 1; i < len(lines); i++ {
		if !isRule(lines[i]) {
			continue
		}
		h, ok := readHeader(lines[1:i])
		if !ok { // prose between two horizontal rules
			return nil, content, nil
		}
		return h, strings.TrimSpace(strings.Join(lines[i+1:], "\n")), nil
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(strings.Join(lines[1:], "\n")), "\n"); keyLine.MatchString(first) {
		return nil, "", fault.New("%s: the front matter never ends", name).Remedy(`Put a line of "---" between it and the instructions.`)
	}
	return nil, content, nil
}

func isRule(line string) bool { return strings.TrimRight(line, " \t") == "---" }

// readHeader falls back on reading line by line, because Claude Code accepts,
// and itself writes, descriptions that are not valid YAML.
func readHeader(lines []string) (h header, ok bool) {
	h = header{}
	if values, ok := decode[map[string]any](strings.Join(lines, "\n")); ok {
		for key, value := range values {
			h[key] = scalar(value)
		}
		return h, true
	}
	for _, line := range lines {
		m := keyLine.FindStringSubmatch(width.Fold.String(line))
		if m == nil {
			continue
		}
		if value, ok := decode[any](m[2]); ok {
			h[m[1]] = scalar(value)
		} else {
			h[m[1]] = strings.TrimSpace(m[2])
		}
	}
	return h, len(h) > 0
}

// maxTokens bounds the YAML parser, whose time grows with the square of the nesting.
const maxTokens = 1000

func decode[T any](source string) (value T, ok bool) {
	if len(lexer.Tokenize(source)) > maxTokens {
		return value, false
	}
	err := yaml.Unmarshal([]byte(source), &value)
	return value, err == nil
}

func scalar(value any) string {
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	switch value.(type) {
	case nil, []any, map[string]any:
		return ""
	}
	return strings.TrimSpace(fmt.Sprint(value))
}
