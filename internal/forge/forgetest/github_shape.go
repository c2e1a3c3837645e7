package forgetest

import (
	"fmt"
	"strings"
)

// This file fills in what GitHub's OpenAPI description requires of a reply and
// tewake does not read.

const longAgo = "2020-01-01T00:00:00Z"

// fill sets each of the named fields of o to v.
func fill(o object, v any, names string) {
	for name := range strings.FieldsSeq(names) {
		o[name] = v
	}
}

// entity returns an object with its IDs and addresses: url, and NAME_url for each link.
func (g *GitHub) entity(kind string, id int64, links string) object {
	o := object{"id": id, "node_id": nodeID(kind, id), "url": g.link(kind, id)}
	for name := range strings.FieldsSeq(links) {
		o[name+"_url"] = g.link(kind, id) + "/" + name
	}
	return o
}

func nodeID(kind string, id int64) string { return fmt.Sprintf("%s_%d", kind, id) }

func (g *GitHub) link(kind string, id int64) string { return fmt.Sprintf("%s/%s/%d", g.URL, kind, id) }

func (g *GitHub) links(names string) object {
	o := object{}
	fill(o, object{"href": g.URL}, names)
	return o
}

func (g *GitHub) userJSON(login string) object {
	o := g.entity("user", 1, "avatar events followers following gists html organizations received_events repos starred subscriptions")
	o["login"], o["type"], o["site_admin"], o["gravatar_id"] = login, "User", false, nil
	return o
}

func (g *GitHub) repoJSON(r *repository) object {
	o := g.entity("repository", r.id, `archive assignees blobs branches clone collaborators comments commits compare
		contents contributors deployments downloads events forks git git_commits git_refs git_tags hooks html
		issue_comment issue_events issues keys labels languages merges milestones notifications pulls releases ssh
		stargazers statuses subscribers subscription svn tags teams trees`)
	o["name"], o["full_name"], o["owner"] = Name, r.owner+"/"+Name, g.userJSON(r.owner)
	o["fork"], o["default_branch"] = r.owner != Owner, "main"
	fill(o, nil, "description homepage language license mirror_url")
	fill(o, false, "private archived disabled has_downloads has_issues has_pages has_projects has_wiki")
	fill(o, 0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count")
	fill(o, longAgo, "created_at updated_at pushed_at")
	return o
}
