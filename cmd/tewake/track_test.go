package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/scenario"
)

// track is the project of testdata/speed.txtar, with a tewake as it is released.
type track struct {
	*scenario.Project
	binary string
}

type timedTask struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Files     []string `json:"files"`
	BlockedBy []string `json:"blocked_by,omitempty"`
	takes     time.Duration
}

func independent(n int, takes time.Duration) (tasks []timedTask) {
	for i := range n {
		id := strconv.Itoa(i + 1)
		tasks = append(tasks, timedTask{ID: id, Title: "Task " + id, Files: []string{id + ".txt"}, takes: takes})
	}
	return tasks
}

// plan gives the tasks to the scripted planner, and to make.
func (t track) plan(tasks []timedTask) {
	makefile := ""
	for _, task := range tasks {
		work := ":"
		if task.takes > 0 {
			work = fmt.Sprint("sleep ", task.takes.Seconds())
		}
		t.write("tasks/"+task.ID, work)
		makefile += fmt.Sprintf("all: %s\n%[1]s: %s\n\t@%s\n", task.ID, strings.Join(task.BlockedBy, " "), work)
	}
	list, err := json.Marshal(tasks)
	t.Check(err)
	t.write("tasks.json", fmt.Sprintf(`{"result": {"summary": "scripted", "tasks": %s}}`, list))
	t.write("Makefile", makefile)
}

func (t track) write(name, content string) {
	path := filepath.Join(t.Work, name)
	t.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	t.Check(os.WriteFile(path, []byte(content+"\n"), 0o666))
}

func (t track) touched(name string) time.Time {
	info, err := os.Stat(filepath.Join(t.Work, name))
	t.Check(err)
	return info.ModTime()
}

func (t track) tewake(args ...string) *exec.Cmd {
	cmd := t.Command("tewake", args...)
	cmd.Path = t.binary
	return cmd
}

// build takes a request to landed tasks, with all roles on.
func (t track) build(jobs int) time.Duration {
	return timed(t.T, t.tewake("run", "Build", "--jobs", strconv.Itoa(jobs)))
}

// make does only the tasks' sleeping.
func (t track) make() time.Duration { return timed(t.T, exec.Command("make", "-j8", "-C", t.Work)) }

func (t track) journal(use func(*journal.Journal)) {
	j, err := journal.Open(filepath.Join(t.Work, "repo", ".git"))
	t.Check(err)
	use(j)
	t.Check(j.Close())
}

func median(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[len(all)/2] }
func ratio(a, b time.Duration) float64         { return a.Seconds() / b.Seconds() }
func milliseconds(d time.Duration) float64     { return d.Seconds() * 1000 }
