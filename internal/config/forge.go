package config

import (
	"net/url"
	"slices"
	"strings"
)

// Forge is a server that holds pull requests.
type Forge struct {
	Kind     ForgeKind `json:"kind" jsonschema:"Its software."`
	URL      string    `json:"url,omitempty" jsonschema:"Its web address. Default: https:// and the host."`
	TokenEnv string    `json:"token_env,omitempty" jsonschema:"The variable that holds your token for it."`
}

// ForgeKind is a forge's software.
type ForgeKind string

// The kinds of forge.
const (
	GitHub ForgeKind = "github"
	Gitea  ForgeKind = "gitea"
)

// Reviews says how a team takes part in a pull request's review.
type Reviews struct {
	Bots    []string `json:"bots,omitempty" jsonschema:"Accounts that are heard although they have no write access."`
	Replies Replies  `json:"replies,omitempty" jsonschema:"Whether replies are posted at once, after your approval, or never. Default: auto."`
}

// Replies says whether a team's replies are posted.
type Replies string

// The choices.
const (
	RepliesAuto Replies = "auto"
	RepliesAsk  Replies = "ask"
	RepliesOff  Replies = "off"
)

var (
	forgeKinds   = []ForgeKind{GitHub, Gitea}
	replyChoices = []Replies{RepliesAuto, RepliesAsk, RepliesOff}
)

func (r *Reviews) decode(n node) error {
	return n.decode(fields{"bots": into(&r.Bots, listOf(name)), "replies": into(&r.Replies, choice(replyChoices))})
}

func (d *decoder) forge(e entry) error {
	host := strings.ToLower(e.key)
	if strings.Contains(host, "/") {
		return e.fault("%q is not a host", e.key).Remedy("Name a forge by the host of your remote's URL, such as git.example.com.")
	}
	var f Forge
	err := e.value.decode(fields{"kind": into(&f.Kind, choice(forgeKinds)), "url": into(&f.URL, webAddress), "token_env": into(&f.TokenEnv, variable)})
	if err == nil && f.Kind == "" {
		return e.fault("the forge %s has no kind", host).Remedy("Add `kind: github` or `kind: gitea`.")
	}
	put(&d.config.Forges, host, f)
	return err
}

func choice[T ~string](choices []T) func(node) (T, error) {
	return func(n node) (T, error) {
		if value := T(strings.ToLower(n.narrow())); slices.Contains(choices, value) {
			return value, nil
		}
		var names []string
		for _, c := range choices {
			names = append(names, string(c))
		}
		return "", n.mustBe("one of "+strings.Join(names, ", "), Suggest(n.text, names))
	}
}

func webAddress(n node) (string, error) {
	u, err := url.Parse(n.narrow())
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || u.User != nil {
		return "", n.mustBe("a web address with no credentials", "Write it like https://git.example.com.")
	}
	return strings.TrimSuffix(u.String(), "/"), nil
}

func variable(n node) (string, error) {
	name := n.narrow()
	if name == "" || strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
	}) {
		return "", n.mustBe("the name of a variable", "Write it without a $, such as GITEA_TOKEN.")
	}
	return name, nil
}
