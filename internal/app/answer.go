package app

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/status"
)

// Reply is what the user says to a question.
type Reply struct {
	// Option is set if they chose one in a form, and Words is then their comment.
	// Otherwise Words may begin with an option.
	Option, Words string
}

// Answer records the user's reply to an open question, and returns the run's
// status. questionID may be empty where only one is open.
func (a *App) Answer(ref, questionID string, reply Reply, channel journal.Channel) (status.Run, error) {
	if err := outsideTurn("an answer"); err != nil {
		return status.Run{}, err
	}
	r, err := a.find(ref)
	if err != nil {
		return status.Run{}, err
	}
	q, err := openQuestion(r, questionID)
	if err != nil {
		return status.Run{}, err
	}
	if err := a.post(r, q, reply, channel); errors.Is(err, journal.ErrAnswered) {
		return status.Run{}, fault.New("%s has just been answered", q.ID()).Remedy("See `tewake logs %d`.", r.Number)
	} else if err != nil {
		return status.Run{}, err
	}
	return status.Of(r)
}

// outsideTurn keeps an agent from giving the user's consent with a command.
func outsideTurn(what string) error {
	if os.Getenv(proc.MarkVar) == "" {
		return nil
	}
	return fault.New("%s is refused inside a turn", what).Remedy("Only a person can consent; an agent puts what it needs in its result's `questions`.")
}

func openQuestion(r *journal.Run, id string) (journal.Question, error) {
	open, err := r.OpenQuestions()
	if err != nil {
		return journal.Question{}, err
	}
	if len(open) == 0 || r.Cancelled {
		return journal.Question{}, fault.New("%s has no open question", r.ID).Remedy("See where it stands with `tewake status %d`.", r.Number)
	}
	var ids []string
	for _, q := range open {
		if strings.EqualFold(id, q.ID()) || "q"+id == q.ID() || id == "" && len(open) == 1 {
			return q, nil
		}
		ids = append(ids, q.ID())
	}
	problem := fault.New("%s has %d open questions", r.ID, len(open))
	if id != "" {
		problem = fault.New("%s has no open question %q", r.ID, id)
	}
	return journal.Question{}, problem.Remedy("Give --question with one of %s; `tewake status %d` shows them.", strings.Join(ids, ", "), r.Number)
}

func (a *App) post(r *journal.Run, q journal.Question, reply Reply, channel journal.Channel) error {
	masker, err := a.maskerOf(r)
	if err != nil {
		return err
	}
	option, comment, err := Reply{reply.Option, masker.String(reply.Words)}.to(q)
	if err == nil && option == engine.Retry && q.Kind.Fails() && q.Task != "" {
		err = a.beforeRetry(r, q.Task)
	}
	if err != nil {
		return err
	}
	return r.Post(journal.Message{Kind: journal.Answer, Question: q.Number, Option: option, Text: comment, Channel: channel})
}

// to returns what r says to q.
func (r Reply) to(q journal.Question) (option, comment string, err error) {
	if r.Option == "" {
		return parseReply(q, r.Words)
	}
	if !slices.Contains(q.Options, r.Option) {
		return "", "", fault.New("%q is no option of %s", r.Option, q.ID()).Remedy("Choose one of %s.", strings.Join(q.Options, ", "))
	}
	comment = strings.TrimSpace(r.Words)
	return r.Option, comment, checkComment(q, r.Option, comment)
}

func checkComment(q journal.Question, option, comment string) (err error) {
	if option == engine.Revise && (q.Kind == journal.Approval || q.Kind == journal.Reply) && comment == "" {
		return fault.New("revise needs a comment").Remedy("Say what should change, as in `revise use the existing cache`.")
	}
	if option == engine.Approve && q.Kind == journal.Stack {
		_, err = designdoc.Stack{}.With(comment)
	}
	return err
}

// parseReply splits a reply into the option that it begins with and a comment.
func parseReply(q journal.Question, reply string) (option, comment string, err error) {
	if reply = strings.TrimSpace(reply); q.Kind == journal.Stack {
		if _, err := (designdoc.Stack{}).With(reply); reply != "" && (err == nil || strings.Contains(reply, "=")) && !strings.HasPrefix(strings.ToLower(reply), engine.Approve) {
			reply = engine.Approve + " " + reply
		}
	}
	longestFirst := slices.SortedStableFunc(slices.Values(q.Options), func(a, b string) int { return len(b) - len(a) })
	if q.Kind == journal.NoChecks {
		// What follows a command belongs to it, and is no comment.
		longestFirst = slices.DeleteFunc(longestFirst, func(o string) bool {
			return o != engine.KeepCommand && o != engine.NoCommand && o != engine.Abort
		})
	}
	for _, o := range longestFirst {
		if o == "" || len(reply) < len(o) || !strings.EqualFold(reply[:len(o)], o) {
			continue
		}
		rest := reply[len(o):]
		if next, _ := utf8.DecodeRuneInString(rest); rest != "" && !separates(next) {
			continue
		}
		comment = strings.TrimLeftFunc(rest, separates)
		return o, comment, checkComment(q, o, comment)
	}
	switch {
	case reply == "":
		return "", "", fault.New("the answer is empty").Remedy("Give an option, or the answer in your own words.")
	case q.Kind.TakesFreeWords():
		return "", reply, nil
	}
	return "", "", fault.New("%q does not begin with an option of %s", reply, q.ID()).
		Remedy("Begin with one of %s; the words after it are your comment.", strings.Join(q.Options, ", "))
}

func separates(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,：、", r) }

// prompt asks at the terminal until it has a reply that fits.
func (a *App) prompt(ctx context.Context, r *journal.Run, q journal.Question) (answered bool) {
	var complaint error
	for {
		reply, ok := a.Prompt(ctx, status.QuestionOf(q), complaint)
		if !ok {
			return false
		}
		if complaint = a.post(r, q, Reply{Words: reply}, journal.ByTerminal); complaint == nil || errors.Is(complaint, journal.ErrAnswered) {
			return true
		}
	}
}
