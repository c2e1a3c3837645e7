package glob

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestBothSpellingsNameOneFile(t *testing.T) {
	const composed, decomposed = "\u30ac\u30a4\u30c9", "\u30ab\u3099\u30a4\u30c8\u3099"
	for written, stored := range map[string]string{composed: decomposed, decomposed: composed} {
		// The folder and the file need not be spelled alike.
		name, file := "docs/"+written+"/"+written+".md", "docs/"+stored+"/"+written+".md"
		files := fstest.MapFS{file: {}, "docs/other/" + written + ".md": {}}
		for _, pattern := range []string{name, "docs/" + written + "/*.md", "**/{a," + written + "}/???.md"} {
			if !Match([]string{pattern}, file) || !Overlap([]string{pattern}, []string{file}) {
				t.Errorf("%+q does not match or overlap %+q", pattern, file)
			}
			if found, err := Find(files, pattern); err != nil || !slices.Equal(found, []string{file}) {
				t.Errorf("%+q finds %+q (%v)", pattern, found, err)
			}
		}
		if !Lists([]string{name}, file) || !EndsIn([]string{written + "/" + stored + ".md"}, file) || Respell(files, name) != file {
			t.Errorf("%+q is not taken for %+q", name, file)
		}
	}
	if Match([]string{"\u30ab"}, "\u30ab\u3099") {
		t.Error("a letter matches the same letter with a mark")
	}
}
