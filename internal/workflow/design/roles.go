package design

import (
	"embed"
	"fmt"
	"path"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/workflow/steps"
)

//go:embed prompts
var embedded embed.FS

var prompts = steps.NewPrompts(embedded)

// maxRetries bounds how often the user can have a failing step tried again.
const maxRetries = 3

// author is a role that writes documents, whatever its result type.
type author struct {
	spec role.Spec
	take func(*engine.Scope, *steps.Desk, request) written
}

type request struct {
	prompt, commit string
	files          []engine.File
	writes         []string
	inspect        func(written) error
}

// written is a turn's outcome. Each role fills in its own part.
type written struct {
	commit  string
	skipped bool
	designdoc.Contract
	requirements *requirementsResult
	findings     []reviewFinding
}

type result interface {
	role.Result
	written() written
}

func writer[R result](name string, tier role.Tier) author {
	var owns []string
	for _, d := range designdoc.OwnedBy(name) {
		owns = append(owns, path.Base(d.Path))
	}
	spec := role.Spec{
		Name: name, Tier: tier, Access: role.Write, Prose: true, Essential: name == designdoc.ByRequirements, Report: "result-N.md",
		Owns: owns[0], Instructions: prompts.Instructions(name, "designing"),
	}
	if len(owns) > 1 {
		spec.Owns = fmt.Sprintf("%s and %d more", owns[0], len(owns)-1)
	}
	at := func(r R, commit string) written {
		w := r.written()
		w.commit = commit
		return w
	}
	return author{spec, func(s *engine.Scope, desk *steps.Desk, req request) written {
		reply := steps.Seat(desk, role.Role[R]{Spec: spec}).Turn(s, engine.Input[R]{
			Prompt: req.prompt, Files: req.files, Commit: req.commit, Writes: engine.Writes{Files: req.writes}, Retries: maxRetries,
			Inspect: func(r R, commit string) error { return req.inspect(at(r, commit)) },
		})
		w := at(reply.Result, reply.Commit)
		w.skipped = reply.Skipped
		return w
	}}
}
