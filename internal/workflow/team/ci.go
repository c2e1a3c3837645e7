package team

import (
	"context"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

func (w *work) awaitCI(s *engine.Scope) remote.CI {
	r := w.Release
	watch := &remote.Watch{Pull: r.Pull.Number, Branch: r.Branch, Commit: r.Pushed, Known: r.HadCI, Unlikely: w.NoCI}
	r.CI = journal.CIPending
	r.Record(s)
	s.Say(journal.Info, "waiting for CI on %s", git.Short(r.Pushed))
	ci := engine.Reach(s, "ci", r.Pushed, func(ctx context.Context, far *remote.Remote) (remote.CI, error) { return far.AwaitCI(ctx, watch) })

	r.HadCI = r.HadCI || ci.Seen()
	switch w.NoCI = ci.End == remote.NoCI; {
	case w.NoCI:
		r.CI = journal.CINone
		s.Say(journal.Warn, "no CI has started; the checks stand in for it")
	case len(ci.Failed) > 0:
		r.CI = journal.CIFailed
		for _, job := range ci.Failed {
			s.Say(journal.Bad, "CI failed: %s %s", job.Name, job.URL)
		}
	case ci.End != remote.Finished:
	case len(ci.OnBase) > 0:
		r.CI = journal.CITolerated
	default:
		r.CI = journal.CIPassed
		s.Say(journal.Good, "CI passed on %s: %s", git.Short(r.Pushed), text.Some(ci.Passed))
	}
	if len(ci.OnBase) > 0 {
		s.Remark("CI fails on %s too, so this was not chased: %s", r.Route.Base, text.Some(ci.OnBase))
	}
	if len(ci.Flaky) > 0 {
		s.Remark("passed in CI only when run again: %s", text.Some(ci.Flaky))
	}
	r.Record(s)
	return ci
}

func (w *work) readFailures(s *engine.Scope, head string, failed []remote.Failure) (evidence []steps.Evidence) {
	for _, job := range failed {
		name := "ci-" + slug.Segment(job.Name)
		report := prompts.Render("ci-failure", job)
		s.Report(w.Desks[releaseManager.Name].Folder+"/"+name+"-N.md", report)
		evidence = append(evidence, steps.Evidence{
			Gist:  prompts.Render("ci-gist", struct{ Job, File string }{job.Name, name}),
			Files: []engine.File{{Name: name + ".md", Text: report}, {Name: name + ".log", Copy: job.Log, Text: job.Excerpt}},
		})
	}
	files := append(steps.FilesOf(evidence), steps.ChangeDiff(w.from, head))
	if reading := w.manage(s, head, prompts.Render("read-ci", evidence), files); reading.Summary != "" {
		evidence = append(evidence, steps.Evidence{
			Gist:  prompts.Render("reading-gist", reading.Summary),
			Files: []engine.File{{Name: releaseManager.Name + ".md", Text: steps.Document(releaseManager.Name, reading.Account)}},
		})
	}
	return evidence
}
