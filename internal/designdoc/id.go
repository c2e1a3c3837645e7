package designdoc

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is the prefix of an ID.
type Kind string

// The kinds of ID.
const (
	Story  Kind = "US"
	FR     Kind = "FR"
	NFR    Kind = "NFR"
	ADR    Kind = "ADR"
	Entity Kind = "ENT"
	API    Kind = "API"
	Screen Kind = "SC"
)

// kinds is in the order in which a change travels.
var kinds = []Kind{Story, FR, NFR, ADR, Entity, API, Screen}

// KindOf returns the kind of an ID.
func KindOf(id string) Kind {
	prefix, _, _ := strings.Cut(id, "-")
	return Kind(prefix)
}

func (k Kind) isRequirement() bool { return k == Story || k == FR || k == NFR }

// Home returns the document that new IDs of the kind are defined in.
func (k Kind) Home() string {
	return map[Kind]string{Story: UserStories, FR: Context, NFR: Context, ADR: Decisions, Entity: DataStructure, API: APIDesign, Screen: ScreenList}[k]
}

func (k Kind) definedIn(path string) bool {
	if k.isRequirement() {
		return strings.HasPrefix(path, requirementsFolder)
	}
	return path == k.Home()
}

// compareIDs orders by kind, and then as people count.
func compareIDs(a, b string) int {
	stemA, nA := split(a)
	stemB, nB := split(b)
	return cmp.Or(slices.Index(kinds, KindOf(a))-slices.Index(kinds, KindOf(b)), strings.Compare(stemA, stemB), cmp.Compare(nA, nB), strings.Compare(a, b))
}

// split returns an ID without its number, and the number or else -1.
func split(id string) (string, int) {
	stem := strings.TrimRight(id, "0123456789")
	n, err := strconv.Atoi(id[len(stem):])
	if err != nil || !strings.HasSuffix(stem, "-") {
		return id, -1
	}
	return stem, n
}

// found is an ID in a line.
type found struct {
	id         string
	start, end int
	// implied says that a range only spans the ID, which may then have been retired.
	implied bool
}

// IDs returns the IDs that a text names, each once, with its ranges written out.
func IDs(text string) (ids []string) {
	seen := map[string]bool{}
	for line := range strings.Lines(fold(text)) {
		for _, f := range findIDs(line) {
			if !seen[f.id] {
				ids, seen[f.id] = append(ids, f.id), true
			}
		}
	}
	return ids
}

// findIDs returns the IDs of a folded line, in order.
func findIDs(line string) (all []found) {
	for at := 0; ; {
		dash := strings.IndexByte(line[at:], '-')
		if dash < 0 {
			return all
		}
		f, ok := idAround(line, at+dash)
		if at += dash + 1; !ok {
			continue
		}
		members := rangeFrom(line, f)
		all, at = append(all, members...), members[len(members)-1].end
	}
}

func idAround(line string, dash int) (f found, ok bool) {
	f.start = dash
	for f.start > 0 && isAlphanumeric(line[f.start-1]) {
		f.start--
	}
	kind := Kind(line[f.start:dash])
	if !slices.Contains(kinds, kind) {
		return f, false
	}
	body := shapes()[kind].FindString(line[dash+1:])
	f.end = dash + 1 + len(body)
	f.id = line[f.start:f.end]
	standIn := strings.Trim(body, "XxN") == "" // as in ENT-Xxx
	return f, !standIn && (f.end == len(line) || !isAlphanumeric(line[f.end]))
}

var shapes = sync.OnceValue(func() map[Kind]*regexp.Regexp {
	number := regexp.MustCompile(`^\d{1,6}`)
	return map[Kind]*regexp.Regexp{
		Story: number, FR: number, ADR: number, API: number, Screen: number,
		NFR:    regexp.MustCompile(`^([A-Z]{2,8}-)?\d{1,6}`),
		Entity: regexp.MustCompile(`^[A-Za-z0-9]+(_[A-Za-z0-9]+)*`),
	}
})

func isAlphanumeric(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9'
}

// "SC-001 to SC-005" is a transition, so "to" makes no range, and から only with まで.
var rangeEnd = sync.OnceValue(func() *regexp.Regexp {
	const closing, opening = "(?:[*_` ]|\\](?:\\([^)]{0,200}\\))?)*", "[*_`\\[ ]*"
	return regexp.MustCompile(`^` + closing + `(~|〜|\.\.\.?|–|through|から)` + opening + `([A-Z]+-(?:[A-Z]+-)?)?(\d{1,6})\b(` + closing + `まで)?`)
})

const maxRange = 1000

// rangeFrom returns first, with the rest of the range that it begins, if any.
func rangeFrom(line string, first found) []found {
	stem, from := split(first.id)
	m := rangeEnd().FindStringSubmatch(line[first.end:])
	if m == nil || from < 0 {
		return []found{first}
	}
	to, _ := strconv.Atoi(m[3]) // six digits at most
	digits := len(first.id) - len(stem)
	short := m[2] == "" && len(m[3]) == digits
	if m[2] != stem && !short || m[1] == "から" && m[4] == "" || to <= from || to-from > maxRange {
		return []found{first}
	}
	// "SC-900〜SC-999" tells how screens are numbered, and names none.
	convention := KindOf(stem) == Screen && to%100 == 99
	members := make([]found, 0, to-from+1)
	for n := from; n <= to; n++ {
		members = append(members, found{fmt.Sprintf("%s%0*d", stem, digits, n), first.start, first.end + len(m[0]), convention || from < n && n < to})
	}
	return members
}
