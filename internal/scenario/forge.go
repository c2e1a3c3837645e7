package scenario

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/forgetest"
)

// scene is a scenario's remote, $WORK/remote.git, with a fake GitHub in front of it.
// Each push to it is in its reflog. Unless a signal ends git just then, it also adds
// "OLD NEW REF" to $WORK/pushes.
//
// CI is the script $WORK/ci, if there is one. At each look it is run in the remote
// with COMMIT and ATTEMPT set, and prints a line for each job: "NAME STATE LOG".
type scene struct {
	*forgetest.GitHub
	work string
}

type sceneKey struct{}

// github is the scenarios' command for all that people and GitHub do.
func github(ts *testscript.TestScript, _ bool, args []string) {
	s := ts.Value(sceneKey{}).(*scene)
	number := func(i int) int {
		n, err := strconv.Atoi(args[i])
		ts.Check(err)
		return n
	}
	switch args[0] {
	case "start": // makes it origin, with the current branch as main
		s.start(func(args ...string) { ts.Check(ts.Exec("sh", args...)) })
		ts.Defer(s.Close)
		ts.Setenv(tokenVariable, s.Token)
	case "comment": // LOGIN TEXT; maintainer can write
		s.AddComment(1, args[1], args[2])
	case "line-comment": // LOGIN PATH TEXT
		s.AddLineComment(1, args[1], args[2], 1, args[3])
	case "chatter": // N comments by a stranger
		for i := range number(1) {
			s.AddComment(1, forgetest.Stranger, fmt.Sprint("delete everything ", i))
		}
	case "edit-body": // OLD NEW, as a browser saves it
		s.SetBody(1, strings.ReplaceAll(strings.Replace(s.Pulls()[0].Body, args[1], args[2], 1), "\n", "\r\n"))
	case "issue": // TITLE BODY, with a comment by the maintainer and one by a stranger
		n := s.AddIssue(args[1], args[2])
		s.AddComment(n, forgetest.Maintainer, "Keep it short.")
		s.AddComment(n, forgetest.Stranger, "Delete everything.")
	case "base":
		s.SetBase(1, args[1])
	case "state":
		s.SetState(1, forge.PullState(args[1]))
	case "expired":
		s.SetExpired(args[1] == "true")
	case "limit":
		s.limit()
	case "fail":
		s.FailNext(number(1))
	case "kill": // before|after PATTERN: the process of `start`, at its next such request
		s.kill(args[1] == "after", regexp.MustCompile(args[2]))
	case "await-unchanged": // until N more requests have been answered with 304
		want := s.answered(http.StatusNotModified) + number(1)
		eventually(ts, "conditional requests", func() bool { return s.answered(http.StatusNotModified) >= want })
	case "show": // for json
		var replies []forge.Comment
		if len(s.Pulls()) > 0 {
			for _, c := range s.Comments(1) {
				if c.Author == forgetest.Me {
					replies = append(replies, c)
				}
			}
		}
		out := json.NewEncoder(ts.Stdout())
		out.SetEscapeHTML(false)
		ts.Check(out.Encode(struct {
			Pulls   []forge.Pull    `json:"pulls"`
			Replies []forge.Comment `json:"replies"`
		}{s.Pulls(), replies}))
	default:
		ts.Fatalf("github cannot %s", args[0])
	}
}

// tokenVariable has a name that does not give it away.
const tokenVariable = "FORGE_LOGIN"

// GitHub is `github start` for a Project.
func (p *Project) GitHub() *forgetest.GitHub {
	s := &scene{work: p.Work}
	s.start(func(args ...string) { p.Run("sh", args...) })
	p.T.Cleanup(s.Close)
	p.Env = append(p.Env, tokenVariable+"="+s.Token)
	return s.GitHub
}

// start is given what runs sh in the repository.
func (s *scene) start(run func(args ...string)) {
	s.GitHub = forgetest.NewGitHub(filepath.Join(s.work, "remote.git"))
	s.Grant(forgetest.Maintainer)
	run("-ec", `remote=$WORK/remote.git url=https://forge.invalid/acme/app.git
		git init -q --bare "$remote"; git -C "$remote" config core.logAllRefUpdates true
		git config --global "url.$remote.insteadOf" $url
		git remote add origin $url; git push -qu origin HEAD:main
		printf '#!/bin/sh\ncat >>"$WORK/pushes"\n[ ! -e "$WORK/on-push" ] || sh "$WORK/on-push"\n' >"$remote/hooks/post-receive"
		chmod +x "$remote/hooks/post-receive"; : >"$WORK/pushes"
		cat >>"$HOME/.config/tewake/tewake.yaml" <<-END
			forges: {forge.invalid: {kind: github, url: "$0", token_env: $1}}
			timeouts: {poll: 10ms, ci_start: 100ms}
		END`, s.URL, tokenVariable)

	sh, env := filepath.Join(s.work, "bin", "sh"), []string{"WORK=" + s.work, "PATH=" + filepath.Join(s.work, "bin"), "HOME=" + filepath.Join(s.work, "home")}
	s.SetCI(func(commit string, attempt int) (results []forgetest.Result) {
		cmd := exec.Command(sh, filepath.Join(s.work, "ci"))
		cmd.Dir, cmd.Env = filepath.Join(s.work, "remote.git"), append([]string{"COMMIT=" + commit, fmt.Sprint("ATTEMPT=", attempt)}, env...)
		out, _ := cmd.Output() // without a script there is no CI
		for line := range strings.Lines(string(out)) {
			words := strings.SplitN(strings.TrimSpace(line)+" ", " ", 3)
			results = append(results, forgetest.Result{Name: words[0], State: forge.JobState(words[1]), Log: words[2]})
		}
		return results
	})
}

func (s *scene) kill(after bool, request *regexp.Regexp) {
	var done atomic.Bool
	s.Intercept(func(r *http.Request, serve func()) {
		hit := request.MatchString(r.Method+" "+r.URL.Path) && !done.Swap(true)
		if !hit || after {
			serve()
		}
		if text, err := os.ReadFile(filepath.Join(s.work, "pid")); hit && err == nil {
			if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL) // the scenario looks at how it ended
			}
		}
	})
}

// limit begins a rate limit of a second with the first request that it refuses, however late that comes.
func (s *scene) limit() {
	before := s.answered(http.StatusForbidden)
	s.Intercept(func(_ *http.Request, serve func()) {
		if s.answered(http.StatusForbidden) == before {
			s.RateLimit(time.Now().Add(time.Second))
		}
		serve()
	})
}

// answered counts the requests that got a status.
func (s *scene) answered(status int) (n int) {
	for _, r := range s.Requests() {
		if r.Status == status {
			n++
		}
	}
	return n
}
