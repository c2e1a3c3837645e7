package fleet

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
)

func TestRepositoryIsTheSameHoweverItIsReached(t *testing.T) {
	for want, urls := range map[string][]string{
		"example.com/team/app": {"git@example.com:team/app.git", "https://user:secret@Example.com/team/app/", "ssh://git@example.com:2222/team/app.git", "example.com:/team/app",
			"https://user:100%zz@example.com/team/app"},
		"/srv/a:b": {"/srv/a:b.git", "file:///srv/a:b.git/"},
	} {
		for _, url := range urls {
			if got := Repository(url); got != want {
				t.Errorf("%s is %s, want %s", url, got, want)
			}
		}
	}
}

func TestSecretOf(t *testing.T) {
	for url, want := range map[string]string{
		"https://user:p@ss@example.com/a": "p@ss", "https://token@example.com/a": "token", "ssh://git@example.com/a": "", "git@example.com:a": "", "https://example.com/a@b": "",
	} {
		if got := secretOf(url); got != want {
			t.Errorf("%s holds %q, want %q", url, got, want)
		}
	}
}

func TestRosterPlacesWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRoster()
		one, two := Offer{Name: "one", Jobs: 1, Agents: []string{"a"}}, Offer{Name: "two", Jobs: 1, Agents: []string{"a", "b"}}
		r.update([]Offer{one, two})
		taken := make(chan string, 1)
		ask := func(n need) {
			go func() {
				name, _ := r.take(t.Context(), n) // it ends with the test
				taken <- name
			}()
		}
		expect := func(want, why string) {
			t.Helper()
			synctest.Wait()
			got := ""
			if len(taken) > 0 {
				got = <-taken
			}
			if got != want {
				t.Fatalf("%s: the work went to %q, want %q", why, got, want)
			}
		}
		ask(need{agent: "b"})
		expect("two", "only two has the agent")
		ask(need{agent: "a", home: "two"})
		expect("two", "a conversation stays with its worker")
		ask(need{agent: "b"})
		expect("", "two is full")
		r.giveBack("two", need{agent: "a"})
		r.giveBack("two", need{agent: "b"})
		expect("two", "two has room again")
		r.giveBack("two", need{agent: "b"})

		r.update([]Offer{one})
		ask(need{agent: "a", home: "two"})
		expect("one", "two is gone")
		r.giveBack("one", need{agent: "a"})
		ask(need{agent: "b"})
		expect("", "no worker has the agent")
		if agent, found := r.unserved(); agent != "b" || !found || r.jobs() != 1 {
			t.Errorf("unserved: %q, %v; jobs: %d", agent, found, r.jobs())
		}
	})
}

func TestNewWorkForAHolderEndsTheOld(t *testing.T) {
	l := newLeases()
	old, leave := l.occupy(t.Context(), "run", "task")
	context.AfterFunc(old, leave)
	fresh, leave := l.occupy(t.Context(), "run", "task")
	defer leave()
	if old.Err() == nil || fresh.Err() != nil {
		t.Errorf("the old work: %v; the new: %v", old.Err(), fresh.Err())
	}
}

func TestAParcelWritesOnlyInItsFolder(t *testing.T) {
	var content bytes.Buffer
	archive := tar.NewWriter(&content)
	if err := errors.Join(archive.WriteHeader(&tar.Header{Name: "../outside"}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	err := extract(tar.NewReader(&content), filepath.Join(dir, "logs"), os.O_TRUNC)
	if _, absent := os.Stat(filepath.Join(dir, "outside")); err == nil || absent == nil {
		t.Errorf("extract: %v; the file outside: %v", err, absent)
	}
	c := Coordinator{Options: Options{LogDir: dir}}
	if log := c.ownLog(reply{LogDir: "/logs"}, "/logs/../secret"); log != "" {
		t.Errorf("a worker named %s as a log", log)
	}
}
