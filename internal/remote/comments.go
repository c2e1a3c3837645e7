package remote

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
)

// Talk is what is new on a pull request.
type Talk struct {
	State     forge.PullState `json:"state,omitempty"`
	Conflicts bool            `json:"conflicts,omitempty"`
	// Comments are by people with write access and by the named bots.
	Comments []Heard `json:"comments,omitempty"`
	// Ignored are by anyone else, and have no text.
	Ignored []forge.Comment `json:"ignored,omitempty"`
}

// Heard is a comment, after what those who are heard said earlier in its thread.
type Heard struct {
	forge.Comment
	Earlier []forge.Comment `json:"earlier,omitempty"`
}

// Listen returns what has happened on a pull request, which was last pushed at
// commit. It passes over tewake's own replies, and the comments that were heard
// or ignored before, unless their author has been named as a bot since.
func (r *Remote) Listen(ctx context.Context, number int, commit string, heard, ignored []string) (Talk, error) {
	pull, err := r.Pull(ctx, number)
	talk := Talk{State: pull.State}
	if err != nil || pull.State == forge.Merged {
		return talk, err
	}
	if err := requireOpen(pull); err != nil {
		return talk, err
	}
	if talk.Conflicts, err = r.conflicts(ctx, pull, commit, false); err != nil {
		return talk, err
	}
	comments, err := r.Forge.Comments(ctx, number)
	if err != nil {
		return talk, err
	}
	for i, c := range comments {
		if slices.Contains(heard, c.ID) || slices.Contains(ignored, c.ID) && !r.named(c.Author) || replyTo(c) != "" {
			continue
		}
		if ok, err := r.hears(ctx, c.Author); err != nil {
			return talk, err
		} else if !ok {
			talk.Ignored = append(talk.Ignored, forge.Comment{ID: c.ID, Author: c.Author, URL: c.URL})
			continue
		}
		news := Heard{Comment: r.asShown(c)}
		for _, earlier := range comments[:i] {
			if c.Thread == "" || earlier.Thread != c.Thread && earlier.ID != c.Thread {
				continue
			}
			if ok, err := r.hears(ctx, earlier.Author); err != nil {
				return talk, err
			} else if ok {
				news.Earlier = append(news.Earlier, r.asShown(earlier))
			}
		}
		talk.Comments = append(talk.Comments, news)
	}
	return talk, nil
}

// asShown returns c with no more than its page shows, and with no credential.
func (r *Remote) asShown(c forge.Comment) forge.Comment {
	c.Body = r.Masker.String(text.Shown(c.Body))
	c.Hunk = r.Masker.String(text.WithoutInvisible(c.Hunk))
	return c
}

func (r *Remote) named(login string) bool {
	return slices.ContainsFunc(r.Bots, func(bot string) bool { return strings.EqualFold(bot, login) })
}

type verdict struct {
	canWrite bool
	at       time.Time
}

// hears remembers a verdict for a while only, since a team may outlast someone's access.
func (r *Remote) hears(ctx context.Context, login string) (bool, error) {
	if r.named(login) {
		return true, nil
	}
	if known, ok := r.writers.Load(login); ok && time.Since(known.(verdict).at) < 10*time.Minute {
		return known.(verdict).canWrite, nil
	}
	canWrite, err := r.Forge.CanWrite(ctx, login)
	if problem, ok := errors.AsType[*forge.Error](err); ok && problem.Kind == forge.Refused {
		canWrite, err = false, nil // the forge will not tell, and nobody's comment may stop a run
	}
	if err == nil {
		r.writers.Store(login, verdict{canWrite, time.Now()})
	}
	return canWrite, err
}

// The marker is a reply's last line, so a person who quotes a reply is still heard.
var marker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\n<!-- tewake: reply to ([\w-]+) -->\s*\z`) })

// replyTo returns the ID of the comment that c is tewake's reply to, or "".
func replyTo(c forge.Comment) string {
	if m := marker().FindStringSubmatch(c.Body); m != nil {
		return m[1]
	}
	return ""
}

// Reply answers a comment, unless it has tewake's answer already. That is known
// by its marker and its author, since a stranger could copy the marker.
func (r *Remote) Reply(ctx context.Context, number int, to forge.Comment, body string) error {
	body = toolchain.WithoutSecrets(r.Masker.String(body))
	f, err := r.forge()
	if err != nil {
		return err
	}
	comments, err := f.Comments(ctx, number)
	if err != nil {
		return err
	}
	for _, c := range comments {
		if replyTo(c) != to.ID {
			continue
		}
		if strings.HasPrefix(strings.ReplaceAll(c.Body, "\r\n", "\n"), body) { // whoever's token it was
			return nil
		}
		if ours, err := r.hears(ctx, c.Author); ours || err != nil {
			return err
		}
	}
	return f.Reply(ctx, number, to, fmt.Sprintf("%s\n\n<!-- tewake: reply to %s -->", body, to.ID))
}

// Issue is an issue with the comments of those who are heard.
type Issue = forge.Issue

// Issue reads an issue of the base repository, as its page shows it.
func (r *Remote) Issue(ctx context.Context, number int) (Issue, error) {
	issue, err := r.Forge.Issue(ctx, number)
	issue.Title = text.WithoutInvisible(issue.Title)
	issue.Body = text.Shown(issue.Body)
	all := issue.Comments
	issue.Comments = nil
	for _, c := range all {
		if ok, err := r.hears(ctx, c.Author); err != nil {
			return issue, err
		} else if ok {
			issue.Comments = append(issue.Comments, r.asShown(c))
		}
	}
	return issue, err
}
