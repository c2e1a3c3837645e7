package team

import (
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/planfile"
)

func TestReidentify(t *testing.T) {
	done := []finished{{ID: "1", Title: "Add a"}, {ID: "2", Title: "Add b"}}
	for plan, want := range map[string]string{
		"1=Add a,2=Add b,3=Add c":  "1,2",
		"1=New,2=Add a,3=add  B":   "2,3",
		"1=Add c,2=Add b":          ",2",
		"1=Add b,3=Add c":          ",1",
		"1=Add b,2=Add b,3=Add a":  "3,2",
		"7=Something,8=Else again": ",",
	} {
		var tasks []planfile.Task
		for step := range strings.SplitSeq(plan, ",") {
			id, title, _ := strings.Cut(step, "=")
			tasks = append(tasks, planfile.Task{ID: id, Title: title})
		}
		if found := reidentify(done, tasks); found[0].ID+","+found[1].ID != want {
			t.Errorf("in %s the finished steps are %v, want %s", plan, found, want)
		}
	}
}
