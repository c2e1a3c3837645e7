package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/glob"
	"github.com/tewake/tewake/internal/text"
)

// fields says what to do with the value of each key that a mapping may have.
type fields map[string]func(node) error

// into returns a field that reads its value into target.
func into[T any](target *T, read func(node) (T, error)) func(node) error {
	return func(n node) (err error) {
		*target, err = read(n)
		return err
	}
}

// each calls f for the entries of a mapping, in order.
func (n node) each(f func(entry) error) error {
	if n.kind != mapping && n.kind != null {
		if err := n.refuseLookalikes(n.text); err != nil {
			return err
		}
		return n.mustBe("keys with values", `Write each as "key: value", with a space after the colon.`)
	}
	for _, e := range n.entries {
		e.value.path = strings.TrimPrefix(n.path+"."+e.key, ".")
		if err := f(e); err != nil {
			return err
		}
	}
	return nil
}

// decode hands each value of a mapping to its field. A key with no value is as
// good as absent.
func (n node) decode(known fields) error {
	return n.each(func(e entry) error {
		read, ok := known[e.key]
		switch {
		case !ok && n.path == "":
			return e.fault("unknown key %q", e.key).Remedy("%s", suggestKey(e.key, known))
		case !ok:
			return e.fault("unknown key %q in %s", e.key, n.path).Remedy("%s", suggestKey(e.key, known))
		case e.value.kind == null:
			return nil
		}
		return read(e.value)
	})
}

func suggestKey(wrong string, known fields) string {
	return Suggest(wrong, slices.Sorted(maps.Keys(known)))
}

// mustBe returns the error for a value that is not what its key takes.
func (n node) mustBe(want, remedy string) error {
	found := [...]string{null: "nothing", scalar: strconv.Quote(text.Line(n.text, 40)), list: "a list", mapping: "keys with values"}
	return n.fault("%s must be %s, not %s", cmp.Or(n.path, "the file"), want, found[n.kind]).Remedy("%s", remedy)
}

// literal reads a scalar as it was typed.
func literal(n node) (string, error) {
	if n.kind != scalar {
		return "", n.mustBe("text", "Give one value. "+quoteIt)
	}
	return n.text, nil
}

// trimmed reads a scalar without the space around it.
func trimmed(n node) (string, error) {
	s, err := literal(n)
	return strings.TrimSpace(s), err
}

// narrow returns the text of a scalar with full-width digits as ASCII.
func (n node) narrow() string { return strings.TrimSpace(width.Fold.String(n.text)) }

func boolean(n node) (bool, error) {
	switch strings.ToLower(n.narrow()) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.mustBe("true or false", "Write one of the two.")
}

const plainNumber = "Write a number with no unit or commas, or leave the key out for its default."

// Positive reads a number above zero, which must be whole if N is.
func Positive[N int | int64 | float64](word string) (N, bool) {
	const most = 1 << 53 // up to which a float64 is exact
	value, err := strconv.ParseFloat(word, 64)
	if inRange := value > 0 && value <= most; err != nil || !inRange || float64(N(value)) != value {
		return 0, false
	}
	return N(value), true
}

func amount(n node) (float64, error) {
	value, ok := Positive[float64](n.narrow())
	if !ok {
		return 0, n.mustBe("a number above zero", plainNumber)
	}
	return value, nil
}

func count[T int | int64](n node) (T, error) {
	value, ok := Positive[T](n.narrow())
	if !ok {
		return 0, n.mustBe("a whole number above zero", plainNumber)
	}
	return value, nil
}

func duration(n node) (Duration, error) {
	value, err := time.ParseDuration(strings.ReplaceAll(n.narrow(), " ", ""))
	if err != nil || value <= 0 {
		return 0, n.mustBe("a duration above zero", "Write a number with the unit s, m or h, such as 90s, 45m or 1h30m.")
	}
	return Duration(value), nil
}

// listOf returns a reader of lists. An empty list is nil.
func listOf(read func(node) (string, error)) func(node) ([]string, error) {
	return func(n node) ([]string, error) {
		if n.kind != list {
			if err := n.refuseLookalikes(n.text); err != nil {
				return nil, err
			}
			return nil, n.mustBe("a list", "Write it in brackets, with commas between the items: [one, two].")
		}
		var values []string
		for i, item := range n.items {
			item.path = fmt.Sprintf("item %d of %s", i+1, n.path)
			value, err := read(item)
			if err != nil {
				return nil, err
			}
			values = append(values, value)
		}
		return values, nil
	}
}

// name reads an item of a list of names or paths, where a full-width comma was
// surely meant to part two items.
func name(n node) (string, error) {
	if strings.ContainsAny(n.text, "，、") {
		return "", n.fault("a full-width comma does not separate the items of a list").Remedy("Type an ASCII comma.")
	}
	return trimmed(n)
}

// projectPath reads a path that stays inside the project.
func projectPath(n node) (string, error) {
	s, err := name(n)
	if err != nil {
		return "", err
	}
	s, err = glob.Clean(s)
	if cause, ok := errors.AsType[*fault.Input](err); ok {
		return "", n.fault("%s: %s", n.path, cause.Message).Remedy("%s", cause.Hint)
	}
	return s, err
}

func pattern(n node) (string, error) {
	s, err := projectPath(n)
	switch {
	case err != nil:
		return "", err
	case !glob.Valid(s):
		return "", n.fault("%q is not a valid pattern", s).Remedy(`Close each [ and {, or put \ before it.`)
	case strings.HasPrefix(s, "!"):
		return "", n.fault("the pattern %q cannot exclude paths", s).Remedy("List only the paths to include.")
	}
	return s, nil
}

// command reads a program and its arguments.
func command(n node) ([]string, error) {
	argv, err := listOf(literal)(n)
	if len(argv) > 0 && strings.TrimSpace(argv[0]) == "" {
		return nil, n.fault("%s names no program", n.path).Remedy("Start the list with the program: [my-program, --flag].")
	}
	return append([]string{}, argv...), err // an empty one is not an absent one
}
