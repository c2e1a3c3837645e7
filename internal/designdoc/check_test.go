package designdoc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tewake/tewake/internal/demo"
	. "github.com/tewake/tewake/internal/designdoc"
)

// edit replaces Old with New in a document of the clean set. With no Old it
// appends, and with neither it deletes the document.
type edit struct{ File, Old, New string }

const board = "project: {type: webapp, constraints: {approved_tech_stack: {backend: Go 1.26}}, profile: {sla_tier: basic}}\n"

func edited(t testing.TB, edits ...edit) Files {
	t.Helper()
	files := demo.Documents(demo.Mended)
	for _, e := range edits {
		switch {
		case e.Old+e.New == "":
			delete(files, e.File)
		case e.Old == "":
			files[e.File] += e.New
		case !strings.Contains(files[e.File], e.Old):
			t.Fatalf("%s has no %q", e.File, e.Old)
		default:
			files[e.File] = strings.Replace(files[e.File], e.Old, e.New, 1)
		}
	}
	return files
}

// load reads files as they would be read from disk.
func load(t testing.TB, files Files, lineEnd string) *Set {
	t.Helper()
	disk := fstest.MapFS{}
	for name, content := range files {
		disk[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(content, "\n", lineEnd))}
	}
	loaded, err := Load(disk, "docs")
	if err != nil {
		t.Fatal(err)
	}
	set, err := New(loaded, "docs")
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func check(t testing.TB, files Files, lineEnd string) Report {
	t.Helper()
	return load(t, files, lineEnd).Check(func(name string) bool { return name == "../README.md" })
}

