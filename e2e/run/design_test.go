//go:build e2e

package run_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tewake/tewake/e2e/model"
	"github.com/tewake/tewake/e2e/rig"
	"github.com/tewake/tewake/internal/demo"
	"github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/journal"
)

var waveOf = map[string]string{
	"arch-skeleton": "A", "database": "A", "design-inventory": "A", "api": "B", "arch-detail": "B", "impl-standards": "C", "impl-test": "C", "impl-ops": "C",
}

// designers is the script of a model that fills each outline with the demo's design,
// under the outline's own headings. No role of a wave goes on before all have begun.
type designers struct {
	t     *testing.T
	mu    sync.Mutex
	begun map[string]bool
}

func (d *designers) together(role string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.begun[role] = true
	for other, wave := range waveOf {
		if wave == waveOf[role] && !d.begun[other] {
			return false
		}
	}
	return true
}

func (d *designers) reply(r *model.Request) model.Reply {
	role, documents := roleOf(r), demo.Documents(demo.Mended)
	for deadline := time.Now().Add(time.Minute); !d.together(role); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Errorf("the %s worked without the rest of its wave", role)
			break
		}
	}
	var replies []model.Reply
	for _, m := range regexp.MustCompile(`(?m)^- docs/(\S+\.md)$`).FindAllStringSubmatch(find(`(?s)Each has its outline already\.(.*?)(?:##|$)`, r.Prompt), -1) {
		doc, _ := designdoc.Lookup(m[1])
		content := documents[doc.Path]
		for _, section := range doc.Sections {
			content = strings.Replace(content, "\n## "+section.En+"\n", "\n## "+section.Ja+"\n", 1)
		}
		if at := len(replies); at < len(r.Results) && !strings.Contains(r.Results[at].Text, "## "+doc.Sections[0].Ja) {
			d.t.Errorf("the outline of %s is not Japanese:\n%s", doc.Path, r.Results[at].Text)
		}
		replies = append(replies, model.Read("docs/"+doc.Path), model.Write("docs/"+doc.Path, content))
	}
	result := json.RawMessage(`{"summary": "書きました。"}`)
	if own, ok := documents["results/"+role]; ok {
		result = json.RawMessage(own)
	}
	return r.Steps(append(replies, model.Submit(result))...)
}

func TestJapaneseBriefToPassedDesign(t *testing.T) {
	script := &designers{t: t, begun: map[string]bool{}}
	p := newProject(t, rig.New(t, "claude", model.Start(t, script.reply)), "-- README.md --\n")

	p.parks(journal.Approval, "design", "社内の会議室を予約するアプリを作りたい")
	p.tewake("answer", "last", "approve")
	p.parks(journal.Stack, "resume", "last")
	if begun := fmt.Sprint(script.begun); begun != "map[requirements:true]" {
		t.Errorf("before both approvals: %s", begun)
	}
	p.tewake("answer", "last", "バックエンド＝Go、データベース＝おまかせ")
	if s := p.tewake("resume", "last"); s.State != journal.Done || s.Usage.Turns != 14 {
		t.Errorf("%s after %d turns", s.State, s.Usage.Turns)
	}
	if files := p.sh("find docs -type f | wc -l"); files != "31" {
		t.Errorf("%s files, want 31", files)
	}
	if review := p.sh("cat docs/08_review/consistency_check.md"); !strings.Contains(review, "## 判定\n\nPASS (P0: 0, P1: 0, P2: 0)") {
		t.Error(review)
	}
	p.exits(0, "check-docs")
}
