package opencode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type action string

const (
	allow   action = "allow"
	confirm action = "ask"
	deny    action = "deny"
)

// rule decides the calls of a tool whose subject, such as a command or a path,
// matches pattern. Both may hold wildcards.
type rule struct {
	tool, pattern string
	action        action
}

// rules are OpenCode's permissions, of which the last that matches holds. As
// JSON they are {TOOL: ACTION} or {TOOL: {PATTERN: ACTION}}, in that order.
type rules []rule

// add appends r. JSON has one place for a tool and one for each of its patterns,
// so the tool's earlier rules move along, less the one that r replaces.
func (rs *rules) add(r rule) {
	var others, own rules
	for _, earlier := range *rs {
		if earlier.tool != r.tool {
			others = append(others, earlier)
		} else if r.pattern != "*" && r.pattern != earlier.pattern {
			own = append(own, earlier)
		}
	}
	*rs = slices.Concat(others, own, rules{r})
}

// MarshalJSON needs each tool's rules to be adjacent, as add leaves them.
func (rs rules) MarshalJSON() ([]byte, error) {
	var tools []string
	for len(rs) > 0 {
		tool, patterns := rs[0].tool, []string{}
		for ; len(rs) > 0 && rs[0].tool == tool; rs = rs[1:] {
			patterns = append(patterns, quote(rs[0].pattern)+":"+quote(string(rs[0].action)))
		}
		if only, whole := strings.CutPrefix(patterns[0], `"*":`); whole && len(patterns) == 1 {
			tools = append(tools, quote(tool)+":"+only) // some tools take no patterns
		} else {
			tools = append(tools, quote(tool)+":{"+strings.Join(patterns, ",")+"}")
		}
	}
	return []byte("{" + strings.Join(tools, ",") + "}"), nil
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always encodes
	return string(quoted)
}

func (rs *rules) UnmarshalJSON(data []byte) error {
	return members(data, func(tool string, patterns json.RawMessage) error {
		return members(patterns, func(pattern string, value json.RawMessage) error {
			r := rule{tool: tool, pattern: pattern}
			err := json.Unmarshal(value, &r.action)
			// OpenCode masks the value of a key that looks like a credential's, as "secrets/*" does.
			if r.action != allow && r.action != confirm {
				r.action = deny
			}
			*rs = append(*rs, r)
			return err
		})
	})
}

// members visits those of an object in order. A string stands for {"*": string}.
func members(data []byte, visit func(key string, value json.RawMessage) error) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	first, err := dec.Token()
	if _, ok := first.(string); ok {
		return visit("*", data)
	}
	if first != json.Delim('{') {
		return fmt.Errorf("%s is no permission", data)
	}
	for err == nil && dec.More() {
		var key json.Token
		var value json.RawMessage
		if key, err = dec.Token(); err == nil {
			if err = dec.Decode(&value); err == nil {
				err = visit(fmt.Sprint(key), value)
			}
		}
	}
	return err
}

// covers reports whether OpenCode's wildcard matches text, which may be a
// narrower wildcard. "git *" matches "git" too.
func covers(wildcard, text string) bool {
	expr := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(wildcard, "?")))
	if command, ok := strings.CutSuffix(expr, " .*"); ok {
		expr = command + "( .*)?"
	}
	return regexp.MustCompile("(?s)^" + expr + "$").MatchString(text)
}
