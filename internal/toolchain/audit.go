package toolchain

import (
	"fmt"
	"io"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

// Concern is a change that could make the checks pass without the code being
// right. It may be sound; a reviewer decides.
type Concern struct {
	Path string `json:"path"`
	Text string `json:"text"` // such as "removes tests: TestParse"
}

// Audit reads a diff in git's format, with the prefixes a/ and b/, and returns
// its concerns in the order of its files: deleted test files, tests that were
// removed rather than moved or renamed, tests that were switched off, and edits
// to what suite runs. The diff needs git's usual lines of context.
func Audit(patch io.Reader, suite check.Suite) ([]Concern, error) {
	commands := readCommands(suite)
	var files []*fileAudit
	err := readDiff(patch, eachLine, func(h fileHeader) lineFunc {
		f := &fileAudit{fileHeader: h, tests: newTestChanges(h), settings: newSettingChanges(h.path, commands)}
		files = append(files, f)
		return func(kind byte, content string) {
			f.tests.see(kind, content)
			f.settings.see(kind, content)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("read the diff: %w", err)
	}
	var tests []*testChanges
	for _, f := range files {
		tests = append(tests, f.tests)
	}
	forgiveMoves(tests)

	var concerns []Concern
	for _, f := range files {
		for _, finding := range f.findings(commands) {
			concerns = append(concerns, Concern{f.path, finding})
		}
	}
	return concerns, nil
}

// A fileAudit gathers what a diff does to one file.
type fileAudit struct {
	fileHeader
	tests    *testChanges
	settings *settingChanges
}

func (f *fileAudit) findings(commands commands) []string {
	var found []string
	lost := f.tests.lost()
	switch wasTest := IsTestFile(f.oldPath); {
	case wasTest && f.deleted:
		if allMoved := len(f.tests.before.cases) > 0 && len(lost) == 0; !allMoved {
			found = append(found, "deletes a test file")
		}
	case wasTest && !IsTestFile(f.path):
		found = append(found, fmt.Sprintf("renames the test file %s to a name that test runners pass over", text.Line(f.oldPath, 0)))
	case len(lost) > 0:
		found = append(found, "removes tests: "+sample(lost))
	}
	if lines := f.tests.disabling.net(added); len(lines) > 0 {
		found = append(found, "skips or narrows tests: "+sample(lines))
	}
	if part := commands.partOf(f.path); part != "" {
		found = append(found, f.verb()+" "+part)
	} else if part := commands.partOf(f.oldPath); part != "" {
		found = append(found, fmt.Sprintf("renames %s, %s", text.Line(f.oldPath, 0), part))
	} else if lines := f.settings.changed(); len(lines) > 0 {
		found = append(found, "changes how the checks run: "+sample(lines))
	}
	return found
}

func (h fileHeader) verb() string {
	switch {
	case h.created:
		return "adds"
	case h.deleted:
		return "deletes"
	}
	return "changes"
}

// sample lists the first few items on one line.
func sample(items []string) string {
	const most = 5
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, text.Line(item, 100))
	}
	if len(items) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(shown, "; ")
}

// edits holds lines that a diff adds or removes.
type edits []edit

type edit struct {
	kind    byte
	content string
}

// net returns the lines of one kind that no equal line of the other cancels,
// as happens when a line is only moved or indented.
func (e edits) net(kind byte) []string {
	opposite := map[string]int{}
	for _, line := range e {
		if line.kind != kind {
			opposite[line.content]++
		}
	}
	var left []string
	for _, line := range e {
		if line.kind == kind {
			if opposite[line.content]--; opposite[line.content] < 0 {
				left = append(left, line.content)
			}
		}
	}
	return left
}
