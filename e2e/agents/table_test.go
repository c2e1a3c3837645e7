//go:build e2e

package agents_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tewake/tewake/e2e/rig"
)

var update = flag.Bool("update", false, "write the cells of the scenarios that ran to docs/agents.md")

const (
	tableFile  = "../../docs/agents.md"
	tableStart = "<!-- Written by e2e/agents, with -update. -->\n"
	tableEnd   = "<!-- End of what e2e/agents writes. -->\n"
	unproved   = "?"
)

// cell is a place in the table.
type cell struct{ agent, claim string }

// results collects how the scenarios that ran have ended.
type results struct {
	mu     sync.Mutex
	passed map[cell]bool
}

func (r *results) note(c cell, passed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.passed == nil {
		r.passed = map[cell]bool{}
	}
	r.passed[c] = passed
}

// TestTable starts no agent: TestConformance fails where a claim does not hold.
func TestTable(t *testing.T) {
	for _, name := range rig.Agents {
		for lacked := range rig.Lookup(name).Lacks {
			if !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.name == lacked }) {
				t.Errorf("%s lacks %q, which is no scenario", name, lacked)
			}
		}
	}
	if *update {
		writeTable(t, nil)
		return
	}
	_, table, _ := readTable(t)
	if want := renderTable(func(cell, string) bool { return true }); table != want {
		t.Errorf("docs/agents.md is stale: run scripts/e2e -all ./e2e/agents -run TestConformance/AGENT -update. It should say:\n%s", want)
	}
}

// writeTable makes a claim if its scenario has just passed, or did not run and
// was claimed before.
func writeTable(t *testing.T, passed map[cell]bool) {
	before, table, after := readTable(t)
	old := parseTable(table)
	table = renderTable(func(c cell, text string) bool {
		if ok, ran := passed[c]; ran {
			return ok
		}
		return slices.Contains(old[c], text)
	})
	if err := os.WriteFile(tableFile, []byte(before+tableStart+table+tableEnd+after), 0o644); err != nil {
		t.Error(err)
	}
}

func readTable(t *testing.T) (before, table, after string) {
	data, err := os.ReadFile(tableFile)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(data), tableStart)
	table, after, found := strings.Cut(rest, tableEnd)
	if !found {
		t.Fatalf("%s lacks the comments that enclose the table", tableFile)
	}
	return before, table, after
}

// parseTable reads any number of tables, so that both sides of a merge conflict count.
func parseTable(table string) map[cell][]string {
	cells := map[cell][]string{}
	var agents []string
	for line := range strings.Lines(table) {
		row, ok := strings.CutPrefix(strings.TrimSuffix(line, " |\n"), "| ")
		if !ok {
			continue
		}
		texts := strings.Split(row, " | ")
		if texts[0] == "" {
			agents = texts[1:]
			continue
		}
		for i, text := range texts[1:min(len(texts), len(agents)+1)] {
			c := cell{strings.Trim(agents[i], "`"), texts[0]}
			cells[c] = append(cells[c], text)
		}
	}
	return cells
}

// renderTable asks proved about each text that would be a claim.
func renderTable(proved func(c cell, text string) bool) string {
	var table, reasons strings.Builder
	fmt.Fprintf(&table, "\n|  | `%s` |\n|---|%s\n", strings.Join(rig.Agents, "` | `"), strings.Repeat("---|", len(rig.Agents)))
	for _, s := range scenarios {
		row := []string{s.claim}
		for _, name := range rig.Agents {
			agent, text := rig.Lookup(name), "yes"
			if s.name == "Version" {
				text = agent.Adapter.Info().Tested
			}
			if reason, lacks := agent.Lacks[s.name]; lacks {
				text = "no"
				fmt.Fprintf(&reasons, "| `%s`: %s | %s |\n", name, s.claim, strings.ReplaceAll(reason, "|", `\|`))
			} else if !proved(cell{name, s.claim}, text) {
				text = unproved
			}
			row = append(row, text)
		}
		fmt.Fprintf(&table, "| %s |\n", strings.Join(row, " | "))
	}
	if reasons.Len() > 0 {
		table.WriteString("\n| Where it says no | Why |\n|---|---|\n" + reasons.String())
	}
	return table.String() + "\n"
}
