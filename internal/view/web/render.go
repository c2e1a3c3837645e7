package web

import (
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/text"
)

//go:embed assets
var assets embed.FS

func asset(name string) string {
	content, err := fs.ReadFile(assets, path.Join("assets", name))
	if err != nil {
		panic(err) // it is built in
	}
	return string(content)
}

// templates are parsed on first use, so that other commands do not pay for them.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("style.css")) },
		"script": func() template.JS { return template.JS(asset("live.js")) },
		"policy": inertPolicy,

		"text": text.Printable, "line": func(s string) string { return text.Line(s, 300) }, "firstLine": text.FirstLine,
		"count": text.Count, "rounded": text.Rounded, "some": text.Some, "explain": fault.Explain,
		"markdown": func(source string) template.HTML { return markdown(source, nil) },
		"anchor":   anchor, "stepAnchor": stepAnchor, "progress": progressOf,
		"duration": duration, "dollars": dollars, "percent": percent,
		"clock": func(t time.Time) string { return t.Local().Format(time.TimeOnly) },
		"date":  func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
	}).ParseFS(assets, "assets/*.html"))
})

// render draws a template. The templates pass outside text through "text" or
// "line", which drop whole escape sequences. Whatever they miss, no character that
// steers a terminal or reorders text leaves here.
func render(name string, p *page) (string, error) {
	var html strings.Builder
	if err := templates().ExecuteTemplate(&html, name, p); err != nil {
		return "", err
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, html.String()), nil
}

// duration has its twin in live.js.
func duration(d time.Duration) string {
	switch s := int(d.Seconds()); {
	case s < 10:
		return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm %02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh %02dm", s/3600, s/60%60)
	}
}

// dollars returns "" for a cost that was not reported.
func dollars(usd *float64) string {
	if usd == nil {
		return ""
	}
	return fmt.Sprintf("$%.2f", *usd)
}

func percent(x float64) string { return strconv.FormatFloat(x, 'f', 2, 64) + "%" }
