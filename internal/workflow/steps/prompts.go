package steps

import (
	"embed"
	"io/fs"
	"strings"
	"sync"
	"text/template"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

//go:embed prompts
var embedded embed.FS

var requests = NewPrompts(embedded)

// Prompts is a workflow's prompts folder: a Markdown file of instructions for
// each role, and named templates in *.tmpl for requests and reports. They are
// part of the program, so a fault in one is a bug and panics.
type Prompts struct {
	files     fs.FS
	templates func() *template.Template
}

// NewPrompts reads the folder "prompts" of files, as its parts are needed.
func NewPrompts(files fs.FS) Prompts {
	return Prompts{files, sync.OnceValue(func() *template.Template {
		funcs := template.FuncMap{
			"bullets":  text.Bullets,
			"brief":    func(s string) string { return text.Line(s, 300) },
			"cell":     planfile.Cell,
			"code":     text.Code,
			"prose":    planfile.Prose,
			"fence":    text.Fence,
			"headline": text.FirstLine,
			"join":     strings.Join,
			"some":     text.Some,
			"line":     func(s string) string { return text.Line(s, 0) },
		}
		parts := template.Must(template.New("").Funcs(funcs).ParseFS(embedded, "prompts/parts.tmpl"))
		return template.Must(parts.ParseFS(files, "prompts/*.tmpl"))
	})}
}

// Render fills in the template with that name.
func (p Prompts) Render(name string, data any) string {
	var out strings.Builder
	if err := p.templates().ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

// Instructions returns what every role is told, any further shared parts
// (Judging, or files of this folder), and then the role's own file.
// The shared part comes first so that providers cache it across roles.
func (p Prompts) Instructions(name string, shared ...string) string {
	parts := []string{mustRead(embedded, "team")}
	for _, s := range shared {
		files := p.files
		if s == Judging {
			files = embedded
		}
		parts = append(parts, mustRead(files, s))
	}
	return strings.Join(append(parts, mustRead(p.files, name)), "\n")
}

func mustRead(files fs.FS, name string) string {
	content, err := fs.ReadFile(files, "prompts/"+name+".md")
	if err != nil {
		panic(err)
	}
	return string(content)
}

// Judging names the shared instructions of roles that give a verdict.
const Judging = "judging"

// Document returns a result's summary and report as a Markdown file.
func Document(title string, result role.Account) string {
	return strings.TrimSpace("# "+title+"\n\n"+result.Summary+"\n\n"+result.Report) + "\n"
}

// Language returns that of the headings which code writes for a request: en or
// ja. It is stored, so a resumed run keeps it.
func Language(s *engine.Scope, request, configured string) string {
	return engine.Do(s, "language", func(*engine.Scope) string { return text.Language(request, configured) })
}
