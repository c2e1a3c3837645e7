package designdoc

import (
	"cmp"
	"iter"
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
		for f := range eachID(line) {
			if !seen[f.id] {
				ids, seen[f.id] = append(ids, f.id), true
			}
		}
	}
	return ids
}

// findIDs returns the IDs of a folded line, in order.
func findIDs(line string) []found { return slices.Collect(eachID(line)) }

// eachID is findIDs without the memory, of which a line of ranges takes a great deal.
func eachID(line string) iter.Seq[found] {
	return func(yield func(found) bool) {
		for at := 0; ; {
			dash := strings.IndexByte(line[at:], '-')
			if dash < 0 {
				return
			}
			first, ok := idAround(line, at+dash)
			if at += dash + 1; !ok {
				continue
			}
			for f := range series(line, first) {
				if at = f.end; !yield(f) {
					return
				}
			}
		}
	}
}

func idAround(line string, dash int) (f found, ok bool) {
	f.start = dash
	for f.start > 0 && isAlphanumeric(line[f.start-1]) {
		f.start--
	}
	kind := Kind(line[f.start:dash])
	if !slices.Contains(kinds, kind) || endsInURL(line[:f.start]) {
		return f, false
	}
	body := shapes()[kind].FindString(line[dash+1:])
	f.end = dash + 1 + len(body)
	f.id = line[f.start:f.end]
	standIn := strings.Trim(body, "XxN") == "" // as in ENT-Xxx
	return f, !standIn && (f.end == len(line) || !isAlphanumeric(line[f.end]))
}

// endsInURL tells a ticket such as https://example.com/browse/API-1234 from an ID.
func endsInURL(s string) bool {
	if !strings.HasSuffix(s, "/") {
		return false
	}
	s = s[max(0, len(s)-200):]
	return strings.Contains(s[strings.LastIndexAny(s, " )|")+1:], "://")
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

// sequel matches what continues an ID: a joint, a stem if any, a number, and まで if any.
var sequel = sync.OnceValue(func() *regexp.Regexp {
	const closing, opening = "(?:[*_` ]|\\](?:\\([^)]{0,200}\\))?)*", "[*_`\\[ ]*"
	return regexp.MustCompile(`^` + closing + `(~|〜|\.\.\.?|…|–|through|to|から|[,/、・])` + opening + `([A-Z]+-(?:[A-Z]+-)?)?(\d{1,6})\b(` + closing + `まで)?`)
})

const maxRange = 1000

// series yields first, with the rest of the range or the list (FR-001/002) that it begins.
func series(line string, first found) iter.Seq[found] {
	return func(yield func(found) bool) {
		stem, from := split(first.id)
		digits := len(first.id) - len(stem)
		for last := first; ; {
			m := sequel().FindStringSubmatch(line[last.end:min(last.end+500, len(line))])
			if m == nil || from < 0 {
				yield(last)
				return
			}
			joint, toStem, number, end := m[1], m[2], m[3], last.end+len(m[0])
			to, _ := strconv.Atoi(number) // six digits at most
			bare := toStem == "" && len(number) == digits
			if strings.Contains(",/、・", joint) && bare && number[0] == '0' && to > from {
				if !yield(last) {
					return
				}
				last, from = found{id: stem + number, start: first.start, end: end}, to
				continue
			}
			// The number in "API-001 – 404 Not found" ends no range.
			spans := toStem == stem || bare && (number[0] == '0' || !strings.Contains(m[0], " "))
			switch joint {
			case ",", "/", "、", "・":
				spans = false
			case "to": // "SC-001 to SC-005" is a transition
				spans = spans && KindOf(stem).isRequirement()
			case "から":
				spans = spans && m[4] != ""
			}
			if !spans || to <= from || to-from > maxRange {
				yield(last)
				return
			}
			convention := to%100 == 99 // "SC-900〜SC-999" tells how IDs are numbered, and names none
			for n := from; n <= to; n++ {
				number := strconv.Itoa(n)
				if !yield(found{stem + "000000"[:max(0, digits-len(number))] + number, first.start, end, convention || from < n && n < to}) {
					return
				}
			}
			return
		}
	}
}
