package app

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/config"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/fleet"
	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/forge/gitea"
	"github.com/tewake/tewake/internal/forge/github"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/remote"
)

var adapters = map[config.ForgeKind]func(forge.Options) (forge.Forge, error){
	config.GitHub: github.New,
	config.Gitea:  gitea.New,
}

const githubHost = "github.com"

// connect returns the remotes and the forge for work that began on branch. It
// makes no connection.
func (a *App) connect(ctx context.Context, cfg config.Config, branch string, needsForge bool) (r *remote.Remote, err error) {
	r = &remote.Remote{Repo: a.repo, Bots: cfg.Reviews.Bots, Masker: a.masker, Pace: remote.Pace{
		CI: time.Duration(cfg.Timeouts.CI), Grace: time.Duration(cfg.Timeouts.CIStart), Poll: time.Duration(cfg.Timeouts.Poll),
	}}
	if r.Push, r.Base, err = a.repo.Remotes(ctx, branch); err != nil || r.Push.Name == "" {
		return r, err
	}
	head, host, known := locate(cfg, r.Push)
	base, baseHost, _ := locate(cfg, r.Base)
	if baseHost != host { // an upstream elsewhere can take no pull request from here
		r.Base, base = r.Push, head
	}
	if r.NoForge = fmt.Sprintf("%s is on no forge that tewake knows; `forges` in your own tewake.yaml adds one", r.Push.Name); known == nil || !needsForge {
		return r, nil
	}
	token, source, err := forgeToken(ctx, host, *known)
	if err != nil {
		return nil, err
	}
	a.masker.Add(token)
	r.NoForge, r.Login = "", "The token is that of "+source+"; renew it, or give it the rights that it lacks."
	r.Forge, err = adapters[known.Kind](forge.Options{URL: cmp.Or(known.URL, "https://"+host), Token: token, Repo: base, Head: head})
	return r, err
}

// locate returns a remote's repository and, if its host is a known forge, that.
func locate(cfg config.Config, r git.Remote) (forge.Repo, string, *config.Forge) {
	for _, url := range r.URLs {
		address, ok := remote.ParseAddress(url)
		if address.Host == "ssh."+githubHost {
			address.Host = githubHost
		}
		for _, host := range []string{net.JoinHostPort(address.Host, address.Port), address.Host} {
			if f, configured := cfg.Forges[host]; ok && configured {
				return address.Repo, host, &f
			} else if host == githubHost {
				return address.Repo, host, &config.Forge{Kind: config.GitHub}
			}
		}
	}
	return forge.Repo{}, "", nil
}

// forgeToken returns the user's token for a forge, and where it came from. The
// usual variables of github.com serve no other host.
func forgeToken(ctx context.Context, host string, f config.Forge) (token, source string, err error) {
	var names []string
	switch {
	case f.TokenEnv != "":
		names = []string{f.TokenEnv}
	case f.Kind == config.Gitea:
		names = []string{"GITEA_TOKEN"}
	case host == githubHost:
		names = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	default:
		names = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	}
	for _, name := range names {
		if token = strings.TrimSpace(os.Getenv(name)); token != "" {
			return token, name, nil
		}
	}
	remedy := "Set " + names[0]
	if f.Kind == config.GitHub && f.TokenEnv == "" {
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		if out, err := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname="+host).Output(); err == nil && strings.TrimSpace(string(out)) != "" {
			return strings.TrimSpace(string(out)), "`gh auth token`", nil
		}
		remedy += " or log in with `gh auth login`"
	}
	return "", "", fault.New("there is no token for %s", host).Remedy("%s. `tewake ship --no-pr` pushes without one.", remedy)
}

// tokenVariables returns the names of the configured forges' tokens, and of Temporal's credentials.
func tokenVariables(cfg config.Config) (names []string) {
	names = slices.Clone(fleet.Credentials)
	for _, f := range cfg.Forges {
		if f.TokenEnv != "" {
			names = append(names, f.TokenEnv)
		}
	}
	return names
}
