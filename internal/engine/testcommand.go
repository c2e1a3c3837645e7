package engine

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// The options of the question no_checks, besides Abort and the commands on offer.
const (
	KeepCommand = "keep" // although it fails
	NoCommand   = "none"
)

// testCommand is where an execution stands with the question no_checks.
type testCommand struct {
	command string
	waived  bool // the user has answered "none" in this run
	asking  bool // a scope has the question open
}

// noChecksScope returns the key under which every scope of the stage asks the question.
func (x *execution) noChecksScope() string { return path.Join(x.Scope, "no-checks") }

func (x *execution) loadTestCommand() error {
	if x.Config.Checks != nil || x.TestCommand != "" {
		// The configuration or another run may have settled a question that is still open here.
		x.Run.Add(journal.Withdraw{Stage: x.Stage.Seq, Under: x.noChecksScope() + "/"})
	}
	waivers, err := x.Run.Steps(journal.NoTestsStep)
	x.tests = testCommand{command: x.TestCommand, waived: len(waivers) > 0}
	return err
}

// mayAskForTests reports whether suite has no test command, and the user has not
// said that this is right.
func (x *execution) mayAskForTests(suite check.Suite) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.Config.Checks == nil && !x.tests.waived && !suite.HasTests()
}

// LacksTests reports whether RequireTests would ask. It is not a step: the answer
// makes it false, in this run and in later ones.
func (s *Scope) LacksTests(commit string) bool {
	suite, err := s.x.suite(s.x.ctx, "", commit)
	s.must(err)
	return s.x.mayAskForTests(suite) && toolchain.HasCode(s.Files(commit))
}

// RequireTests asks the user for a test command if commit has code and none is
// known. It offers the suggested commands, tries the answer on commit, and keeps
// it for the repository. Scopes that come here at once share one question.
func (s *Scope) RequireTests(commit string, suggested []string) {
	if !s.LacksTests(commit) {
		return
	}
	x := s.x
	s.standAside(func() {
		s.await(func() (bool, suspension) {
			free := !x.tests.asking
			x.tests.asking = true
			return free, suspension{}
		})
		defer x.change(func() { x.tests.asking = false })
		if s.LacksTests(commit) {
			shared := &Scope{x: x, ctx: s.ctx, key: x.noChecksScope()}
			shared.askForTests(commit, offers(suggested))
		}
	})
}

// offers returns those suggestions that a person can read in full before they choose one.
func offers(suggested []string) []string {
	const most, longest = 5, 200
	var commands []string
	for _, command := range suggested {
		command = strings.TrimSpace(command)
		readable := command != "" && command == text.Line(command, longest)
		if readable && !slices.Contains([]string{KeepCommand, NoCommand, Abort}, strings.ToLower(command)) {
			commands = append(commands, command)
		}
	}
	commands = text.Union(commands)
	return commands[:min(len(commands), most)]
}

func (s *Scope) askForTests(commit string, offered []string) {
	var failure *check.Result // of the command that was tried last
	var tried string
	for {
		answer := s.Decide(Question{Question: noChecksQuestion(offered, failure)}, "no command that tests the project is known")
		command := cmp.Or(answer.Option, answer.Text)
		switch answer.Option {
		case NoCommand:
			step(s, journal.Step{Key: s.stepKey("none"), Kind: journal.NoTestsStep}, func(*pending) bool { return true })
			s.x.change(func() { s.x.tests.waived = true })
			s.Remark("no test command is known, so nothing tests this run's work")
			return
		case KeepCommand:
			s.keepTestCommand(tried)
			return
		}
		failures := s.tryTestCommand(commit, command).Failures()
		if len(failures) == 0 {
			s.keepTestCommand(command)
			return
		}
		failure, tried = &failures[0], command
	}
}

func noChecksQuestion(offered []string, failure *check.Result) journal.Question {
	q := journal.Question{Kind: journal.NoChecks, Options: slices.Clone(offered)}
	var lines []string
	if failure != nil {
		lines = append(lines,
			fmt.Sprintf("%s fails in a fresh checkout: %s", text.Code(text.Line(failure.Command, 0)), text.Line(failure.Excerpt, 300)),
			"Give another command, or answer keep if the project is at fault and not the command.")
		q.Options = append(q.Options, KeepCommand)
	} else {
		lines = append(lines, "No command that tests this project is known, so broken work would land. Which command runs its tests?")
	}
	if len(offered) > 0 {
		lines = append(lines, "The explorer found these in the project's CI files and documents:", text.Bullets(offered))
	}
	q.Options = append(q.Options, NoCommand, Abort)
	q.Text = strings.Join(append(lines,
		"Your answer is run with sh in a fresh checkout, and is remembered for this repository.",
		"none lets this run go on untested; abort stops. If there is nothing to run, write `checks: {}` in "+config.FileName+" and resume with --reload.",
	), "\n")
	return q
}

// tryTestCommand runs a command on a commit, as the check "test".
func (s *Scope) tryTestCommand(commit, command string) check.Report {
	x := s.x
	id := journal.Step{Key: s.stepKey("check"), Input: commit, Kind: journal.CheckStep}
	return step(s, id, func(p *pending) check.Report {
		s.announce(p)
		suite, err := x.suite(s.ctx, "", commit)
		s.must(err)
		suite.Checks = []check.Spec{{Name: "test", Run: command}}
		res, err := x.Executor.Check(s.ctx, x.checkRequest(id.Key, commit, suite))
		s.must(err)
		x.warn(id.Key, res.Warnings)
		x.showChecks(id.Key, res.Report)
		return res.Report
	})
}

func (s *Scope) keepTestCommand(command string) {
	s.must(s.x.Run.Write(journal.TestCommand(command)))
	s.x.change(func() { s.x.tests.command = command })
	s.Say(journal.Info, "check test: %s (remembered for this repository; `checks` in %s replaces it)", command, config.FileName)
}
