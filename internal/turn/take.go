package turn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/sandbox"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workspace"
)

// Turn takes one turn. It hands save what a later try needs, should this one
// be cut short. An agent that fails is a Result; an error is ctx's or a fault
// of this machine, and the result's usage holds even then.
func (l *Local) Turn(ctx context.Context, req Request, save func(Progress)) (Result, error) {
	if err := l.turns.Acquire(ctx, 1); err != nil {
		return Result{}, err
	}
	defer l.turns.Release(1)
	ws, err := l.Pool.Lease(l.Run, req.Holder, workspace.Agent)
	if err != nil {
		return Result{}, err
	}
	var res Result
	resumed := req.Earlier.Workspace == ws.Name && req.Earlier.Conversation.Worker == l.Worker && ws.Holds(req.Commit)
	if resumed {
		req.Conversation = req.Earlier.Conversation
	} else if res.Warnings, err = l.prepareTurn(ctx, ws, req); err != nil {
		return res, err
	} else if err := ws.MarkStart(); err != nil {
		return res, err
	}
	if here := (Conversation{req.Conversation.Conversation, req.Agent, ws.Name, l.Worker}); req.Conversation != here {
		req.Conversation = Conversation{Agent: req.Agent, Workspace: ws.Name, Worker: l.Worker}
	}
	if err := l.learnCopies(ctx, ws); err != nil {
		return res, err
	}
	req = req.Masked(l.Masker)
	if err := l.writeInputs(ctx, ws, req.Files); err != nil {
		return res, err
	}

	copies := stampCopies(ws)
	note := func(c Conversation) { save(Progress{Workspace: ws.Name, Conversation: c}) }
	note(req.Conversation)
	err = l.converse(ctx, ws, req, req.prompt(ws.Inputs, resumed), note, &res)
	if err == nil && res.Value == nil {
		err = noRoom(ws)
	}
	if err != nil || res.Failure != nil {
		note(res.Conversation)
	}
	if err != nil {
		return res, err
	}
	if edited := copies.edited(ws); len(edited) > 0 {
		res.Lost = lossesOf(edited, UsersOwn)
		res.Warnings = append(res.Warnings, "changes to your untracked files cannot land, and were dropped: "+
			text.Some(edited)+"; commit a file that agents should change")
	}
	// The turn is paid for, so a signal must not lose it now.
	if err := l.snapshot(context.WithoutCancel(ctx), ws, req, &res); err != nil {
		return res, err
	}
	if err := l.format(ctx, ws, req, &res); ctx.Err() == nil {
		return res, err
	}
	return res, nil
}

func (l *Local) converse(ctx context.Context, ws *workspace.Workspace, req Request, prompt string, began func(Conversation), res *Result) (err error) {
	res.Conversation = req.Conversation
	player, ok := l.Agents[req.Agent]
	if !ok {
		return fmt.Errorf("take a turn: there is no agent %q", req.Agent)
	}
	slot, err := l.submit.Open(req.Schema)
	if err != nil {
		return err
	}
	defer slot.Close()
	transcript, err := l.openLog(req.Step, os.O_APPEND)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, transcript.Close()) }()
	if _, err := fmt.Fprintf(transcript, "> %s\n", strings.ReplaceAll(strings.TrimSpace(prompt), "\n", "\n> ")); err != nil {
		return fmt.Errorf("write a transcript: %w", err)
	}
	process, err := l.confined(ctx, ws, req.Agent)
	if err != nil {
		return err
	}

	start, err := transcript.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	ws.Touch()
	response, err := player.Run(ctx, agent.Request{
		Run: cmp.Or(l.Shown, l.Run), Step: req.Step, Role: req.Role.Name, Task: req.Task, Attempt: req.Attempt,
		Access: req.Role.Access, Abilities: req.Role.Abilities, Writes: req.Writes, Tools: req.Tools, Tier: req.Role.Tier, Model: req.Model,
		System: req.Role.Instructions, Prompt: prompt, Schema: req.Schema,
		Dir: ws.Dir, Inputs: ws.Inputs, Scratch: ws.Scratch, Private: ws.Private, Checkout: l.Repo.Root, MainCheckout: l.mainCheckout(),
		Conversation: req.Conversation.Conversation, Submit: slot.Endpoint,
		Procs: l.Procs, Env: process.Env, Sandbox: process.Sandbox, Timeout: req.Timeout, Idle: req.Idle, Transcript: transcript,
		Began: func(c agent.Conversation) { began(Conversation{c, req.Agent, ws.Name, l.Worker}) },
	})
	response = response.Bounded()
	res.Usage = response.Usage
	if response.Conversation.ID != "" {
		res.Conversation.Conversation = response.Conversation
	}
	for _, warning := range response.Warnings {
		res.Warnings = append(res.Warnings, l.Masker.String(warning))
	}
	// An agent may only have read about a failed login, so nothing is guessed here.
	denials := slices.DeleteFunc(denialsIn(transcript.file.Name(), start, process.Sandbox), func(d sandbox.Denial) bool { return d.Guessed })
	res.Warnings = append(res.Warnings, l.Sandbox.explain(denials)...)
	for _, call := range response.Denied {
		res.Warnings = append(res.Warnings, "a call was denied: "+l.Masker.String(call))
	}
	if failure, ok := errors.AsType[*agent.Failure](err); ok {
		res.Failure = failure.Bounded()
		res.Failure.Message = l.Masker.String(failure.Message)
		return nil
	}
	if err != nil {
		return err
	}
	if value, missing := slot.Result(response.Final); missing != nil {
		res.Missing = l.Masker.String(missing.Error())
	} else {
		res.Value = l.Masker.JSON(value)
	}
	return nil
}

