//go:build e2e

package agents_test

import (
	"slices"
	"testing"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/internal/role"
)

func TestToolsComeOnlyWithTheirAbility(t *testing.T) {
	tools := map[string]map[string]role.Ability{
		"claude": {"Agent": role.Delegate, "WebFetch": role.SearchWeb, "WebSearch": role.SearchWeb},
		"codex":  {"spawn_agent": role.Delegate, "web__run": role.SearchWeb},
	}
	claudeAndCodex(t, func(h *harness) {
		if h.name == "codex" {
			// Codex offers search only where the provider, the file's last table, has it.
			h.editCodexConfig(func(config string) string { return config + "supports_standalone_web_search = true\n" })
		}
		for _, abilities := range [][]role.Ability{nil, {role.Delegate}, {role.SearchWeb}} {
			req := h.request()
			req.Access, req.Abilities = role.Inspect, abilities
			offered := h.play(req, model.Submit(result{"done"})).seen.Tools
			for tool, ability := range tools[h.name] {
				if slices.Contains(offered, tool) != slices.Contains(abilities, ability) {
					h.Errorf("with the abilities %q, %s is wrong among %v", abilities, tool, offered)
				}
			}
		}
	})
}