func TestEachRuleFindsItsFault(t *testing.T) {
	const security = "03_architecture/security.md"
	for name, c := range map[string]struct {
		edits           []edit
		want            Finding // without its line and its text
		onLineThatHolds string
	}{
		"undefined":                  {[]edit{{APIDesign, "ENT-Booking, ENT-User", "ENT-Order, ENT-User"}}, Finding{P1, UndefinedID, "ENT-Order", ByDatabase, APIDesign, 0, ""}, "ENT-Order"},
		"in Japanese":                {[]edit{{security, "", "\n予約はＦＲ－００９に従う。\n"}}, Finding{P1, UndefinedID, "FR-009", ByRequirements, security, 0, ""}, "予約は"},
		"in a diagram":               {[]edit{{"06_screen_design/screen_transition.md", "SC-002-->SC-001", "SC-002-->SC-009"}}, Finding{P1, UndefinedID, "SC-009", ByInventory, "06_screen_design/screen_transition.md", 0, ""}, "SC-009"},
		"a range's end":              {[]edit{{DataStructure, "〜FR-004", "〜FR-007"}}, Finding{P1, UndefinedID, "FR-007", ByRequirements, DataStructure, 0, ""}, "FR-007"},
		"not at its home":            {[]edit{{security, "", "\n## API-009 Export\n"}}, Finding{P1, UndefinedID, "API-009", ByAPI, security, 0, ""}, "API-009"},
		"in a code block":            {[]edit{{APIDesign, "", "\n```\n## API-009 Export\n```\n"}}, Finding{P1, UndefinedID, "API-009", ByAPI, APIDesign, 0, ""}, "API-009"},
		"a second row":               {[]edit{{Context, "| should |\n", "| should |\n| **FR-002** | Again | x | must |\n"}}, Finding{P1, DuplicateID, "FR-002", ByRequirements, Context, 0, ""}, "Again"},
		"a second heading":           {[]edit{{Decisions, "", "\n### 【ADR-0001】再掲\n"}}, Finding{P1, DuplicateID, "ADR-0001", ByArchSkeleton, Decisions, 0, ""}, "再掲"},
		"a circle":                   {[]edit{{DataStructure, "(integer).\n", "(integer).\n\n- **依存**：ENT-Booking\n"}}, Finding{P1, Circular, "ENT-Booking", ByDatabase, DataStructure, 0, ""}, "### ENT-Booking"},
		"a circle in a list":         {[]edit{{DataStructure, "(integer).\n", "(integer).\n\n> _Dependencies_: ENT-Booking\n"}}, Finding{P1, Circular, "ENT-Booking", ByDatabase, DataStructure, 0, ""}, "### ENT-Booking"},
		"a second row and a heading": {[]edit{{APIDesign, "\n\n## Details", "\n| API-002 | Again | GET / | - | - |\n\n## Details"}}, Finding{P1, DuplicateID, "API-002", ByAPI, APIDesign, 0, ""}, "Again"},
		"another's withdrawal":       {[]edit{{Context, "| should |\n", "| should |\n| FR-005 | Old (withdrawn) | x | - |\n| FR-006 | New | Replaces FR-005 (withdrawn) | must |\n"}}, Finding{P1, Untested, "FR-006", ByTest, Context, 0, ""}, "FR-006"},
		"no test but in front matter": {[]edit{
			{TestPlan, "| TC-004 | FR-004", "| TC-004 | -"}, {TestPlan, "# Test plan", "---\ncovers: FR-004\n---\n# Test plan"},
			{TestPlan, "", "\n# 要件トレーサビリティ\n\n## A\n\n| FR | Test |\n|---|---|\n| FR-004 | - |\n"},
		}, Finding{P1, Untested, "FR-004", ByTest, Context, 0, ""}, "| FR-004"},
		"no file":          {[]edit{{File: security}}, Finding{P1, MissingFile, "", ByArchDetail, security, 0, ""}, ""},
		"no recovery plan": {[]edit{{BlackboardFile, "", strings.Replace(board, "basic", "premium", 1)}}, Finding{P1, MissingFile, "", ByOps, "07_implementation/backup_restore_dr.md", 0, ""}, ""},
		"no detail":        {[]edit{{ScreenList, "", "| SC-900 | Not found | system | - | - |\n"}}, Finding{P1, MissingDetail, "SC-900", ByDesignDetail, ScreenList, 0, ""}, "SC-900"},
		"no test": {[]edit{
			{TestPlan, "| TC-004 | FR-004", "| TC-004 | -"}, {TestPlan, "All run on each push.", "FR-004 is tested.\n\n| Phase | Tests |\n|---|---|\n| 2 | FR-004 |\n\n<!-- | TC-5 | FR-004 | -->"},
			{Traceability, "", "\n| FR | Test |\n|---|---|\n| FR-004 | TC-004 |\n"},
		}, Finding{P1, Untested, "FR-004", ByTest, Context, 0, ""}, "| FR-004"},
		"no design":        {[]edit{{Context, "a probe |\n", "a probe |\n| NFR-SEC-001 | Sessions | 12 hours | a test |\n"}}, Finding{P1, NoDesign, "NFR-SEC-001", ByArchSkeleton, Context, 0, ""}, "NFR-SEC-001"},
		"no threshold":     {[]edit{{Context, "95% within 300 ms at 40 users", "p95 is fast, priority P1, see [FR-001](../03_architecture/adr.md)"}}, Finding{P1, NoThreshold, "NFR-PERF-001", ByRequirements, Context, 0, ""}, "is fast"},
		"no SLO":           {[]edit{{Observability, "99.5% of probes", "Most probes"}}, Finding{P1, NoSLO, "", ByOps, Observability, 0, ""}, "## SLI/SLO"},
		"no rollback":      {[]edit{{Operations, "## Rollback", "## ロールバック\n\n未定\n\n## Other"}}, Finding{P1, NoRollback, "", ByOps, Operations, 0, ""}, "ロールバック"},
		"no exit criteria": {[]edit{{TestStrategy, "100% of the test cases pass, and 0", "1. Few"}}, Finding{P1, NoExitCriteria, "", ByTest, TestStrategy, 0, ""}, "## Exit"},
		"an orphan":        {[]edit{{DataStructure, "## Relations", "### ENT-Tag\n\nA label on an ENT-Room.\n\n## Relations"}}, Finding{P2, OrphanID, "ENT-Tag", ByDatabase, DataStructure, 0, ""}, "ENT-Tag"},
		"a placeholder":    {[]edit{{security, "12 hours", "{{hours}}"}}, Finding{P2, Placeholder, "", ByArchDetail, security, 0, ""}, "{{"},
		"a broken link":    {[]edit{{security, "TLS only", "[TLS](../tls.md#x) only"}}, Finding{P2, BrokenLink, "", ByArchDetail, security, 0, ""}, "tls.md"},
		"vague":            {[]edit{{security, "TLS only", "通信は適切に守る"}}, Finding{P2, Vague, "", ByArchDetail, security, 0, ""}, "適切に"},
		"vague in English": {[]edit{{security, "TLS only", "TLS As Appropriate"}}, Finding{P2, Vague, "", ByArchDetail, security, 0, ""}, "Appropriate"},
		"an unused choice": {[]edit{{BlackboardFile, "", board}, {Architecture, "| Go |", "| Google's |"}}, Finding{P0, StackUnused, "", ByArchSkeleton, Architecture, 0, ""}, ""},
	} {
		files := edited(t, c.edits...)
		if c.onLineThatHolds != "" {
			c.want.Line = 1 + slices.IndexFunc(strings.Split(files[c.want.File], "\n"), func(line string) bool { return strings.Contains(line, c.onLineThatHolds) })
		}
		for _, lineEnd := range []string{"\n", "\r\n"} {
			got := check(t, files, lineEnd).Findings
			if len(got) == 1 {
				c.want.Text = got[0].Text
			}
			if !slices.Equal(got, []Finding{c.want}) {
				t.Errorf("%s: %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestCleanSetsHaveNoFinding(t *testing.T) {
	withoutScreens := []edit{{Architecture, "Handlers call", "Handlers, also for SC-001, call"}, {BlackboardFile, "", strings.Replace(board, "webapp", "api", 1)}}
	for name := range demo.Documents(demo.Mended) {
		if strings.HasPrefix(name, "06_") {
			withoutScreens = append(withoutScreens, edit{File: name})
		}
	}
	rows := "| TC-001 | FR-001 | Book 2 rooms, and open the day | Both show |\n| TC-002 | FR-002 | Send 2 bookings of one slot at once | One gets 201, the other 409 |\n| TC-003 | FR-003 |"
	cases := map[string][]edit{
		"as it is":        nil,
		"with its board":  {{BlackboardFile, "", board}},
		"with no screens": withoutScreens,
		"decorated IDs": {
			{Context, "| FR-001 |", "| **FR-001** |"}, {Context, "| FR-002 |", "| [FR-002](user-stories.md#x) |"}, {Context, "| FR-003 |", "| `FR-003` |"},
			{Context, "| FR-004 |", `| <a id="fr-004"></a>ＦＲ－００４ |`}, {DataStructure, "### ENT-User", "###　3.1　ENT-User（利用者）"}, {Decisions, "### ADR-0001 ", "### ADR-0001："},
		},
		"Japanese headings": {{Observability, "## SLI/SLO", "## サービスレベル目標"}, {Operations, "## Rollback", "## 切り戻し手順"}, {TestStrategy, "## Exit criteria", "## ５．テスト完了条件"}},
		"labels":            {{Operations, "## Rollback", "**Rollback:**"}, {TestStrategy, "## Exit criteria\n\n", "Exit criteria: "}},
		"a tested heading":  {{TestPlan, "| TC-004 | FR-004", "\n### Schedule a meeting (FR-004)\n\n"}},
		"withdrawn":         {{Context, "List my bookings", "List my bookings (withdrawn)"}, {TestPlan, "| FR-004", "| -"}},
		"another table":     {{DataStructure, "", "\n| Entity | Class |\n|---|---|\n| ENT-User | personal |\n"}, {APIDesign, "Takes `date`", "#### API-001 Request\n\nTakes `date`"}},
		"what is no ID":     {{Architecture, "", "\nSC-900〜SC-999, ENT-Xxx, FR-NNN, CLIENT-Side, REST-API-1a, `${{ secrets.X }}`, `{{x}}`, [a](../../README.md), [b](https://example.com/x), [c]（注）\n"}},
		"many rows about one ID": {
			{DataStructure, "", "\n| Entity | Attribute |\n|---|---|\n| ENT-User | id |\n| ENT-User | email |\n"},
			{DataStructure, "## Entities", "| From | To |\n|---|---|\n| ENT-Booking | ENT-User |\n| ENT-Booking | ENT-Room |\n\n## Entities"},
			{"requirements/story_map.md", "", "\n| Story | FR |\n|---|---|\n| US-001 | FR-001 |\n| US-001 | FR-002 |\n"},
		},
		"an ID or a number after an ID": {{DataStructure, "### ENT-Room", "### ENT-Room (FR-001)"}, {Decisions, "ADR-0001 ", "ADR-0001 – 2026 "}, {APIDesign, "Returns 204", "API-003 – 404, API-003/409. Returns 204"}},
		"needed by": {
			{DataStructure, "(integer).\n", "(integer).\n\nDepends on: nothing. Required by: ENT-Booking\n"},
			{DataStructure, "", "\n| ID | 依存先 | 依存元 |\n|---|---|---|\n| ENT-User | - | ENT-Booking |\n"},
			{Decisions, "### ADR-0002", "置換先: ADR-0002\n\n### ADR-0002"}, {Decisions, "", "\n置換: ADR-0001\n"},
		},
		"sections at the top level": {{Operations, "## Rollback", "# Rollback"}},
		"what only looks wrong":     {{Architecture, "", "\nIt was needed: https://example.com/browse/API-1234. FR-100〜FR-199 are for billing.\n"}},
		"commentary":                {{ConsistencyCheck, "", "FR-099 など\n"}, {"notes/guide.md", "", "{{name}}, etc.\n"}},
	}
	for _, written := range []string{"FR-001〜FR-003", "FR-001～003", "**FR-001** ~ **FR-003**", "`FR-001`..`FR-003`", "[FR-001](test_plan.md)–[FR-003](test_plan.md)", "FR-001からFR-003まで", "FR-001、FR-002・FR-003",
		"FR-001 to FR-003", "FR-001…FR-003", "FR-001/002/003", "FR-001, 002〜003", `FR\-001\~FR\-003`} {
		cases[written] = []edit{{TestPlan, rows, "| TC-001 | " + written + " |"}}
	}
	for name, edits := range cases {
		if got := check(t, edited(t, edits...), "\r\n"); len(got.Findings) > 0 || got.Gate != Pass {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestTransitionIsNoRange(t *testing.T) {
	if got := IDs("SC-001からSC-004へ; SC-005 to SC-007; TC-FR-002-1; NFR-001"); fmt.Sprint(got) != "[SC-001 SC-004 SC-005 SC-007 FR-002 NFR-001]" {
		t.Error(got)
	}
}

func TestStoriesAreTheRequirementsWhereThereIsNoFR(t *testing.T) {
	files := Files{UserStories: "## US-001 Book\n\n## US-002 Cancel\n", TestPlan: "### TC-1 US-001\n"}
	untested := slices.DeleteFunc(check(t, files, "\n").Findings, func(f Finding) bool { return f.Rule != Untested && f.Severity != P0 })
	if len(untested) != 1 || untested[0].ID != "US-002" || untested[0].Line != 3 {
		t.Error(untested)
	}
	files[UserStories] = "# Stories\n"
	if got := check(t, files, "\n"); got.Gate != RollbackP0 || got.Findings[0].Rule != NoRequirements {
		t.Error(got)
	}
}

func TestStoryIsAtHomeAndACaseIsNamedByItsHeading(t *testing.T) {
	set := load(t, Files{
		"requirements/story_map.md": "| Story | Release |\n|---|---|\n| US-001 | MVP |\n",
		UserStories:                 "## US-001 Book\n",
		TestPlan:                    "### TC-001\n\n| 項目 | 内容 |\n|---|---|\n| 対象 | US-001 |\n",
	}, "\n")
	if d, tests := set.Lookup("US-001"), set.Matrix()[0].Tests; d.File != UserStories || d.Title != "Book" || !slices.Equal(tests, []string{"TC-001"}) {
		t.Error(d.File, d.Title, tests)
	}
}

// Each of these takes a minute or a gigabyte where the cost grows with the square.
func TestOutsizedDocuments(t *testing.T) {
	var links strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&links, "[a](test_plan.md#%d) ", i)
	}
	for name, content := range map[string]string{
		"a deep list":     strings.Repeat("- ", 200_000) + "x",
		"a wide table":    strings.Repeat("|a", 3000) + "|\n" + strings.Repeat("|-", 3000) + "|\n" + strings.Repeat("|x\n", 3000),
		"a line of links": links.String(),
	} {
		began := time.Now()
		if got := check(t, edited(t, edit{TestPlan, "", "\n" + content}), "\n"); len(got.Findings) > 0 || time.Since(began) > 30*time.Second {
			t.Errorf("%s: %s in %v", name, got.Summary(), time.Since(began))
		}
	}
}

func TestVerdict(t *testing.T) {
	for severities, want := range map[string]Verdict{"": Pass, "P2 P2 P2 P1": Pass, "P1 P1": RollbackP1, "P0": RollbackP0, "P1 P1 P0": RollbackP0} {
		var findings []Finding
		for s := range strings.FieldsSeq(severities) {
			findings = append(findings, Finding{Severity: Severity(s)})
		}
		if got := Judge(findings).Gate; got != want {
			t.Errorf("%s: %s, want %s", severities, got, want)
		}
	}
}

func TestEveryOutlineIsUnfilledAndTheCleanSetIsNot(t *testing.T) {
	for name, content := range demo.Documents(demo.Mended) {
		doc, ok := Lookup(name)
		if !ok {
			continue
		}
		if left := doc.Unfilled(content); len(left) > 0 {
			t.Errorf("%s lacks %v", name, left)
		}
		for _, language := range []string{"en", "ja"} {
			if left := doc.Unfilled(doc.Outline(language) + "\n### More\n\n| A | B |\n|---|---|\n"); len(left) != len(doc.Sections) {
				t.Errorf("the %s outline of %s lacks only %v", language, name, left)
			}
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, content := range demo.Documents(demo.Mended) {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		content = strings.ToValidUTF8(strings.ReplaceAll(content, "\r", ""), "")
		set, err := New(Files{Context: content, DataStructure: content, TestPlan: content, Operations: content, Observability: content}, "docs")
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range set.Check(func(string) bool { return false }).Findings {
			if finding.Line > strings.Count(content, "\n")+1 {
				t.Errorf("%v is past the end", finding)
			}
		}
		for _, d := range set.All() {
			set.Impact(d.ID)
			set.Excerpt([]string{d.ID}, "docs")
		}
		_, _ = New(Files{BlackboardFile: content}, "docs") // it may refuse, and must not panic
	})
}
