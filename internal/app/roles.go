package app

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/rolefile"
)

// Role is a role as a new run would play it. Its slices are never nil.
type Role struct {
	CastRole
	Access    role.Access    `json:"access"`
	Abilities []role.Ability `json:"abilities"`
	Tools     []string       `json:"tools"`  // those that the configuration adds
	Writes    string         `json:"writes"` // for people; empty for a role that only reads
	Files     []RoleFile     `json:"files"`  // in the order in which they apply
}

// RoleFile is a file that changes a role. Notes says what in it has no effect.
type RoleFile struct {
	Path     string   `json:"path"`
	Replaces bool     `json:"replaces"`
	Notes    []string `json:"notes"`
}

// RolePrompt is a role with the instructions that its agent gets.
type RolePrompt struct {
	Role
	Prompt string `json:"prompt"`
}

// RoleNames returns the name of every role.
func RoleNames() []string { return knownNames().Roles }

// Roles returns every role. It runs nothing, and needs no agent.
func (a *App) Roles() (roles []Role, err error) {
	c, err := a.freshCast()
	if err != nil {
		return nil, err
	}
	for _, spec := range allRoles() {
		roles = append(roles, c.describe(spec))
	}
	return roles, nil
}

// RolePrompt returns one role with its instructions.
func (a *App) RolePrompt(name string) (RolePrompt, error) {
	specs := allRoles()
	i := slices.IndexFunc(specs, func(r role.Spec) bool { return r.Name == name })
	if i < 0 {
		return RolePrompt{}, fault.New("there is no role %q", name).Remedy("%s", config.Suggest(name, RoleNames()))
	}
	c, err := a.freshCast()
	if err != nil {
		return RolePrompt{}, err
	}
	return RolePrompt{c.describe(specs[i]), c.player(specs[i]).Instructions}, nil
}

// freshCast returns the cast of a new run with no flags.
func (a *App) freshCast() (cast, error) {
	s, err := settings{}.revised(a.repo.Root, Options{Reload: true})
	return newCast(a.repo.Root, s.effective()), err
}

func (c cast) describe(spec role.Spec) Role {
	p := c.player(spec)
	r := Role{
		CastRole: castRole(spec, p),
		Access:   spec.Access, Abilities: listOf(spec.Abilities), Tools: listOf(p.Tools), Writes: spec.Owns, Files: []RoleFile{},
	}
	stack := c.cfg.Roles[spec.Name].Files
	for i, f := range stack {
		notes := []string{}
		if len(f.Ignored) > 0 {
			notes = append(notes, "ignored in its front matter: "+strings.Join(f.Ignored, ", "))
		}
		if f.Model != "" && f.Model != p.Model {
			why := "the file was not written for this role's agent"
			if f.Agent == p.Agent && f.Labelled() {
				why = "it is an editor's label; give the name that `copilot --model` takes as roles." + spec.Name + ".model"
			} else if stack.Model(p.Agent) != "" {
				why = "roles." + spec.Name + ".model outranks it"
			}
			notes = append(notes, fmt.Sprintf("its model %q is not used: %s", f.Model, why))
		}
		if last := stack[len(stack)-1]; i < len(stack)-1 && last.Replace {
			notes = append(notes, "its text is not used: "+last.Path+" replaces it")
		}
		r.Files = append(r.Files, RoleFile{f.Path, f.Replace, notes})
	}
	return r
}

// readRoleFiles returns the files that change each role.
func readRoleFiles(root string, cfg config.Config) (map[string]rolefile.Stack, error) {
	stacks := map[string]rolefile.Stack{}
	for _, name := range slices.Sorted(maps.Keys(cfg.Roles)) {
		if path := cfg.Roles[name].File; path != "" {
			f, err := rolefile.ReadDefinition(root, path)
			if err != nil {
				return nil, fmt.Errorf("roles.%s.file: %w", name, err)
			}
			stacks[name] = rolefile.Stack{f}
		}
	}
	names, err := rolefile.Names(root)
	if err != nil {
		return nil, err
	}
	known := RoleNames()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fault.New("%s: there is no role %q", rolefile.PathOf(name), name).
				Remedy("%s Rename the file, or move it elsewhere.", config.Suggest(name, known))
		}
		f, err := rolefile.Read(root, name)
		if err != nil {
			return nil, err
		}
		stacks[name] = append(stacks[name], f)
	}
	return stacks, nil
}
