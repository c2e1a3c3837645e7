package fleet

import (
	"archive/tar"
	"bytes"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzRepository(f *testing.F) {
	f.Add("team/app")
	f.Add("a b/100%/ä#1")
	f.Add("a/../b//")
	f.Fuzz(func(t *testing.T, dir string) {
		if strings.Contains(":"+dir, "://") {
			t.Skip() // git would take that for a URL
		}
		dir = strings.TrimRight(dir, "/")
		want := Repository("git@Example.com:" + dir)
		for _, u := range []url.URL{
			{Scheme: "ssh", User: url.User("git"), Host: "example.com:2222", Path: "/" + dir},
			{Scheme: "https", User: url.UserPassword("me", "p@ss/word"), Host: "EXAMPLE.com", Path: "/" + dir + "/"},
		} {
			if got := Repository(u.String()); got != want {
				t.Errorf("%s is the repository %q, want %q", &u, got, want)
			}
		}
	})
}

func FuzzParcel(f *testing.F) {
	for _, name := range []string{"logs/task-1.jsonl", "../out", "a/../../out", "a/", "日本語"} {
		f.Add(name, []byte("content"))
	}
	f.Fuzz(func(t *testing.T, name string, content []byte) {
		parent := t.TempDir()
		source, dir := filepath.Join(parent, "source"), filepath.Join(parent, "in")
		if err := os.WriteFile(source, content, 0o600); err != nil {
			t.Fatal(err)
		}
		var parcel bytes.Buffer
		if path.IsAbs(name) || strings.Count(name, "..") > 2 || (packing[reply]{files: map[string]string{name: source}}).write(&parcel) != nil {
			t.Skip() // or a failure could write beyond the test's folder
		}
		archive := tar.NewReader(&parcel)
		if first, err := archive.Next(); err != nil || first.Name != documentName {
			t.Fatalf("the parcel begins with %v: %v", first, err)
		}
		err := extract(archive, dir, os.O_TRUNC)
		if beside, _ := os.ReadDir(parent); len(beside) != 2 {
			t.Errorf("%q has left its folder: %v", name, beside)
		}
		if got, _ := os.ReadFile(filepath.Join(dir, name)); err == nil && !bytes.Equal(got, content) {
			t.Errorf("%q arrived as %q, want %q", name, got, content)
		}
	})
}
