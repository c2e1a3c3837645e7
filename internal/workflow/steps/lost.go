package steps

import (
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
)

// NoteLosses records what its author's last turn wrote in vain. Lost work counts
// against the change for as long as that stays empty, so that an author who gives
// up has not finished. A by-product counts only for this attempt.
func (c *Change) NoteLosses(losses []engine.Loss) {
	c.lost = slices.DeleteFunc(c.lost, func(old engine.Loss) bool {
		return old.Incidental || slices.ContainsFunc(losses, func(loss engine.Loss) bool { return loss.Path == old.Path })
	})
	c.lost = append(c.lost, losses...)
}

// ThrownAway reports whether the change is empty because nothing that its author
// wrote can land. If so, that becomes its evidence.
func (c *Change) ThrownAway(s *engine.Scope) bool {
	if len(c.lost) == 0 || !c.Empty(s) {
		return false
	}
	view := struct {
		Losses         string
		OnlyByProducts bool
	}{
		Losses:         describeLosses(c.lost),
		OnlyByProducts: !slices.ContainsFunc(c.lost, func(loss engine.Loss) bool { return !loss.Incidental }),
	}
	s.Say(journal.Bad, "none of its work can land: %s", view.Losses)
	c.Evidence = append(c.Evidence, Evidence{Gist: requests.Render("thrown-away", view)})
	return true
}

// Empty reports whether the change leaves every file as it was.
func (c *Change) Empty(s *engine.Scope) bool { return len(s.Changed(c.Stack.Base, c.Commit)) == 0 }

// LossEvidence returns what the checks lacked of all that the author wrote, since
// the author saw them pass with it. A by-product counts if a failure names it.
func (c *Change) LossEvidence(s *engine.Scope, report check.Report) []Evidence {
	if len(c.lost) == 0 {
		return nil
	}
	changed := s.Changed(c.Stack.Base, c.Commit)
	lacking := slices.DeleteFunc(slices.Clone(c.lost), func(loss engine.Loss) bool {
		names := func(failure check.Result) bool { return strings.Contains(failure.Excerpt, path.Base(loss.Path)) }
		return slices.Contains(changed, loss.Path) || loss.Incidental && !slices.ContainsFunc(report.Failures(), names)
	})
	if len(lacking) == 0 {
		return nil
	}
	return []Evidence{{Gist: requests.Render("checked-without", describeLosses(lacking))}}
}

func describeLosses(losses []engine.Loss) string {
	var work, byProducts []string
	for _, loss := range losses {
		if loss.Incidental {
			byProducts = append(byProducts, loss.String())
		} else {
			work = append(work, loss.String())
		}
	}
	return text.Line(text.Some(append(work, byProducts...)), 0)
}
