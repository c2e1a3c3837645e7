package plain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
)

// Plan prints how a plan is read.
func (p Printer) Plan(tasks []planfile.Task) {
	p.waves(planfile.Waves(tasks))
	if done := slices.DeleteFunc(slices.Clone(tasks), func(t planfile.Task) bool { return !t.Done }); len(done) > 0 {
		p.Heading("Done already")
		p.tasks(done)
	}
}

func (p Printer) waves(waves [][]planfile.Task) {
	for i, wave := range waves {
		heading := []span{{bold, fmt.Sprintf("Wave %d", i+1)}}
		if len(wave) > 1 {
			heading = append(heading, span{faint, fmt.Sprintf("  %d tasks at once", len(wave))})
		}
		p.line(heading...)
		p.tasks(wave)
	}
}

func (p Printer) tasks(tasks []planfile.Task) {
	var rows [][]span
	for i, t := range tasks {
		var notes []string
		if len(t.BlockedBy) > 0 {
			notes = append(notes, "after "+text.Some(t.BlockedBy))
		}
		if len(t.Files) > 0 {
			notes = append(notes, "files: "+text.Some(t.Files))
		}
		twig := "├─ "
		if i == len(tasks)-1 {
			twig = "└─ "
		}
		rows = append(rows, []span{plain("%s%s", twig, t.ID), plain("%s", text.Line(t.Title, 70)), {faint, strings.Join(notes, "; ")}})
	}
	p.table("  ", rows)
}

// Preview prints what a job would do.
func (p Printer) Preview(v app.Preview) {
	if len(v.Commands) == 0 {
		p.Line("Nothing is left to do.")
		return
	}
	p.Line("A dry run of: %s. Nothing was started.\n", strings.Join(v.Commands, ", then "))
	p.Heading("Roles")
	var rows [][]span
	for _, r := range v.Roles {
		if r.Skipped {
			rows = append(rows, []span{plain("%s", r.Name), {faint, "skipped"}})
		} else {
			rows = append(rows, []span{plain("%s", r.Name), plain("%s", r.Agent), plain("%s", cmp.Or(r.Model, "its default model")), {faint, string(r.Tier)}})
			if r.Fallback != "" {
				rows[len(rows)-1][3].text += "; falls back on " + r.Fallback
			}
		}
	}
	p.table("  ", rows)

	p.Heading("Checks")
	rows = nil
	for _, line := range v.Setup {
		rows = append(rows, []span{plain("setup"), plain("%s", line)})
	}
	for _, c := range v.Checks {
		if c.Run == "" {
			rows = append(rows, []span{plain("%s", c.Name), {yellow, "unconfigured"}})
		} else {
			rows = append(rows, []span{plain("%s", c.Name), plain("%s", c.Run)})
		}
	}
	if len(v.Checks) == 0 {
		rows = append(rows, []span{{yellow, "none"}})
	}
	for _, formatter := range v.Format {
		rows = append(rows, []span{plain("format"), plain("%s", formatter.Run)})
	}
	p.table("  ", rows)

	p.waves(v.Waves)
	p.Heading("Turns")
	jobs := strconv.Itoa(v.Jobs)
	if v.Jobs == 0 {
		jobs = "as many as the fleet takes"
	}
	p.Line("  at least %d, at most %d; %s at once; the budget is %d", v.Turns.Least, v.Turns.Most, jobs, v.Turns.Budget)
	for _, note := range v.Notes {
		p.line(span{yellow, note})
	}
}

// Litter prints what can be freed.
func (p Printer) Litter(l app.Litter) {
	for _, path := range l.Workspaces {
		p.Line("idle workspace  %s", path)
	}
	for _, id := range l.Refs {
		p.Line("refs of         %s", id)
	}
	for _, id := range l.Transcripts {
		p.Line("transcripts of  %s", id)
	}
	for _, id := range l.Kept {
		p.line(span{faint, "keeping the refs of " + id + ", which hold work that has not landed"})
	}
}
