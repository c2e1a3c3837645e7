package planfile

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tewake/tewake/internal/glob"
)

func TestTable(t *testing.T) {
	tasks := []Task{
		{ID: "1", Title: "Parse a|b", Files: []string{"parse.go", "cmd/**"}, DoneWhen: "Tests\npass", Done: true},
		{ID: "2", Title: "Print", BlockedBy: []string{"1"}},
	}
	want := "| ID | Task | blockedBy | Files | Done when | Status |\n" +
		"|---|---|---|---|---|---|\n" +
		"| 1 | Parse a\\|b | - | `parse.go`, `cmd/**` | Tests pass | done |\n" +
		"| 2 | Print | 1 | - | - | running |\n"
	if got := Table(tasks, func(id string) string { return map[string]string{"2": "running"}[id] }); got != want {
		t.Errorf("got:\n%s", got)
	}
}

// awkward draws text from what means something in a table.
var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{
		"|", `\`, "`", "``", "*", "**", "_", "-", " ", "\n", ",", "、", "｜", "#", "<br>", "[", "](", "(", ")", "{", "~", ".", "/",
		"1", "2", "１", "a", "T", "と", "none", "なし", "and", "Task", "ID", "Phase", "done", "<!--", "&amp;", "\u3000",
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "")
})

var validTasks = rapid.Custom(func(t *rapid.T) []Task {
	tasks := []Task{task("first")}
	for range 6 {
		next := Task{
			ID: awkward.Draw(t, "id"), Title: awkward.Draw(t, "title"), DoneWhen: awkward.Draw(t, "done when"),
			Description: awkward.Draw(t, "description"), Done: rapid.Bool().Draw(t, "done"),
		}
		for _, earlier := range tasks {
			if rapid.Bool().Draw(t, "blocked") {
				next.BlockedBy = append(next.BlockedBy, earlier.ID)
			}
		}
		for _, file := range rapid.SliceOfN(awkward, 0, 3).Draw(t, "files") {
			if file, err := glob.Clean(file); err == nil && !slices.Contains(next.Files, file) {
				next.Files = append(next.Files, file)
			}
		}
		if Validate(append(tasks, next)) == nil {
			tasks = append(tasks, next)
		}
	}
	return tasks
})

// checkRoundTrip checks that tasks read back from their table.
func checkRoundTrip(t *testing.T, tasks []Task) {
	t.Helper()
	table := Table(tasks, nil)
	for i, got := range mustRead(t, table) {
		want := tasks[i]
		want.Title, want.DoneWhen, want.Description = oneLine(want.Title), oneLine(want.DoneWhen), oneLine(want.Description)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("\n got %#v\nwant %#v\nfrom\n%s", got, want, table)
		}
	}
	if got := len(mustRead(t, table)); got != len(tasks) {
		t.Fatalf("got %d tasks, want %d, from\n%s", got, len(tasks), table)
	}
}

func TestTableReadsBack(t *testing.T) {
	for seed := range 1000 {
		checkRoundTrip(t, validTasks.Example(seed))
	}
}