func (l *Local) snapshot(ctx context.Context, ws *workspace.Workspace, req Request, res *Result) error {
	writes := req.Role.Access == role.Write
	if writes {
		// The snapshot tells of a workspace that is gone.
		if err := l.takeIgnored(ctx, ws, req, res); err != nil && !errors.Is(err, workspace.ErrGone) {
			return err
		}
		edited, err := ws.EditedSiblings(ctx)
		if err != nil {
			return err
		}
		res.Lost = append(res.Lost, lossesOf(edited, InSibling)...)
	}
	snap, err := ws.Snapshot(ctx, l.Run+" "+req.Step)
	res.Lost = append(res.Lost, lossesOf(snap.Dropped, InSubmodule)...)
	written := ws.WrittenSinceStart() // what the set-up wrote is nobody's work
	res.Lost = append(res.Lost, lossesOf(slices.DeleteFunc(snap.Private, func(name string) bool { return !written(name) }), PrivateFile)...)
	if l.Worker != "" && writes && err == nil && len(snap.Changes) > 0 {
		var putBack []string
		snap, putBack, err = l.WithoutCredentials(ctx, ws, req.Commit, snap)
		res.Lost = append(res.Lost, lossesOf(putBack, Credential)...)
	}
	if !writes {
		res.Lost = nil
	}
	if len(snap.Dropped) > 0 {
		res.Warnings = append(res.Warnings, "changes inside submodules cannot land, and were dropped: "+text.Some(snap.Dropped))
	}
	switch {
	case errors.Is(err, workspace.ErrGone):
		res.Value, res.Failure = nil, &agent.Failure{Kind: agent.Crash, Message: "the workspace was deleted during the turn"}
		return nil
	case err != nil:
		return err
	case len(snap.Changes) == 0:
		res.Commit = req.Commit
		return nil
	case !writes:
		res.Commit = req.Commit
		res.Warnings = append(res.Warnings, "this role only reads, so its changes were dropped: "+text.Some(git.Paths(snap.Changes)))
	default:
		if err := l.takeWork(ctx, req, snap.Commit, res); err != nil {
			return err
		}
	}
	if err := l.Repo.Pin(ctx, l.Run, snap.Commit); err != nil {
		return err
	}
	return ws.Leave(snap.Commit)
}

// takeWork makes a writer's snapshot the turn's commit, less the links that lead out.
func (l *Local) takeWork(ctx context.Context, req Request, snapshot string, res *Result) error {
	commit, links, err := l.Repo.WithoutLinksOut(ctx, req.Commit, snapshot)
	res.Commit = commit
	if err != nil || len(links) == 0 {
		return err
	}
	res.Lost = append(res.Lost, lossesOf(links, LinkOut)...)
	return l.Repo.Pin(ctx, l.Run, commit)
}
