package forgetest

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tewake/tewake/internal/forge"
)

// issue is an issue or a pull request, which share their numbers.
type issue struct {
	id          int64
	number      int
	title, body string
	state       forge.PullState
	created     time.Time
	comments    []comment

	// Of a pull request:
	from               *repository
	branch, base, head string
	draft              bool
}

// AddIssue adds an issue and returns its number. AddComment takes that too.
func (g *GitHub) AddIssue(title, body string) (number int) {
	g.locked(func() { number = g.add(&issue{title: title, body: body}).number })
	return number
}

func (g *GitHub) add(i *issue) *issue {
	g.issues = append(g.issues, i)
	i.id, i.number, i.state, i.created = g.nextID(), len(g.issues), forge.Open, g.tick()
	return i
}

// with calls f on an issue or a pull request, under the lock.
func (g *GitHub) with(number int, f func(*issue)) {
	g.locked(func() {
		if number < 1 || number > len(g.issues) {
			panic(fmt.Sprintf("forgetest: the fake has no #%d", number))
		}
		f(g.issues[number-1])
	})
}

// issueHandler is called under the lock.
type issueHandler func(http.ResponseWriter, *http.Request, *issue)

func (g *GitHub) onIssue(handle issueHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g.locked(func() {
			if number := pathID(r, "number"); number < 1 || number > int64(len(g.issues)) {
				notFound(w)
			} else {
				handle(w, r, g.issues[number-1])
			}
		})
	}
}

func (g *GitHub) getIssue(w http.ResponseWriter, r *http.Request, i *issue) {
	o := g.issueJSON(i, "issue", "comments events labels repository")
	o["comments"] = len(i.comments)
	sendRead(w, r, o)
}

// issueJSON returns what issues and pull requests have in common.
func (g *GitHub) issueJSON(i *issue, kind, links string) object {
	o := g.entity(kind, i.id, links)
	o["number"], o["html_url"], o["user"] = i.number, g.page(i), g.userJSON(Me)
	o["title"], o["body"], o["state"], o["locked"], o["labels"] = i.title, nil, "open", false, []object{}
	fill(o, i.created, "created_at updated_at")
	fill(o, nil, "assignee milestone closed_at")
	if i.body != "" {
		o["body"] = i.body
	}
	if i.state != forge.Open {
		o["state"], o["closed_at"] = "closed", i.created
	}
	return o
}

// page returns the web address of i.
func (g *GitHub) page(i *issue) string {
	kind := "issues"
	if i.from != nil {
		kind = "pull"
	}
	return fmt.Sprintf("%s/%s/%s/%s/%d", g.URL, Owner, Name, kind, i.number)
}
