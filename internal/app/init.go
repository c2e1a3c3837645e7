package app

import (
	"context"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
)

//go:embed init.yaml.tmpl
var initTemplate string

// Init writes a commented tewake.yaml with what is detected, and returns its path
// from the project's root.
func (a *App) Init(ctx context.Context) (string, error) {
	path := filepath.Join(a.repo.Root, config.FileName)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", fault.New("the project has a %s already", config.FileName).Remedy("Edit it, or move it away to start again. `tewake doctor` shows what holds.")
	}
	c, err := a.freshCast()
	if err != nil {
		return "", err
	}
	suite, err := a.suiteAtHead(ctx, config.Default())
	if err != nil {
		return "", err
	}
	found := struct {
		Agent, Installed string
		Setup            []string
		Checks, Missing  []check.Spec
	}{Agent: c.cfg.Agent, Setup: suite.Setup}
	found.Installed = strings.Join(slices.DeleteFunc(c.names, func(name string) bool { return !installed(c.agents[name].Info().Program) }), ", ")
	if !suite.HasTests() {
		suite.Checks = nil // written down, they would say that the project has no tests
	}
	for _, spec := range suite.Checks {
		if spec.Run == "" {
			found.Missing = append(found.Missing, spec)
		} else {
			found.Checks = append(found.Checks, spec)
		}
	}
	var content strings.Builder
	// Go's escapes in a quoted string are also YAML's.
	if err := template.Must(template.New("").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(initTemplate)).Execute(&content, found); err != nil {
		return "", err
	}
	return config.FileName, os.WriteFile(path, []byte(content.String()), 0o666)
}
