package web

import (
	"io"
	"reflect"
	"strings"
	"testing"
)

func patchOf(diff string) patch {
	return readPatch(strings.Clone, func(w io.Writer) error {
		_, err := io.WriteString(w, diff)
		return err
	})
}

func TestPatch(t *testing.T) {
	got := patchOf(`diff --git a/a b/c.sql b/a b/c.sql
index 1..2 100644
--- a/a b/c.sql
+++ b/a b/c.sql
@@ -7,2 +9,2 @@ f
 same
--- a comment
+new
diff --git a/old "b/\350\265\244"
rename from old
`)
	want := patch{Files: []*patchFile{
		{Name: "a b/c.sql", Added: 1, Removed: 1, Lines: []patchLine{
			{"note", 0, 0, "@@ -7,2 +9,2 @@ f"}, {"same", 7, 9, " same"}, {"remove", 8, 0, "--- a comment"}, {"add", 0, 10, "+new"},
		}},
		{Name: "赤", Lines: []patchLine{{"note", 0, 0, "rename from old"}}},
	}}
	if !reflect.DeepEqual(got, want) {
		for _, file := range got.Files {
			t.Logf("%+v", *file)
		}
		t.Error("those are not the files of the diff")
	}
}

func TestALongPatchSaysThatItIsCut(t *testing.T) {
	for _, added := range []string{strings.Repeat("+a\n", mostPatchLines), "+" + strings.Repeat("a", mostPatchBytes)} {
		if p := patchOf("diff --git a/a b/a\n@@ -0,0 +1 @@\n" + added); !p.Cut || len(p.Files) != 1 {
			t.Errorf("cut is %v, with %d files", p.Cut, len(p.Files))
		}
	}
}
