package testrun

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/fault"
)

const failingReport = `<testsuite><testcase classname="C" name="é"><failure message="why">at C.java:3</failure></testcase></testsuite>`

// reportOf returns the tests of a check in the folder app[1] that finds some
// files there, and writes others.
func reportOf(t *testing.T, spec check.Spec, found, written map[string]string) (*check.Tests, error) {
	t.Helper()
	root := t.TempDir()
	spec.Name, spec.Run, spec.Dir = "test", "ctest", "app[1]"
	for name, content := range found {
		writeFile(t, filepath.Join(root, spec.Dir, name), content)
	}
	w, err := Watch(spec, root, t.TempDir(), nil)
	if err != nil {
		return nil, err
	}
	for name, content := range written {
		writeFile(t, filepath.Join(root, spec.Dir, name), content)
	}
	return w.Tests()
}

func TestReports(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + failingReport)
	must(t, err)
	const oneFailure = "0 passed, 0 skipped; C::é"
	for name, c := range map[string]struct{ content, want string }{
		"pytest": {recorded(t, "pytest.xml"), "4 passed, 2 skipped; tests.test_calc.TestGroup::test_teardown; " +
			"tests.test_calc::test_rows[2]; tests.test_calc::test_sub"},
		"byte-order mark": {"\uFEFF<?xml version=\"1.0\"?>\r\n" + failingReport + "\r\n", oneFailure},
		"UTF-16":          {utf16, oneFailure},
		"Latin-1":         {`<?xml version="1.0" encoding="ISO-8859-1"?>` + strings.Replace(failingReport, "é", "\xe9", 1), oneFailure},
		"colours":         {strings.Replace(failingReport, "at ", "\x1b[31m&#27;[0m&#x0; a & b ", 1), oneFailure},
		"long text":       {strings.Replace(failingReport, "why", strings.Repeat("é&amp;", maxXMLText), 1), oneFailure},
		"results in a test's output": {
			`<testsuite><!-- it's <b> --><testcase name="a"><system-out><![CDATA[]]` + failingReport + `]]></system-out></testcase></testsuite>`,
			"1 passed, 0 skipped",
		},
		"passed on a rerun":    {`<testsuite><testcase name="a"><flakyFailure message="x"/></testcase></testsuite>`, "1 passed, 0 skipped"},
		"failures not listed":  {`<testsuites><testsuite name="S" errors="1"/></testsuites>`, "0 passed, 0 skipped, partial; S"},
		"an error of a suite":  {`<testsuite name="S"><error message="x"/><testcase name="a"/></testsuite>`, "1 passed, 0 skipped, partial; S"},
		"two of the same name": {`<testsuite><testcase name="a"/><testcase name="a"><failure/></testcase></testsuite>`, "1 passed, 0 skipped; a (#2)"},
		"no tests":             {`<testsuites/>`, "0 passed, 0 skipped"},
	} {
		tests, err := reportOf(t, check.Spec{Report: "**/*.xml"}, nil, map[string]string{"out/report.xml": c.content})
		if got := describe(tests); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestReportGivesPathAndMessage(t *testing.T) {
	report := strings.Replace(failingReport, "<testcase ", `<testcase file="C.java" `, 1)
	tests, err := reportOf(t, check.Spec{Report: "*.xml"}, map[string]string{"C.java": ""}, map[string]string{"r.xml": report})
	must(t, err)
	if want := (check.Test{Name: "C::é", Path: "app[1]/C.java", Message: "why\nat C.java:3"}); tests.Failed[0] != want {
		t.Errorf("got %+v", tests.Failed[0])
	}
}

func TestStaleReportsDoNotCount(t *testing.T) {
	found := map[string]string{"old.xml": failingReport, "new.xml": failingReport}
	tests, err := reportOf(t, check.Spec{Report: "*.xml"}, found, map[string]string{"new.xml": `<testsuite><testcase name="a"/></testsuite>`})
	if got := describe(tests); err != nil || got != "1 passed, 0 skipped" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadReports(t *testing.T) {
	for _, c := range []struct {
		pattern        string
		found, written map[string]string
		want           string
	}{
		{"*.xml", nil, nil, "no file matches *.xml"},
		{"*.xml", map[string]string{"r.xml": failingReport}, nil, "were there before it ran"},
		{"*.xml", nil, map[string]string{"r.xml": failingReport[:60]}, "r.xml of the check test is not JUnit XML"},
		{"*.xml", nil, map[string]string{"r.xml": ""}, "it is empty"},
		{"*.xml", nil, map[string]string{"r.xml": "<coverage/>"}, "it begins with <coverage>"},
		{"[.xml", nil, nil, "is not a pattern"},
		{"../../*.xml", nil, nil, "is not a pattern"},
	} {
		_, err := reportOf(t, check.Spec{Report: c.pattern}, c.found, c.written)
		var input *fault.Input
		if !errors.As(err, &input) || !strings.Contains(input.Message, c.want) || input.Hint == "" {
			t.Errorf("want %q with a remedy, got %v", c.want, err)
		}
		if c.pattern != "*.xml" {
			continue
		}
		tests, err := reportOf(t, check.Spec{Report: c.pattern, Runner: "ctest"}, c.found, c.written)
		if tests != nil || err != nil {
			t.Errorf("in place of %q a detected check gets %v, %v", c.want, tests, err)
		}
	}
}

func TestLongTextsAreCut(t *testing.T) {
	long := strings.Repeat("x&lt;", 4*maxXMLText)
	size, err := io.Copy(io.Discard, newXMLFilter(strings.NewReader(`<a b="`+long+`">`+long+`<![CDATA[`+long+`]]></a>`)))
	if err != nil || size > 7*maxXMLText {
		t.Errorf("%d bytes are left, with %v", size, err)
	}
}

func TestCrashIsFoundAcrossWrites(t *testing.T) {
	var finder crashFinder
	for _, piece := range []string{strings.Repeat("x", 1000) + "The forked", " VM termin", "ated", strings.Repeat("x", 1000)} {
		_, err := finder.Write([]byte(piece))
		must(t, err)
	}
	if !finder.found {
		t.Error("it was not found")
	}
}
