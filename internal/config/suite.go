package config

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tewake/tewake/internal/check"
)

// scripts reads one script or a list of them. A block of lines stays one script,
// so that a cd or an export holds for the lines after it.
func scripts[S ~[]string](n node) (*S, error) {
	if n.kind == mapping {
		return nil, n.mustBe("a command or a list of commands", quoteIt)
	}
	if n.kind == scalar {
		n.kind, n.items = list, []node{n}
	}
	all, err := listOf(trimmed)(n)
	kept := append(S{}, slices.DeleteFunc(all, func(s string) bool { return s == "" })...)
	return &kept, err
}

// checkNamePattern admits names that are safe as a file's.
const checkNamePattern = `^[\p{L}\p{N}_][\p{L}\p{N}_.:-]{0,63}$`

var checkName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(checkNamePattern) })

func checks(n node) (*Checks, error) {
	specs := Checks{}
	err := n.each(func(e entry) error {
		// Names become file names, and macOS tells no letter case apart.
		taken := func(s check.Spec) bool { return strings.EqualFold(s.Name, e.key) }
		switch {
		case !checkName().MatchString(e.key):
			return e.fault("%q cannot be the name of a check", e.key).
				Remedy("Use up to 64 letters, digits and _ - . : and start with a letter or digit.")
		case strings.EqualFold(e.key, check.Setup):
			return e.fault("the name %q is reserved", e.key).Remedy("Rename the check, or move it to the top-level key setup.")
		case slices.ContainsFunc(specs, taken):
			return e.fault("the check %q differs from another only in letter case", e.key).Remedy("Rename one of the two.")
		}
		spec, err := checkSpec(e)
		specs = append(specs, spec)
		return err
	})
	return &specs, err
}

func checkSpec(e entry) (spec check.Spec, err error) {
	spec.Name = e.key
	switch e.value.kind {
	case scalar:
		spec.Run, err = trimmed(e.value)
		return spec, err
	case list:
		return spec, e.value.mustBe("a command", "Join several commands with &&. "+quoteIt)
	}
	err = e.value.decode(fields{
		"run":    into(&spec.Run, trimmed),
		"dir":    into(&spec.Dir, folder),
		"paths":  into(&spec.Paths, listOf(pattern)),
		"stage":  into(&spec.AtLanding, stage),
		"report": into(&spec.Report, pattern),
	})
	if err == nil && spec.Run == "" {
		err = e.fault("the check %s has no command to run", e.key).Remedy(`Give it one, or write %s: "" if the project has none.`, e.key)
	}
	return spec, err
}

// folder reads a folder of the project. The root is "".
func folder(n node) (string, error) {
	dir, err := projectPath(n)
	if strings.ContainsAny(n.text, "*?") {
		return "", n.mustBe("one folder", "Name the folder in which the command starts; patterns belong under paths.")
	}
	if dir == "**" {
		dir = ""
	}
	return dir, err
}

const stageLand = "land"

func stage(n node) (atLanding bool, err error) {
	if strings.TrimSpace(n.text) != stageLand {
		return false, n.mustBe(stageLand, "Leave stage out for a check that also runs on every attempt.")
	}
	return true, nil
}
