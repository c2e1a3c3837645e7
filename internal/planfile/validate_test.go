package planfile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func task(id string, blockers ...string) Task { return Task{ID: id, Title: "t", BlockedBy: blockers} }

func TestValidate(t *testing.T) {
	for want, tasks := range map[string][]Task{
		"no tasks":                nil,
		"has no ID":               {task(" ")},
		"limit of 64 bytes":       {task(strings.Repeat("あ", 22))},
		"control character":       {task("a\x1b")},
		"no title":                {{ID: "1", Title: " \x01"}},
		`duplicate task ID "1"`:   {task("1"), task("1")},
		"differ only in case":     {task("a"), task("A")},
		`unknown blocker "9"`:     {task("1", "9")},
		"blocked by itself":       {task("1", "1")},
		"cycle: 2 -> 3 -> 4 -> 2": {task("0"), task("1", "2"), task("2", "0", "3"), task("3", "4"), task("4", "2")},
		"outside the project":     {{ID: "1", Title: "t", Files: []string{"a/../../b"}}},
		"is absolute":             {{ID: "1", Title: "t", Files: []string{"/etc/hosts"}}},
		"limit of 2000 tasks":     make([]Task, MaxTasks+1),
	} {
		t.Run(want, func(t *testing.T) { wantFault(t, Validate(tasks), want) })
	}
	if err := Validate([]Task{task("4", "2", "3"), task("2", "1"), task("3", "1"), task("1")}); err != nil {
		t.Errorf("a diamond is refused: %v", err)
	}
}

func TestWaves(t *testing.T) {
	landed := task("landed", "b")
	landed.Done = true
	var got [][]string
	for _, wave := range Waves([]Task{task("c", "a", "b"), task("a"), task("b", "a"), landed, task("d", "landed"), task("e", "a")}) {
		var ids []string
		for _, t := range wave {
			ids = append(ids, t.ID)
		}
		got = append(got, ids)
	}
	if want := "[[a d] [b e] [c]]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestTaskJSONHasNoNull(t *testing.T) {
	got, err := json.Marshal(task("1"))
	if want := `{"id":"1","title":"t","files":[],"blocked_by":[],"done":false}`; string(got) != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
