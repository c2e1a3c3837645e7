package web

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/tewake/tewake/internal/status"
	"github.com/tewake/tewake/internal/text"
)

// place is what a page shows. Its zero value is the list of runs.
type place struct {
	Run  int
	View string // a tab; empty means the first
	File string // of the Design and Files tabs
	Page int    // of a long list, from 0

	// What the side panel shows: a task, or a step. Two steps may have one key.
	Task, Step string
	Began      int
}

func placeOf(q url.Values) place {
	number := func(name string) int {
		n, _ := strconv.Atoi(q.Get(name)) // anything else is the default
		return max(n, 0)
	}
	return place{Run: number("run"), View: q.Get("view"), File: q.Get("file"), Page: number("page"), Task: q.Get("task"), Step: q.Get("step"), Began: number("began")}
}

// link returns the relative address of a place.
func (at place) link(token string) string {
	link := "?token=" + token
	add := func(name, value, none string) {
		if value != none {
			link += "&" + name + "=" + url.QueryEscape(value)
		}
	}
	add("run", strconv.Itoa(at.Run), "0")
	add("view", at.View, "")
	add("file", at.File, "")
	add("page", strconv.Itoa(at.Page), "0")
	add("task", at.Task, "")
	add("step", at.Step, "")
	add("began", strconv.Itoa(at.Began), "0")
	return link
}

// anchor returns an element's ID that holds nothing of what it is made from.
func anchor(kind string, parts ...string) string { return kind + "-" + text.Digest(parts...) }

func stepAnchor(s status.Step) string {
	return anchor("step", s.Key, strconv.FormatInt(s.Started.UnixMilli(), 10))
}

// The links of a page. A report has all on one page, so there they lead to anchors.

func (p *page) link(to place, inReport string) string {
	if p.Static {
		return "#" + inReport
	}
	return to.link(p.token)
}

// behindPanel is the place without its side panel.
func (p *page) behindPanel() place {
	return place{Run: p.At.Run, View: p.At.View, File: p.At.File, Page: p.At.Page}
}

func (p *page) HomeLink() string          { return p.link(place{}, "top") }
func (p *page) RunLink(number int) string { return p.link(place{Run: number}, "top") }
func (p *page) CloseLink() string         { return p.link(p.behindPanel(), "top") }
func (p *page) TabLink(view string) string {
	return p.link(place{Run: p.At.Run, View: view}, view)
}

func (p *page) FileLink(view, name string) string {
	return p.link(place{Run: p.At.Run, View: view, File: name}, anchor("file", name))
}

func (p *page) TaskLink(id string) string {
	to := p.behindPanel()
	to.Task = id
	return p.link(to, anchor("task", id))
}

func (p *page) StepLink(s status.Step) string {
	to := p.behindPanel()
	to.Step, to.Began = s.Key, int(s.Started.UnixMilli())
	return p.link(to, stepAnchor(s))
}

// lineLink leads to a line of a design document, or to its top for zero.
func (p *page) lineLink(name string, line int) string {
	link, target := p.FileLink("design", name), "#"+cmp.Or(lineAnchor(name, line), anchor("file", name))
	if p.Static {
		return target
	}
	return link + target
}

func lineAnchor(name string, line int) string {
	if line <= 0 {
		return ""
	}
	return anchor("line", name, strconv.Itoa(line))
}
