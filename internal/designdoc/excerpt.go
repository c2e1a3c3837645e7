package designdoc

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/text"
)

// Excerpt returns the slice of those requirements as one document. folder is the set's.
func (s *Set) Excerpt(requirements []string, folder string) string {
	var b strings.Builder
	for _, d := range s.Slice(requirements) {
		fmt.Fprintf(&b, "# %s %s\n\nFrom %s:\n\n%s\n\n", d.ID, d.Title, path.Join(folder, d.File), text.Fence(d.Text()))
		if detail, ok := s.Files[DetailOf(d.ID)]; ok {
			fmt.Fprintf(&b, "From %s:\n\n%s\n\n", path.Join(folder, DetailOf(d.ID)), text.Fence(detail))
		}
		if cases := s.TestCases(d.ID); len(cases) > 0 && KindOf(d.ID).isRequirement() {
			fmt.Fprintf(&b, "Its test cases:\n\n%s\n\n", text.Fence(strings.Join(cases, "\n")))
		}
	}
	return b.String()
}

// IsRequirement reports whether the set has id as something to build.
func (s *Set) IsRequirement(id string) bool {
	d := s.definitions[id]
	return d != nil && !d.Withdrawn && KindOf(id).isRequirement()
}

// Includes reports whether a file is one of the design's, or one that they link to.
func (s *Set) Includes(name string) bool {
	return name == BlackboardFile || OwnerOf(name) != "" || slices.ContainsFunc(s.Files.Paths(), func(doc string) bool {
		return OwnerOf(doc) != "" && strings.Contains(s.Files[doc], path.Base(name)+")")
	})
}
