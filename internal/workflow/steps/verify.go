package steps

import (
	"fmt"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
)

// verifyRounds bounds how often Verify inspects the branch before it asks.
const verifyRounds = 10

// Verify returns the head of the run's branch once it has passed every check, as
// in a fresh clone, and a security scan. What fails goes to the debugger, whose fix is reviewed and
// lands like any other change.
//
// plan is the document that the request refers to, if there is one.
func Verify(s *engine.Scope, request, plan, language string) string {
	desk := &Desk{Workspace: s.Key(), Language: language}
	v := &verification{
		s: s, desk: desk, request: request, fix: Begin(s, s.Key(), nil),
		scanner: Appoint(desk, SecurityScanner), reviewer: Appoint(desk, CodeReviewer), debugger: Seat(desk, Debugger),
	}
	if plan != "" {
		v.files = []engine.File{{Name: "plan.md", Text: plan}}
	}
	for {
		for round := 1; round <= verifyRounds; round++ {
			if v.inspect() && v.deliver() {
				v.scanner.Remark(s, "verify")
				v.reviewer.Remark(s, "verify")
				s.Release(desk.Workspace)
				return v.fix.Commit
			}
			if round == verifyRounds || !v.debug() {
				break
			}
		}
		v.ask()
	}
}

type verification struct {
	s       *engine.Scope
	desk    *Desk
	request string
	files   []engine.File // that every role is given

	scanner, reviewer *Judge
	debugger          *Member[role.Edit]

	fix    *Change // empty until the debugger has changed something
	fixes  int     // that have landed
	checks check.Report
	cause  string // as the debugger last reported it
}

func (v *verification) mended() bool { return v.fix.Commit != v.fix.Stack.Base }

func (v *verification) inputs(commit string) []engine.File {
	return append([]engine.File{RunDiff(v.s, commit)}, v.files...)
}

// inspect runs the checks and the scan at once, and reports whether both are clean.
func (v *verification) inspect() bool {
	s, commit := v.s, v.fix.Commit
	s.RequireTests(commit, nil)
	var scan Review
	engine.All(s,
		engine.Branch{Name: "checks", Run: func(s *engine.Scope) {
			v.checks = s.Check(engine.Checks{Commit: commit, Landing: true, Fresh: true})
		}},
		engine.Branch{Name: "scan", Run: func(s *engine.Scope) {
			scan = v.scanner.Review(s, engine.Input[role.Judgement]{
				Prompt: requests.Render("scan", v.request),
				Files:  v.inputs(commit),
				Commit: commit,
			})
		}},
	)
	FileChecks(s, "", v.checks)
	if !v.mended() {
		s.MarkBranch(v.checks)
	}
	v.fix.Evidence = CheckEvidence(v.checks, "on the run's result")
	if scan.HoldsBack() {
		v.fix.Evidence = append(v.fix.Evidence, scan.Evidence())
	}
	return v.fix.Resolved(s) && len(v.fix.Evidence) == 0
}

// deliver lands the fix, if there is one, and reports whether the branch is
// now what was inspected.
func (v *verification) deliver() bool {
	s, inspected := v.s, v.fix.Commit
	if v.mended() {
		purpose := requests.Render("fix-purpose", debugView{Request: v.request, Cause: v.cause})
		if v.fix.Review(s, v.reviewer, Submission{Purpose: purpose, Files: v.files, Checks: v.checks}).HoldsBack() || !v.fix.Land(s).Done {
			return false
		}
		v.fixes++
	}
	v.fix = Begin(s, fmt.Sprintf("%s/%d", s.Key(), v.fixes), nil)
	if len(s.Changed(inspected, v.fix.Commit)) > 0 {
		s.Say(journal.Info, "the branch has moved meanwhile; verifying it again")
		return false
	}
	s.MarkVerified(v.fix.Commit)
	v.conclude()
	return true
}

// conclude says how much has been shown. Only tests that ran and passed make a
// commit "verified".
func (v *verification) conclude() {
	commit := git.Short(v.fix.Commit)
	var tolerated, unsteady []string
	partial := false
	for _, result := range v.checks {
		tolerated = append(tolerated, result.Tolerated...)
		partial = partial || len(result.Tolerated) > 0 && result.Tests.Partial
		unsteady = append(unsteady, result.FailedNames()...)
		if result.State == check.Flaky && len(result.FailedTests()) == 0 {
			unsteady = append(unsteady, "the check "+result.Name)
		}
	}
	switch {
	case partial:
		v.s.Remark("%s fails only the tests that you tolerate, but their failure may hide others: %s", commit, text.Some(tolerated))
	case len(tolerated) > 0:
		v.s.Remark("%s passes its checks, except for the tests that you tolerate: %s", commit, text.Some(tolerated))
	case len(unsteady) > 0:
		v.s.Remark("%s passes its checks, but these failed on the way: %s", commit, text.Some(unsteady))
	case !v.checks.Tested():
		v.s.Remark("no test is known to have run on %s, so nothing shows that it works", commit)
	default:
		v.s.Say(journal.Good, "verified %s", commit)
	}
}

type debugView struct {
	Request, Cause string
	Evidence       []Evidence
	Commands       []string
}

// debug hands the evidence to the debugger, and reports whether another round
// could end otherwise than this one.
func (v *verification) debug() bool {
	s, fix := v.s, v.fix
	if len(fix.Evidence) == 0 {
		return true
	}
	reply := v.debugger.Turn(s, engine.Input[role.Edit]{
		Prompt: requests.Render("debug", debugView{Request: v.request, Evidence: fix.Evidence, Commands: s.Commands(fix.Commit)}),
		Files:  append(FilesOf(fix.Evidence), v.inputs(fix.Commit)...),
		Commit: fix.Commit,
		Writes: fix.Scope(nil),
	})
	v.cause = reply.Result.Summary
	if len(s.Changed(fix.Commit, reply.Commit)) == 0 {
		return false
	}
	fix.Take(reply.Commit, reply.Declared)
	fix.Message = CommitMessage(s, "Mend what verification found", v.cause)
	return true
}

func (v *verification) ask() {
	question := requests.Render("verify-failed", debugView{Cause: v.cause, Evidence: v.fix.Evidence})
	v.desk.NoteComment("Verification failed. How should it go on?", AskToRetry(v.s, v.fix.Commit, question, "verification failed"))
	v.fix.Rebase(v.s)
}
