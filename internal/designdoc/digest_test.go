package designdoc_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/tewake/tewake/internal/designdoc"
	"github.com/tewake/tewake/internal/designdoc/doctest"
)

func TestDigestKeepsToItsSizeAndLosesNoID(t *testing.T) {
	for _, n := range []int{4, 300, 3000} {
		set := load(t, doctest.Grown(edited(t), n), "\n")
		for _, reader := range []Reader{WaveA, WaveB, Later} {
			digest := set.Digest(reader, "docs", strings.Repeat("会議室を予約する。", n*10))
			if got := Tokens(digest); got > reader.Budget() {
				t.Errorf("%d FRs, reader %d: %d tokens", n, reader, got)
			}
			// The pointer to the rest counts as a range.
			named := IDs(digest)
			for _, m := range regexp.MustCompile(`more, from ([A-Z]+)-\D*(\d+) to \D+(\d+), are only in docs/\S+\.md`).FindAllStringSubmatch(digest, -1) {
				if n <= 300 {
					t.Errorf("%d FRs, reader %d: %s", n, reader, m[0])
				}
				for _, d := range set.All(Kind(m[1])) {
					if number := strings.TrimLeft(d.ID, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"); number >= m[2] && number <= m[3] {
						named = append(named, d.ID)
					}
				}
			}
			kinds := []Kind{FR, Entity, API, Screen}
			if reader == WaveA {
				kinds = kinds[:1]
			}
			slices.Sort(named)
			for _, d := range set.All(kinds...) {
				if _, ok := slices.BinarySearch(named, d.ID); !ok {
					t.Fatalf("%d FRs, reader %d: %s is lost", n, reader, d.ID)
				}
			}
			if n == 4 && reader != Later && !strings.Contains(digest, "重なる予約は断る") {
				t.Errorf("reader %d: detail was shed although it fits:\n%s", reader, digest)
			}
		}
	}
}

func TestJapaneseCostsMoreTokens(t *testing.T) {
	if got := fmt.Sprint(Tokens("book a room."), Tokens("会議室を予約する")); got != "4 12" {
		t.Error(got)
	}
}
