package web

import (
	"context"
	"fmt"
	"time"

	"github.com/tewake/tewake/internal/app"
)

// Report writes a run as one HTML file in its folder, and returns the file's
// path. The file has no script, and loads nothing.
func Report(ctx context.Context, a *app.App, ref string) (string, error) {
	watcher, err := a.Watch(ref)
	if err != nil {
		return "", err
	}
	d, err := watcher.Next(ctx)
	if err != nil {
		return "", err
	}
	html, err := render("document", &page{Detail: d, At: place{Run: d.Number}, Static: true, ctx: ctx, app: a, now: time.Now()})
	if err != nil {
		return "", err
	}
	masker, err := a.Masker(d.ID)
	if err != nil {
		return "", err
	}
	path, err := a.SaveInFolder(d.Run, "report.html", masker.String(html))
	if err != nil {
		return "", fmt.Errorf("write the report: %w", err)
	}
	return path, nil
}
