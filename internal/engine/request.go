package engine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// response is the stored outcome of one request to an agent. It holds the
// judgement on the result too, so that other rules or settings cannot change
// the path of a replay.
type response struct {
	Skipped bool `json:"skipped,omitempty"`

	// An agent that failed for good, and how far it had come.
	Failure  *agent.Failure `json:"failure,omitempty"`
	Progress turn.Progress  `json:"progress,omitzero"`

	Result       json.RawMessage `json:"result,omitempty"`
	Commit       string          `json:"commit,omitempty"`
	Conversation Conversation    `json:"conversation,omitzero"`
	Invalid      string          `json:"invalid,omitempty"` // what to tell the agent about its result
	Scope        verdict         `json:"scope,omitzero"`

	Forced     []string `json:"forced,omitempty"` // committed although git ignores them
	Lost       []Loss   `json:"lost,omitempty"`
	CanDeclare bool     `json:"can_declare,omitempty"`

	summary string
}

// request is the step of one request. judge completes a fresh outcome.
func (s *Scope) request(req turn.Request, judge func(*response)) response {
	x := s.x
	player := x.Cast(req.Role)
	id := journal.Step{Key: req.Step, Input: req.Commit, Kind: journal.TurnStep, Role: req.Role.Name, Agent: player.Agent, Attempt: req.Attempt}
	if req.Task != nil {
		id.Task = req.Task.ID
	}
	return step(s, id, func(p *pending) response {
		if player.Skip {
			return response{Skipped: true}
		}
		if !req.Role.Prose {
			s.equip(&req)
		}
		req.Role.Instructions = cmp.Or(player.Instructions, req.Role.Instructions)
		if x.Reference.Prompt != "" {
			req.Prompt, req.Files = x.Reference.Prompt+"\n\n"+req.Prompt, slices.Concat(req.Files, x.Reference.Files)
		}
		req.Timeout, req.Idle = time.Duration(x.Config.Timeouts.Turn), time.Duration(x.Config.Timeouts.Idle)
		if p.Data != nil {
			req.Earlier = decode[turn.Progress](s, p.Key, p.Data)
		}

		res := s.persevere(p, &req, player)
		if res.Failure != nil {
			x.show(p.Key, journal.Bad, res.Failure.Error())
			return response{Failure: res.Failure, Progress: req.Earlier, Commit: res.Commit}
		}
		resp := response{Result: res.Value, Commit: res.Commit, Conversation: res.Conversation, Invalid: res.Missing}
		judge(&resp)
		resp.Forced, resp.Lost = res.Forced, append(res.Lost, resp.Scope.outOfScope()...)
		if resp.Invalid != "" {
			x.show(p.Key, journal.Warn, text.FirstLine(resp.Invalid))
		} else {
			x.show(p.Key, journal.Info, resp.summary)
		}
		return resp
	})
}

// equip gives a turn on the project's code its set-up and formatters. Before a turn
// that writes, it makes sure that the work can be tested.
func (s *Scope) equip(req *turn.Request) {
	suite, err := s.x.suite(s.x.ctx, "", req.Commit)
	s.must(err)
	req.Preparation = s.x.preparation(suite)
	if req.Role.Access != role.Write {
		return
	}
	req.Format = suite.Format
	if s.x.mayAskForTests(suite) {
		head, err := s.x.queue.Head(s.x.ctx)
		s.must(err)
		s.RequireTests(head, nil)
	}
}

// How often a failure that may pass is tried again within one step.
var retries = map[agent.FailureKind]int{agent.Transient: 6, agent.Crash: 2, agent.Overflow: 1, agent.Lost: 1}

// persevere takes the turn until the agent gives an answer or fails for good.
// It keeps req.Earlier current.
func (s *Scope) persevere(p *pending, req *turn.Request, player Player) turn.Result {
	failures := map[agent.FailureKind]int{}
	trouble := trouble{cfg: s.x.Config, failures: failures}
	for {
		res, paused := s.try(p, req, player, &trouble)
		if res.Failure == nil {
			return res
		}
		switch kind := res.Failure.Kind; {
		case paused: // the next try waits for it
		case failures[kind] > retries[kind]:
			return res
		case kind == agent.Overflow || kind == agent.Lost:
			s.x.show(p.Key, journal.Warn, fmt.Sprintf("%v; starting a new conversation", res.Failure))
			// The worker stays, since it has the edits.
			req.Conversation, req.Earlier.Conversation = Conversation{}, Conversation{Worker: req.Earlier.Conversation.Worker}
		default:
			pause := time.Second << (failures[kind] - 1)
			s.x.show(p.Key, journal.Warn, fmt.Sprintf("%v; trying again in %s", res.Failure, pause))
			s.sleep(pause)
		}
	}
}

// try runs one agent process, once the budget and the other turns allow. It
// reports whether the way in which that ended has paused the agent.
func (s *Scope) try(p *pending, req *turn.Request, player Player, trouble *trouble) (_ turn.Result, paused bool) {
	x := s.x
	var who performer
	s.await(func() (ok bool, why suspension) {
		who, why, ok = x.enterTurn(player)
		return ok, why
	})
	p.Agent, req.Agent, req.Model, req.Tools = who.Agent, who.Agent, who.Model, who.Tools
	p.Started = time.Now()
	started := "started with " + strings.TrimSpace(who.Agent+" "+who.Model)
	if who.Fallback != player.Fallback {
		started += ", the fallback"
	}
	x.show(p.Key, journal.Info, started)

	var earlier turn.Progress
	res, err := x.Executor.Turn(s.ctx, req.Masked(x.Masker), func(progress turn.Progress) {
		if progress == earlier {
			return
		}
		if worker := progress.Conversation.Worker; worker != earlier.Conversation.Worker {
			x.show(p.Key, journal.Info, "on the worker "+worker)
		}
		earlier = progress
		begun := p.Step
		begun.Data, _ = json.Marshal(progress) // strings and finite numbers
		if err := x.Run.Write(begun); err != nil {
			x.fault(err)
		}
	})
	if earlier.Workspace != "" {
		req.Earlier = earlier
	}

	spend := spendOf(p.Step, res, err)
	if err == nil && res.Failure == nil {
		p.with = append(p.with, spend) // with the outcome, or a crash in between would count the turn twice
	} else {
		x.Run.Add(spend)
	}
	var why suspension
	if err == nil {
		why, paused = trouble.after(who.Player, res)
	}
	x.change(func() {
		if x.leaveTurn(spend); paused { // at once, or a waiting turn would slip in between
			x.turns.hold(who.account, why)
		}
	})
	x.warn(p.Key, res.Warnings)
	s.must(err)
	if paused {
		x.show(p.Key, journal.Warn, why.message)
	}
	return res, paused
}
