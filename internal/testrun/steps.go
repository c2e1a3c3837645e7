package testrun

import (
	"io/fs"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands in a word for what only the shell can work out, such as $(...).
	unknown = "\uFFFD"
	// maxScripts bounds the scripts that are read for one line, which may call each other.
	maxScripts = 200
)

// A step is one program that a line starts. The scripts and Makefile targets
// that it calls are replaced by their own steps.
type step struct {
	dir   string // from the project's root
	words []string
	// opaque means that the step may start anything, and end in any way: it is a
	// loop, or a script that was not understood.
	opaque bool
}

// A stepReader lists the steps of a line. If the last step runs at all, its exit
// code decides the line's. Where that is not sure, the last step is opaque.
type stepReader struct {
	files   fs.FS
	env     []string
	steps   []step
	scripts int
	// mayReadVariables means that a script may act on the values of PYTHONPATH or
	// NODE_OPTIONS, as `PYTHONPATH ?= src` does.
	mayReadVariables bool
}

// A shell is what a script has done so far that bears on its later steps.
type shell struct {
	dir     string
	hasTrap bool
}

func readSteps(files fs.FS, dir, line string, env []string) *stepReader {
	r := &stepReader{files: files, env: env}
	r.script(shell{dir: path.Clean(dir)}, line)
	return r
}

func (r *stepReader) giveUp() {
	r.steps = append(r.steps, step{opaque: true})
	r.mayReadVariables = true
}

func (r *stepReader) noteVariables(source string) {
	for _, word := range []string{"PYTHONPATH", "NODE_OPTIONS", "--env-file"} {
		r.mayReadVariables = r.mayReadVariables || strings.Contains(source, word)
	}
}

func (r *stepReader) script(sh shell, source string) {
	r.scripts++
	r.noteVariables(source)
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil || r.scripts > maxScripts {
		r.giveUp()
		return
	}
	r.statements(&sh, file.Stmts)
	if sh.hasTrap {
		r.giveUp()
	}
}

func (r *stepReader) statements(sh *shell, statements []*syntax.Stmt) {
	for _, statement := range statements {
		r.statement(sh, statement)
	}
}

func (r *stepReader) statement(sh *shell, statement *syntax.Stmt) {
	if statement.Negated || statement.Background {
		r.giveUp()
		return
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		r.call(sh, command)
	case *syntax.DeclClause:
		r.steps = append(r.steps, step{dir: sh.dir, words: []string{command.Variant.Value}})
	case *syntax.Block:
		r.statements(sh, command.Stmts)
	case *syntax.Subshell:
		inner := *sh
		r.statements(&inner, command.Stmts)
		sh.hasTrap = inner.hasTrap
	case *syntax.BinaryCmd:
		r.statement(sh, command.X)
		r.statement(sh, command.Y)
		if command.Op == syntax.OrStmt {
			r.giveUp()
		}
	default:
		r.giveUp()
	}
}

func (r *stepReader) call(sh *shell, call *syntax.CallExpr) {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		words[i] = wordText(arg.Parts)
	}
	switch {
	case len(words) == 0:
		words = []string{":"}
	case len(words) == 2 && words[0] == "cd":
		sh.dir = join(sh.dir, words[1])
	case words[0] == "trap":
		sh.hasTrap = true
	}
	r.command(*sh, words)
}

// wordText returns a word without its quotes.
func wordText(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.Contains(part.Value, `\`) {
				word.WriteString(unknown)
			} else {
				word.WriteString(part.Value)
			}
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(wordText(part.Parts))
		default:
			word.WriteString(unknown)
		}
	}
	return word.String()
}

// join returns the path that name means in dir. No file has the path that it
// returns for an absolute name.
func join(dir, name string) string {
	if path.IsAbs(name) {
		return unknown
	}
	return path.Join(dir, name)
}

// quote returns words as a line for sh.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
