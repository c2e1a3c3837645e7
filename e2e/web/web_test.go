//go:build e2e

package web_test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestApprovesAPlanAndSeesTheRunFinish(t *testing.T) {
	p, b := newProject(t), newBrowser(t)
	url, stop := p.ui()
	b.do(chromedp.Navigate(url))
	b.sees("main", "No runs yet")
	eval[bool](b, "window.neverReloaded = true")

	p.exits(3, "plan", "Greet people by name", "--full", "--then", "run")
	t.Cleanup(func() { _ = p.command("cancel", "1").Run() }) // the view starts a process that would outlast a failed test
	b.sees("#runs h2", "Waiting for you")
	b.click("#run-1")
	b.click(".question .aside")
	b.sees(".objection", "既存のヘルパーを使います。")
	b.sees("#plan .prose", "名前で挨拶する")
	b.inert(".objection")

	// A refusal is shown at the form. The approval resumes the parked run.
	b.click(".question button:nth-child(2)")
	b.sees(".question output", "revise needs a comment")
	b.click(".question button.first")
	b.sees("#state", "running")
	b.press("1")
	b.inert("#now .doing")

	// What is half typed outlasts a change, and so does the focus.
	b.press("a")
	eval[chromedp.Void](b, "document.activeElement.select()") // unlike a real key, this one is typed although the page took it
	b.press("half a thou")
	p.release("1")
	b.sees(`.card[data-state="done"]`, "名前で挨拶する")
	b.sees("#now .doing", "writing 2.txt")
	b.press("ght" + kb.Escape)
	if typed := eval[string](b, `document.querySelector("#feedback textarea").value`); typed != "half a thought" {
		t.Errorf("the feedback is %q", typed)
	}

	b.click("#now a")
	b.inert(".panel .log")
	p.release("2")
	b.sees("#state", "done")
	b.inert(".panel .prose")
	b.inert(".panel .patch")
	b.press(kb.Escape)
	b.await(`!document.querySelector(".panel")`)
	for _, tab := range [][2]string{{"2", "#timeline"}, {"3", "#steps"}, {"4", "#findings"}, {"5", "#plan"}, {"6", "#changes"}} {
		b.press(tab[0])
		b.inert(tab[1])
	}
	b.press("3")
	b.sees("#steps", "approve (web)")
	b.press("j" + kb.Enter)
	b.sees(".panel", "Scripted.")
	b.press(kb.Escape)
	b.await(`document.activeElement.matches(".step")`)

	background := "getComputedStyle(document.body).backgroundColor"
	before := eval[string](b, background)
	if b.press("t"); eval[string](b, background) == before {
		t.Errorf("the other theme is %s too", before)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	for i, view := range []string{"tasks", "timeline", "steps", "findings", "plan", "changes", "files"} {
		b.press(strconv.Itoa(i + 1))
		b.sees("section#"+view, "")
		if over := eval[int](b, "document.documentElement.scrollWidth - innerWidth"); over > 0 {
			t.Errorf("the %s are %d pixels too wide for a phone", view, over)
		}
	}
	if !eval[bool](b, "window.neverReloaded === true") {
		t.Error("the page was loaded again")
	}
	stop()
	b.await(`!document.querySelector("#lost").hidden`)

	var report struct{ Path string }
	if err := json.Unmarshal(p.exits(0, "report", "1", "--json"), &report); err != nil || !strings.Contains(report.Path, "/.orchestrator/0001-") {
		t.Fatalf("the report is at %q: %v", report.Path, err)
	}
	b.do(chromedp.Navigate("file://" + report.Path))
	for _, part := range []string{"#steps", "#findings", "#plan", "#changes"} {
		b.inert(part)
	}
	if astray := eval[string](b, `[...document.querySelectorAll("a")].map(a => a.getAttribute("href")).filter(to => !document.getElementById(to.slice(1))).join()`); astray != "" {
		t.Errorf("these links of the report lead nowhere: %s", astray)
	}
}

func TestResumesAnInterruptedRun(t *testing.T) {
	p, b := newProject(t), newBrowser(t)
	url, _ := p.ui()
	run := p.command("run", "--quick", "Greet")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.command("cancel", "1").Run() }) // its processes would outlast a failed test
	b.do(chromedp.Navigate(url))
	b.click("#run-1")
	b.sees("#now .doing", "writing 1.txt")
	b.await(`!document.querySelector("[data-post=resume]")`)

	_ = run.Process.Signal(os.Interrupt) // the page tells
	b.sees("#state", "interrupted")
	_ = run.Wait()
	p.release("1")
	b.click("[data-post=resume] button")
	b.sees("#state", "done")
}

func TestFollowsAnIDToItsDefinition(t *testing.T) {
	p, b := newProject(t), newBrowser(t)
	_, dir, _ := strings.Cut(string(p.exits(0, "demo", "design")), "\n  cd ")
	p.dir = strings.TrimSpace(dir)
	url, _ := p.ui()
	b.do(chromedp.Navigate(url + "&run=1&view=design"))
	b.sees("#sheets h2", "PASS")
	b.click(`#matrix a[href*="api_design"]`)
	b.sees(":has(> :target)", "API-001")
	b.click(`#sheets a[href*="context_unified"]`)
	b.sees(":has(> :target)", "FR-00")
	eval[chromedp.Void](b, "history.go(-2)")
	b.sees("#matrix", "FR-001")
}
