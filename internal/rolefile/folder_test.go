package rolefile

import (
	"slices"
	"testing"
)

func TestRead(t *testing.T) {
	for _, tc := range []struct {
		header  string
		replace bool
		ignored []string
	}{
		{header: ""},
		{header: "---\nreplace: true\n---\n", replace: true},
		{header: "---\nReplace: \"Yes\"\n---\n", replace: true},
		{header: "---\nreplace:true\n---\n", replace: true},
		{header: "---\nreplace：ｔｒｕｅ\n---\n", replace: true},
		{header: "---\nreplace: false\nname: a\ndescription: b\n---\n"},
		{header: "---\n# replace: true\n---\n"},
		{header: "---\nwrites: ['**']\nmodel: opus\nreplce: true\n---\n", ignored: []string{"model", "replce", "writes"}},
	} {
		t.Run(tc.header, func(t *testing.T) {
			f, err := Read(project(t, map[string]string{PathOf("planner"): tc.header + "Plan less.\n"}), "planner")
			must(t, err)
			if f.Body != "Plan less." || f.Model != "" || f.Replace != tc.replace || !slices.Equal(f.Ignored, tc.ignored) {
				t.Errorf("got %+v, want replace %v and %q ignored", f, tc.replace, tc.ignored)
			}
		})
	}
}

func TestReplaceIsTrueOrFalse(t *testing.T) {
	_, err := Read(project(t, map[string]string{PathOf("planner"): "---\nreplace: partly\n---\nPlan less."}), "planner")
	wantFault(t, err, PathOf("planner"), `"partly"`)
}

func TestNames(t *testing.T) {
	for name, tc := range map[string]struct {
		files map[string]string
		want  []string
		cause string
	}{
		"no folder":            {},
		"a file in its way":    {files: map[string]string{".orchestrator": ""}},
		"hidden files":         {files: map[string]string{PathOf("b"): "", PathOf("a"): "", PathOf(".#a"): "", PathOf("a") + "~": ""}, want: []string{"a", "b"}},
		"a linked folder":      {files: map[string]string{Folder: "-> ../team", "team/a.md": ""}, want: []string{"a"}},
		"saved by Notepad":     {files: map[string]string{PathOf("a") + ".txt": ""}, cause: "a.md.txt is not read"},
		"capitals":             {files: map[string]string{Folder + "/a.MD": ""}, cause: "a.MD is not read"},
		"a file for a folder":  {files: map[string]string{Folder: ""}, cause: "cannot be listed"},
		"a link to the parent": {files: map[string]string{Folder: "-> ../.."}, cause: "leaves the project"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Names(project(t, tc.files))
			if tc.cause != "" {
				wantFault(t, err, tc.cause)
			} else if err != nil || !slices.Equal(got, tc.want) {
				t.Errorf("got %q (%v), want %q", got, err, tc.want)
			}
		})
	}
}
