package web

import (
	"slices"

	"github.com/tewake/tewake/internal/status"
)

// perPage bounds a list in the live view. A report has all of it.
const perPage = 150

// pager leads to the rest of a list. Its zero value is for a list that fits.
type pager struct {
	First, Last, Of int
	Previous, Next  string
}

func paged[T any](p *page, all []T) ([]T, pager) {
	if p.Static || len(all) <= perPage {
		return all, pager{}
	}
	n := min(p.At.Page, (len(all)-1)/perPage)
	turn := func(to int) string {
		at := p.behindPanel()
		at.Page = to
		return at.link(p.token)
	}
	pg := pager{First: n*perPage + 1, Last: min(len(all), (n+1)*perPage), Of: len(all)}
	if n > 0 {
		pg.Previous = turn(n - 1)
	}
	if pg.Last < pg.Of {
		pg.Next = turn(n + 1)
	}
	return all[pg.First-1 : pg.Last], pg
}

// row is a step in a list.
type row struct {
	status.Review
	Link, TaskLink string
	Span           span
}

func (p *page) Row(s status.Step) row {
	r := row{Review: status.Review{Step: s, Latest: true}, Link: p.StepLink(s), Span: p.Between(s.Started, s.Finished)}
	if s.Task != "" {
		r.TaskLink = p.TaskLink(s.Task)
	}
	return r
}

type stepGroup struct {
	Task, Title string
	Rows        []row
}

type stepList struct {
	Groups []stepGroup
	Pager  pager
}

// StepList returns the steps by task, in the order in which work on those began.
// Steps outside the tasks keep their place in time.
func (p *page) StepList() (list stepList) {
	var groups [][]status.Step
	groupOf := map[string]int{}
	for _, s := range p.Steps {
		i, known := groupOf[s.Task]
		if !known || s.Task == "" && i != len(groups)-1 {
			i, groupOf[s.Task], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], s)
	}
	steps, pg := paged(p, slices.Concat(groups...))
	list.Pager = pg
	titles := p.titles()
	for i, s := range steps {
		if i == 0 || s.Task != steps[i-1].Task {
			list.Groups = append(list.Groups, stepGroup{Task: s.Task, Title: titles[s.Task]})
		}
		group := &list.Groups[len(list.Groups)-1]
		group.Rows = append(group.Rows, p.Row(s))
	}
	return list
}

type reviewList struct {
	Rows  []row
	Pager pager
}

// Findings returns the reviews that found something: first those that stand.
func (p *page) Findings() reviewList {
	var standing, earlier []status.Review
	for _, r := range p.Reviews() {
		if len(r.Findings) > 0 && r.Latest {
			standing = append(standing, r)
		} else if len(r.Findings) > 0 {
			earlier = append(earlier, r)
		}
	}
	reviews, pg := paged(p, append(standing, earlier...))
	return reviewList{p.reviewRows(reviews), pg}
}

func (p *page) reviewRows(reviews []status.Review) []row {
	rows := make([]row, len(reviews))
	for i, r := range reviews {
		rows[i] = p.Row(r.Step)
		rows[i].Review = r
	}
	return rows
}
