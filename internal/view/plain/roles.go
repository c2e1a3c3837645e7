package plain

import (
	"cmp"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

var accessTools = map[role.Access]string{role.Read: "read", role.Inspect: "read, inspect", role.Write: "read, edit, run"}

// Roles prints who plays each role and what it may do, and then the files that
// change roles.
func (p Printer) Roles(roles []app.Role) {
	rows := [][]span{{{bold, "ROLE"}, {bold, "AGENT"}, {bold, "MODEL"}, {bold, "TOOLS"}, {bold, "WRITES"}}}
	for _, r := range roles {
		rows = append(rows, roleRow(r))
	}
	p.table("", rows)

	p.Line("")
	for _, r := range roles {
		for _, f := range r.Files {
			verb := "adds to"
			if f.Replaces {
				verb = "replaces"
			}
			p.Line("%s %s the instructions of %s", text.Line(f.Path, 0), verb, r.Name)
			for _, note := range f.Notes {
				p.line(span{yellow, "  " + text.Line(note, 200)})
			}
		}
	}
	p.line(span{faint, "`tewake roles show NAME` prints a role's prompt; .orchestrator/roles/NAME.md adds to it."})
}

func roleRow(r app.Role) []span {
	if r.Skipped {
		return []span{plain("%s", r.Name), {faint, "skipped"}}
	}
	agent, model, writes := plain("%s", r.Agent), plain("%s", r.Model), span{normal, cmp.Or(r.Writes, "nothing")}
	if r.Agent == "" {
		agent = span{yellow, "none installed"}
	}
	if r.Model == "" {
		model = span{faint, "default (" + string(r.Tier) + ")"}
	}
	tools := []string{accessTools[r.Access]}
	for _, ability := range r.Abilities {
		tools = append(tools, string(ability))
	}
	return []span{plain("%s", r.Name), agent, model, plain("%s", strings.Join(append(tools, r.Tools...), ", ")), writes}
}
