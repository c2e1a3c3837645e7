package plan

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/planfile"
	"github.com/tewake/tewake/internal/text"
)

// project is the commit that is planned for. It confirms what is said about it,
// in errors that are worded for a model and a person alike.
type project struct {
	fs.FS
	paths []string
}

// Open finds a file whichever way Unicode spells its name.
func (p project) Open(name string) (fs.File, error) { return p.FS.Open(glob.Respell(p.FS, name)) }

// has reports whether name is a file or a folder, or a pattern that matches one.
func (p project) has(name string) bool {
	name, err := glob.Clean(name)
	if err != nil {
		return false
	}
	if _, err := fs.Stat(p, name); err == nil {
		return true
	}
	return strings.ContainsAny(name, "*?{[") && slices.ContainsFunc(p.paths, func(path string) bool { return glob.Match([]string{name}, path) })
}

// quotes confirms that a file holds snippet, however either is spaced.
func (p project) quotes(name, snippet string) error {
	content, err := fs.ReadFile(p, path.Clean(name))
	if err != nil {
		return fmt.Errorf("there is no file %s (paths are relative to the project's root)", name)
	}
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	if squeeze(snippet) == "" || !strings.Contains(squeeze(string(content)), squeeze(snippet)) {
		return fmt.Errorf("%s does not contain %q", name, text.Line(snippet, 120))
	}
	return nil
}

func (p project) confirm(claims []claim) (problems []error) {
	for _, c := range claims {
		if err := p.quotes(c.Path, c.Snippet); err != nil {
			problems = append(problems, fmt.Errorf("%w: quote it exactly, or drop the claim", err))
		}
	}
	return problems
}

var mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`(([\\w.-]+)/[\\w./-]*\\.[a-z]\\w*)`") })

// confirmMentions finds files that prose names in backticks and that neither
// exist nor are planned. It looks only below the project's own folders, since
// an import path looks much the same.
func (p project) confirmMentions(prose string, tasks []planfile.Task) (problems []error) {
	for _, m := range mention().FindAllStringSubmatch(prose, -1) {
		planned := slices.ContainsFunc(tasks, func(t planfile.Task) bool { return glob.Match(t.New, m[1]) })
		if p.has(m[2]) && !p.has(m[1]) && !planned {
			problems = append(problems, fmt.Errorf("the plan names %s, which does not exist and which no step creates", m[1]))
		}
	}
	return problems
}

// ground reads a plan's document, and confirms its steps.
func (p project) ground(name, document string) ([]planfile.Task, []error) {
	plan, err := planfile.Read(name, strings.NewReader(document))
	if err != nil {
		return nil, []error{errors.New(fault.Explain(err))}
	}
	return plan.Tasks, p.groundSteps(plan.Tasks)
}

// groundSteps confirms that each file exists or is marked new, by the step or
// one that it waits for, and that each landmark is in its file.
func (p project) groundSteps(tasks []planfile.Task) (problems []error) {
	created := map[string][]string{} // by a step and all before it
	for _, t := range tasks {
		if t.Done {
			created[t.ID] = t.New
		}
	}
	for _, t := range slices.Concat(planfile.Waves(tasks)...) {
		var before []string
		for _, id := range t.BlockedBy {
			before = text.Union(before, created[id])
		}
		created[t.ID] = text.Union(before, t.New)
		complain := func(format string, args ...any) {
			problems = append(problems, fmt.Errorf("step %s: "+format, append([]any{t.ID}, args...)...))
		}
		for _, file := range t.Files {
			info, err := fs.Stat(p, file)
			switch isNew := glob.Lists(t.New, file); {
			case isNew && err == nil && !info.IsDir():
				complain("%s is marked new, but it exists", file)
			case !isNew && !p.has(file) && !glob.Match(before, file):
				complain("%s does not exist: mend the path, mark it new, or wait for the step that creates it", file)
			}
		}
		for _, l := range t.Landmarks {
			if err := p.quotes(l.File, l.Text); err != nil && !glob.Match(created[t.ID], l.File) {
				complain("its landmark is not found: %w", err)
			}
		}
	}
	return problems
}

// locateSteps confirms that each step says where it works: in which files, and
// at which landmark if it changes text that exists.
func (p project) locateSteps(tasks []planfile.Task) (problems []error) {
	isText := func(name string) bool {
		content, err := fs.ReadFile(p, name)
		return err == nil && utf8.Valid(content) && strings.TrimSpace(string(content)) != ""
	}
	for _, t := range tasks {
		if len(t.Files) == 0 {
			problems = append(problems, fmt.Errorf("step %s names no file: list each that it creates or changes", t.ID))
		} else if i := slices.IndexFunc(t.Files, isText); i >= 0 && len(t.Landmarks) == 0 {
			problems = append(problems, fmt.Errorf("step %s has no landmark: quote a line of %s at or near the change", t.ID, t.Files[i]))
		}
	}
	return problems
}
