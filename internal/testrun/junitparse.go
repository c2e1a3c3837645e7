package testrun

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/check"
)

// A junitParser takes the tokens of one JUnit XML file.
type junitParser struct {
	report *junitReport
	into   *tally
	begun  bool
	suites []junitSuite // those that are open
	test   *junitCase   // the one that is open
	inside string       // the open child of test
	failed int
}

type junitSuite struct {
	name         string
	declared     int // failures and errors, by its attributes
	failedBefore int
}

type junitCase struct {
	class, name, file string
	status            string
	failed, skipped   bool
	isError           bool // it has an <error>, which is not a failed assertion
	summary           string
	detail, output    string
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (p *junitParser) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		if name := token.Name.Local; !p.begun && name != "testsuites" && name != "testsuite" {
			return fmt.Errorf("it begins with <%s>, and not <testsuites> or <testsuite>", cut(name, nameBytes))
		}
		p.begun = true
		p.start(token)
	case xml.CharData:
		switch p.inside {
		case "failure", "error":
			p.test.detail = cut(p.test.detail+string(token), messageBytes)
		case "system-out":
			p.test.output = cut(p.test.output+string(token), messageBytes)
		}
	case xml.EndElement:
		p.end(token.Name.Local)
	}
	return nil
}

func (p *junitParser) start(element xml.StartElement) {
	name := element.Name.Local
	switch {
	case p.inside != "":
	case p.test != nil:
		// Maven's <flakyFailure> and <rerunFailure> are earlier tries, and decide nothing.
		p.inside = name
		if name == "failure" || name == "error" {
			p.test.failed = true
			p.test.isError = name == "error"
			p.test.summary = cmp.Or(p.test.summary, attribute(element, "message"))
		}
		if name == "skipped" {
			p.test.skipped = true
			// CTest fails for a test whose program is missing, and calls it skipped.
			if message := attribute(element, "message"); p.test.status == "notrun" && !strings.HasPrefix(message, "SKIP_") {
				p.test.failed = true
				p.test.summary = message
			}
		}
	case name == "testcase":
		p.test = &junitCase{class: attribute(element, "classname"), name: attribute(element, "name"), file: attribute(element, "file")}
		p.test.status = attribute(element, "status")
	case name == "testsuite" || name == "testsuites":
		failures, _ := strconv.Atoi(attribute(element, "failures")) // 0 if absent
		errs, _ := strconv.Atoi(attribute(element, "errors"))
		p.suites = append(p.suites, junitSuite{name: attribute(element, "name"), declared: failures + errs, failedBefore: p.failed})
	case name == "failure" || name == "error":
		p.failed++
		p.into.abort(check.Test{Name: p.suiteName(), Message: attribute(element, "message")})
	}
}

func (p *junitParser) end(name string) {
	switch {
	case p.inside != "":
		if name == p.inside {
			p.inside = ""
		}
	case p.test != nil:
		p.endCase(p.test)
		p.test = nil
	case name == "testsuite" || name == "testsuites":
		suite := p.suites[len(p.suites)-1]
		if suite.declared > 0 && p.failed == suite.failedBefore {
			p.failed++
			p.into.abort(check.Test{Name: p.suiteName(), Message: "The report counts failures here, and names no test that failed."})
		}
		p.suites = p.suites[:len(p.suites)-1]
	}
}

func (p *junitParser) suiteName() string {
	for _, suite := range slices.Backward(p.suites) {
		if suite.name != "" {
			return suite.name
		}
	}
	return "the test suite"
}

func (p *junitParser) endCase(c *junitCase) {
	name := cmp.Or(c.name, c.class, p.suiteName())
	if c.class != "" && c.class != name {
		name = c.class + "::" + name
	}
	switch {
	case c.failed:
		p.failed++
		message := strings.TrimSpace(c.detail)
		if message == "" {
			message = c.output
		}
		if !strings.Contains(message, strings.TrimSpace(c.summary)) {
			message = c.summary + "\n" + message
		}
		test := check.Test{Name: name, Path: p.pathOf(c), Message: message}
		if c.standsForOthers() {
			p.into.abort(test)
		} else {
			p.into.fail(test)
		}
	case c.skipped || c.status == "disabled" || c.status == "notrun":
		p.into.skip(name)
	default:
		p.into.pass(name)
	}
}

// standsForOthers reports whether a failed case is a class or a file whose tests
// did not run. Maven gives such a case no name or that of the class, Gradle and
// JUnit 4 one of their own, and pytest no class. CTest says so.
func (c *junitCase) standsForOthers() bool {
	madeUp := []string{"", "initializationError", "classMethod", "executionError"}
	return slices.Contains(madeUp, c.name) || c.status == "notrun" || c.isError && (c.class == "" || c.class == c.name)
}

// pathOf returns the file of a case. Deno has it in the place of the class.
func (p *junitParser) pathOf(c *junitCase) string {
	for _, name := range []string{c.file, c.class} {
		if path.IsAbs(name) {
			name = p.into.names.path(name)
		} else {
			name = path.Join(p.report.spec.Dir, name)
		}
		if info, err := fs.Stat(p.report.files, name); err == nil && info.Mode().IsRegular() && path.Ext(name) != "" {
			return name
		}
	}
	return ""
}
