package plain

import "github.com/tewake/tewake/internal/app"

var healthStyles = map[app.Health]style{app.OK: green, app.Absent: faint, app.Warning: yellow, app.Problem: red}

// Health prints what the doctor found.
func (p Printer) Health(found []app.Finding) {
	var rows [][]span
	for _, f := range found {
		rows = append(rows, []span{{healthStyles[f.State], string(f.State)}, plain("%s", f.Subject), plain("%s", f.Text)})
		if f.Remedy != "" {
			rows = append(rows, []span{{}, {}, {faint, f.Remedy}})
		}
	}
	p.table("", rows)
}
