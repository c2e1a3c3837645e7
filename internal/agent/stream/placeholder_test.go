package stream

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tewake/tewake/internal/agent"
	"github.com/tewake/tewake/internal/sandbox"
)

func TestPlaceholdersStayUntilTheLastTurnEnds(t *testing.T) {
	dir := t.TempDir()
	policy := sandbox.Policy{
		Mechanism: sandbox.Mechanism{Kind: sandbox.Namespaces},
		Write:     []string{dir}, Read: agent.In(dir, "settings.json", "hooks", "NOTES.md", "own.md"),
	}
	writeFile := func(name string) {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	writeFile("own.md")

	first, second := holdPlaces(policy), holdPlaces(policy)
	first()
	if there := agent.Existing(policy.Read...); len(there) != len(policy.Read) {
		t.Errorf("while a turn runs, there are only %q", there)
	}
	writeFile("NOTES.md") // as the user might meanwhile
	second()

	left := agent.Existing(policy.Read...)
	if len(left) != 2 || filepath.Base(left[0]) != "NOTES.md" || filepath.Base(left[1]) != "own.md" {
		t.Errorf("after the turns, there are %q", left)
	}
}
