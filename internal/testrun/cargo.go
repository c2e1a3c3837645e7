package testrun

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/text"
)

type cargoPatterns struct{ header, running, summary, rerun, doctest *regexp.Regexp }

var cargoSays = sync.OnceValue(func() cargoPatterns {
	re := regexp.MustCompile
	return cargoPatterns{
		header:  re(`^ +(?:Running (?:unittests )?(.+) \(.+\)|Running .+|Doc-tests \S+)$`),
		running: re(`^running (\d+) tests?$`),
		summary: re(`test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured;`),
		rerun:   re("^error: (?:doc)?test failed, to rerun pass `(.+)`$"),
		doctest: re(`^(?:test )?((.+\.\w+) - .*?) ?\(line (\d+)\)`),
	}
})

// A cargoReader reads the text of `cargo test`, which has no JSON on stable Rust.
//
// It believes only the end of each batch of tests: the list of failures and the
// summary. What tests print comes before those, so the last summary that adds up
// to the batch's size is the real one.
type cargoReader struct {
	run   *run
	files fs.FS
	print func(string)

	source  string        // the file of the target that is running
	batches []*cargoBatch // of that target; documentation tests come in two
	target  string        // the options that select a target which failed in mid-batch
	rest    clip          // what has been said since the target began
}

// A cargoBatch is what lies between "running N tests" and its summary.
type cargoBatch struct {
	size  int
	ended bool
	// hasTwin means that a test has run cargo, and shown the beginning of a batch of
	// the same size. The next summary is that one's.
	hasTwin  bool
	listed   []string // the names after the latest "failures:"
	listing  bool
	messages map[string]string
	speaker  string           // the test whose output is being shown
	doctests map[string][]int // the lines on which each item's examples begin

	passed, ignored int
	failed          []string
}

func (c *cargoReader) line(raw string) {
	c.print(raw)
	line := strings.TrimRight(raw, "\r\n")
	if strings.Contains(line, "\x1b") {
		line = text.Printable(line)
	}
	c.rest.half = messageBytes/2 - 20
	c.rest.add(line + "\n")

	var batch *cargoBatch
	if len(c.batches) > 0 {
		batch = c.batches[len(c.batches)-1]
	}
	inBatch := batch != nil && !batch.ended
	says := cargoSays()
	switch {
	case strings.HasPrefix(line, "running ") && says.running.MatchString(line):
		size, _ := strconv.Atoi(says.running.FindStringSubmatch(line)[1]) // too large a number fits no summary
		if inBatch {
			batch.hasTwin = size == batch.size
			break
		}
		c.batches = append(c.batches, &cargoBatch{size: size, messages: map[string]string{}, doctests: map[string][]int{}})
	case batch != nil && strings.Contains(line, "test result: ") && says.summary.MatchString(line):
		batch.summarise(says.summary.FindStringSubmatch(line)[1:])
	case strings.HasPrefix(line, "error: ") && says.rerun.MatchString(line):
		c.target = says.rerun.FindStringSubmatch(line)[1]
		if !inBatch {
			c.endTarget(c.target)
		}
	case inBatch && c.target != "" && strings.HasPrefix(line, "  process didn't exit successfully: "):
		c.endTarget(c.target)
	case !inBatch && says.header.MatchString(line):
		c.endTarget("")
		c.source = says.header.FindStringSubmatch(line)[1]
	case batch != nil:
		batch.line(line)
	}
}

func (b *cargoBatch) line(line string) {
	name, isListed := strings.CutPrefix(line, "    ")
	switch {
	case line == "failures:":
		b.listing = true
		b.listed = nil
	case b.listing && isListed && len(b.listed) < b.size:
		b.listed = append(b.listed, name)
	case strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----"):
		b.listing = false
		b.speaker = strings.TrimSuffix(strings.TrimPrefix(line, "---- "), " stdout ----")
	case b.speaker != "":
		// The reason comes after whatever the test printed.
		if strings.HasPrefix(line, "thread '") && strings.Contains(line, " panicked at ") {
			delete(b.messages, b.speaker)
		}
		if len(b.messages) <= maxMessages && len(b.messages[b.speaker]) < messageBytes {
			b.messages[b.speaker] += line + "\n"
		}
	case strings.HasPrefix(line, "test ") && strings.Contains(line, "(line ") && len(b.doctests) < b.size:
		if item, _, number := doctestOf(line); item != "" {
			b.doctests[item] = append(b.doctests[item], number)
		}
	}
}

// doctestOf reads a name such as "src/lib.rs - add (line 5)".
func doctestOf(name string) (item, file string, line int) {
	found := cargoSays().doctest.FindStringSubmatch(name)
	if found == nil {
		return "", "", 0
	}
	line, _ = strconv.Atoi(found[3]) // it is only sorted by
	return found[1], found[2], line
}

// summarise takes the numbers of tests that passed, failed, were ignored and were measured.
func (b *cargoBatch) summarise(counts []string) {
	var numbers [4]int
	for i, count := range counts {
		numbers[i], _ = strconv.Atoi(count) // too large a number does not add up
	}
	passed, failed, ignored := numbers[0]+numbers[3], numbers[1], numbers[2]
	if b.hasTwin {
		b.hasTwin = false
		return
	}
	if passed+failed+ignored != b.size || failed > 0 && failed != len(b.listed) {
		return
	}
	b.ended = true
	b.passed = passed
	b.ignored = ignored
	b.failed = slices.Clone(b.listed[:failed])
}

// endTarget counts the tests of a target. If cargo says that it failed, target
// holds the options that select it, such as "-p calc --lib".
func (c *cargoReader) endTarget(target string) {
	tally := &c.run.tally
	failures := 0
	allEnded := true
	for _, batch := range c.batches {
		allEnded = allEnded && batch.ended
		tally.Passed += batch.passed
		tally.Skipped += batch.ignored
		for _, name := range batch.failed {
			failures++
			tally.fail(c.test(name, target, batch.messages[name]))
		}
	}
	switch {
	case !allEnded || target != "" && failures == 0:
		tally.abort(check.Test{Name: strings.TrimSpace("cargo test " + cmp.Or(target, c.source)), Message: c.rest.String()})
	case len(c.batches) == 0 && c.source != "":
		tally.Passed++ // a target with `harness = false` is one test
	case target == "" && failures > 0:
		tally.Partial = true // without the target, the names may not be unique
	}
	*c = cargoReader{run: c.run, files: c.files, print: c.print}
}

func (c *cargoReader) test(name, target, message string) check.Test {
	source := c.source
	// An example keeps its place among its item's examples when lines move.
	if item, file, line := doctestOf(name); item != "" {
		place := 1
		for _, batch := range c.batches {
			for _, other := range batch.doctests[item] {
				if other < line {
					place++
				}
			}
		}
		name = item + " (example " + strconv.Itoa(place) + ")"
		source = file
	}
	test := check.Test{Name: name, Message: message}
	if target != "" {
		test.Name += " (" + target + ")"
	}
	// In a workspace the file is from the folder of a package, which cargo does not give.
	if file := path.Join(c.run.dir, source); source != "" && !strings.HasPrefix(target, "-p ") && exists(c.files, file) {
		test.Path = file
	}
	return test
}

func (c *cargoReader) end(code int) {
	tally := &c.run.tally
	said := c.rest.String()
	c.endTarget("")
	if code != 0 && len(tally.Failed) == 0 {
		tally.abort(check.Test{Name: "cargo test", Message: said})
	}
	// Cargo exits with 101 when tests fail.
	if code != 0 && code != 101 {
		tally.Partial = true
	}
}
