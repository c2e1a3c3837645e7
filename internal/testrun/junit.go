package testrun

import (
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/glob"
)

// A junitReport is the JUnit XML files that a check writes.
type junitReport struct {
	spec    check.Spec
	files   fs.FS
	pattern string
	before  map[string]fs.FileInfo // the files that matched before the check ran
}

func newJUnitReport(spec check.Spec, root string) (*junitReport, error) {
	report := &junitReport{spec: spec, files: os.DirFS(root)}
	escapedDir := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(spec.Dir)
	report.pattern = path.Join(escapedDir, spec.Report)
	if path.IsAbs(spec.Report) || !fs.ValidPath(report.pattern) || !glob.Valid(spec.Report) {
		return nil, fault.New("the report of the check %s, %q, is not a pattern for files in the project", spec.Name, spec.Report).
			Remedy("Set `report` to a pattern from the folder in which the check runs, such as build/test-results/*.xml.")
	}
	var err error
	report.before, err = report.match()
	return report, err
}

func (j *junitReport) match() (map[string]fs.FileInfo, error) {
	names, err := glob.Find(j.files, j.pattern)
	found := map[string]fs.FileInfo{}
	for _, name := range names {
		if info, err := fs.Stat(j.files, name); err == nil && info.Mode().IsRegular() {
			found[name] = info
		}
	}
	return found, err
}

// read returns the tests of the files that the check wrote. For a check that was
// detected, it returns nil where a configured one would get an error.
func (j *junitReport) read(names *cleaner) (*check.Tests, error) {
	written, err := j.match()
	if err != nil {
		return nil, err
	}
	matched := len(written)
	maps.DeleteFunc(written, func(name string, now fs.FileInfo) bool {
		old := j.before[name]
		return old != nil && old.ModTime().Equal(now.ModTime()) && old.Size() == now.Size()
	})
	switch {
	case len(written) > 0:
	case j.spec.Runner != "":
		return nil, nil
	case matched > 0:
		return nil, fault.New("the check %s wrote no report: the files that match %s were there before it ran", j.spec.Name, j.spec.Report).
			Remedy("Have its command write JUnit XML there each time it runs, or remove `report` from the check.")
	default:
		return nil, fault.New("the check %s wrote no report: no file matches %s", j.spec.Name, j.spec.Report).
			Remedy("Have its command write JUnit XML there, or correct `report`. It is a pattern from the folder in which the check runs.")
	}

	all := &tally{names: names}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		err := j.readFile(name, all)
		if err != nil && j.spec.Runner != "" {
			return nil, nil // the runner crashed, which the user cannot mend in the configuration
		}
		if err != nil {
			return nil, fault.New("the report %s of the check %s is not JUnit XML: %v", name, j.spec.Name, err).
				Remedy("Make `report` match only the JUnit XML files that the command writes.")
		}
	}
	return all.result(), nil
}

func (j *junitReport) readFile(name string, into *tally) error {
	file, err := j.files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read

	decoder := xml.NewDecoder(newXMLFilter(transform.NewReader(file, unicode.BOMOverride(transform.Nop))))
	// The filter has made the text UTF-8, whatever the file declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	parser := &junitParser{report: j, into: into}
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && parser.begun:
			return nil
		case errors.Is(err, io.EOF):
			return errors.New("it is empty")
		case err != nil:
			return err
		}
		if err := parser.take(token); err != nil {
			return err
		}
	}
}
