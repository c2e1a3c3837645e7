package claude

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// In a rule's path, // begins at the root and ~/ at the home folder. On the
// command line a single / begins at the workspace.

// unfitForRule matches what a rule cannot spell out in a path. A wildcard stands for it.
var unfitForRule = regexp.MustCompile(`[][()\\]`)

// pathTools are those whose rules hold a path.
var pathTools = []string{"Read", "Edit", "Write", "Glob", "Grep"}

// allowed returns the project's allow rules for the offered tools, if the user
// trusts the project. Claude Code ignores them in a workspace.
func (s setup) allowed(offered []string) []string {
	if !s.project.Trusted {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.shared.Permissions.Allow), func(rule string) bool {
		tool, pattern := splitRule(rule)
		// The command line would split a rule after an inner parenthesis.
		return !slices.Contains(offered, tool) || strings.Contains(pattern, ")")
	})
}

// denied returns the rules that deny in the workspace dir what the user's rules
// deny in the checkout, where those would not hold by themselves. With nobody to
// ask, a rule that asks denies.
func (s setup) denied(dir string) []string {
	var rules []string
	for _, file := range append([]settings{s.user, s.shared}, s.local...) {
		for _, rule := range slices.Concat(file.Permissions.Deny, file.Permissions.Ask) {
			for _, checkout := range s.checkouts {
				rules = append(rules, s.move(rule, checkout, dir)...)
			}
		}
	}
	// A worktree is bound by the main checkout's local settings, of which a
	// workspace has no copy.
	for _, file := range s.local[min(1, len(s.local)):] {
		rules = slices.Concat(rules, file.Permissions.Deny, file.Permissions.Ask)
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

// move returns what a rule that spells out the checkout's path means for dir.
func (s setup) move(rule, checkout, dir string) (moved []string) {
	tool, pattern := splitRule(rule)
	if !slices.Contains(pathTools, tool) {
		if strings.Contains(pattern, checkout+"/") {
			return []string{strings.ReplaceAll(rule, checkout+"/", dir+"/")}
		}
		return nil
	}
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		pattern = "/" + s.home + "/" + rest
	}
	if !strings.HasPrefix(pattern, "//") {
		return nil
	}
	for _, rest := range below(segments(pattern), segments(checkout)) {
		moved = append(moved, tool+"(/"+rest+")")
	}
	return moved
}

// below returns patterns, from the folder, for what pattern matches inside it.
func below(pattern, folder []string) []string {
	switch {
	case len(pattern) == 0: // a rule for a folder covers all that is in it
		return []string{"**"}
	case len(folder) == 0:
		return []string{strings.Join(pattern, "/")}
	case pattern[0] == "**":
		return append(below(pattern, folder[1:]), below(pattern[1:], folder)...)
	}
	if matches, _ := path.Match(pattern[0], folder[0]); matches || pattern[0] == folder[0] {
		return below(pattern[1:], folder[1:])
	}
	return nil
}

func segments(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}

// splitRule takes Tool(pattern) apart.
func splitRule(rule string) (tool, pattern string) {
	tool, pattern, _ = strings.Cut(rule, "(")
	return tool, strings.TrimSuffix(pattern, ")")
}
