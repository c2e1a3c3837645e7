package team

import (
	"context"
	"strings"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/remote"
	"github.com/tewake/tewake/internal/text"
)

// reply gives a source its one reply, unless none of its points has an answer.
func (t *team) reply(s *engine.Scope, folder string, to source, points []point, answers map[string]string) {
	var own []string
	for _, p := range points {
		if answer := strings.TrimSpace(text.Printable(answers[p.ID])); p.Source.Name == to.Name && answer != "" {
			own = text.Union(own, []string{answer})
		}
	}
	if len(own) == 0 {
		return
	}
	words := strings.Join(own, "\n\n")
	path := s.Report(folder+"/reply-"+to.Name+".md", words)
	if to.FromUser || t.req.Silent {
		s.Say(journal.Good, "to %s (%s): %s", to.Author, path, words)
		return
	}
	if t.req.AskToReply {
		answer := s.Ask(engine.Question{About: text.Digest(to.ID, words), Question: journal.Question{
			Kind: journal.Reply, Options: []string{engine.Approve, engine.Revise, engine.Reject}, Default: engine.Approve,
			Text: prompts.Render("approve-reply", struct {
				source
				Words string
			}{to, words}),
		}})
		switch answer.Option {
		case engine.Reject:
			return
		case engine.Revise:
			words = answer.Text
		}
	}
	body := prompts.Render("reply-"+text.Language(to.Body, t.req.Language), struct {
		source
		Words, Commit string
	}{to, words, git.Short(t.Release.Pushed)})
	engine.Reach(s, "reply", to.ID, func(ctx context.Context, far *remote.Remote) (struct{}, error) {
		return struct{}{}, far.Reply(ctx, t.Release.Pull.Number, to.Comment, body)
	})
	s.Say(journal.Good, "replied to %s: %s", to.Author, words)
}
