package acp

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/agent/stream"
	"github.com/tewake/tewake/internal/role"
)

// permits reports whether the role may make a call that its agent asks about.
func permits(req agent.Request, c *call) bool {
	if slices.Contains(req.Tools, string(cmp.Or(c.kind, sdk.ToolKindOther))) {
		return true
	}
	switch c.kind {
	case sdk.ToolKindRead, sdk.ToolKindSearch:
		inCheckout := func(path string) bool { return !filepath.IsAbs(path) || stream.InCheckout(req, path) }
		return req.Access == role.Write || allWithin(c.paths, req.Dir, req.Inputs) ||
			req.Sandbox.Confines() && !slices.ContainsFunc(c.paths, inCheckout)
	case sdk.ToolKindEdit, sdk.ToolKindDelete, sdk.ToolKindMove:
		return req.Access == role.Write && allWithin(c.paths, req.Dir)
	case sdk.ToolKindExecute:
		return req.Access == role.Write || req.Access == role.Inspect && onlyLooks(cmp.Or(c.command, c.title))
	case sdk.ToolKindFetch:
		return slices.Contains(req.Abilities, role.SearchWeb)
	case sdk.ToolKindThink:
		return true
	case "":
		return c.isSubmit() || slices.ContainsFunc(req.Tools, c.named)
	}
	return false
}

// choose picks the answer that holds for this call alone: an agent may save an
// "always" in the user's settings.
func choose(options []sdk.PermissionOption, allow bool) (outcome sdk.RequestPermissionOutcome, allowed bool) {
	kinds := []sdk.PermissionOptionKind{sdk.PermissionOptionKindRejectOnce}
	if allow {
		kinds = slices.Insert(kinds, 0, sdk.PermissionOptionKindAllowOnce)
	}
	for _, kind := range kinds {
		if i := slices.IndexFunc(options, func(o sdk.PermissionOption) bool { return o.Kind == kind }); i >= 0 {
			return sdk.NewRequestPermissionOutcomeSelected(options[i].OptionId), kind == sdk.PermissionOptionKindAllowOnce
		}
	}
	return sdk.NewRequestPermissionOutcomeCancelled(), false
}

// allWithin reports whether each path lies in one of dirs. A relative path is from the first.
func allWithin(paths []string, dirs ...string) bool {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dirs[0], path)
		}
		if !slices.ContainsFunc(dirs, func(dir string) bool { return stream.Contains(dir, path) }) {
			return false
		}
	}
	return true
}

var (
	looking = regexp.MustCompile(`^\s*(cat|grep|head|ls|pwd|tail|wc|git( --no-pager)? (blame|diff|log|ls-files|rev-parse|show|status))(\s|$)`)
	joiner  = regexp.MustCompile(`&&|\|\||[|;&]`)
	// gitOutput matches --output, and the short forms of it that git accepts.
	gitOutput = regexp.MustCompile(`--ou`)
	unquote   = strings.NewReplacer(`"`, "", `'`, "")
)

// onlyLooks reports whether a shell line is known to change nothing. It errs
// toward no: whatever redirects, expands or escapes is refused, even in quotes.
func onlyLooks(line string) bool {
	if strings.ContainsAny(line, "<>$`\\(){}\n\r") || gitOutput.MatchString(unquote.Replace(line)) {
		return false
	}
	return !slices.ContainsFunc(joiner.Split(line, -1), func(command string) bool { return !looking.MatchString(command) })
}
