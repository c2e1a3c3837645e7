package plan

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/engine"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/workflow/steps"
)

// isSmall reports whether the change needs no team: the request names one
// existing file, which code checks, and the sizer attests that one to three
// lines change and nothing else is affected.
func (t *team) isSmall() bool {
	named := namedFiles(t.request, t.project.paths)
	if len(named) != 1 {
		return false
	}
	var review steps.Review
	judge := steps.Appoint(t.writer.desk, sizer)
	t.together("size", []*member{t.writer}, func(s *engine.Scope, _ *member) {
		review = judge.Review(s, engine.Input[role.Judgement]{
			Prompt: prompts.Render("size", struct{ Request, File string }{t.request, named[0]}), Commit: s.Base(),
		})
	})
	small := review.Verdict == role.Approve && !review.HoldsBack()
	if small {
		t.s.Say(journal.Info, "a small change to %s: the plan-writer works alone (--full calls the team)", named[0])
	}
	return small
}

// pathLike matches ASCII only, since Japanese puts no space after a file's name.
var pathLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w./@+\[\]-]+`) })

// namedFiles returns the paths that request names, whole or by their tail.
func namedFiles(request string, paths []string) (named []string) {
	words := map[string]bool{}
	for _, word := range pathLike().FindAllString(request, -1) {
		words[strings.TrimPrefix(strings.TrimRight(word, "."), "./")] = true
	}
	for _, path := range paths {
		// A tail with no dot, such as "test", is more likely a word.
		for tail, more := path, true; more; _, tail, more = strings.Cut(tail, "/") {
			if words[tail] && (tail == path || strings.Contains(tail, ".")) {
				named = append(named, path)
			}
		}
		if pathLike().FindString(path) != path && strings.Contains(request, path) {
			named = append(named, path)
		}
	}
	return text.Union(named)
}
