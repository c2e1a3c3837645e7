package gitea

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tewake/tewake/internal/forge/rest"
)

// level is a right to a repository or to one of its units.
type level string

func (l level) writes() bool { return l == "write" || l == "admin" || l == "owner" }

type team struct {
	ID         int64
	Permission level
	Units      map[string]level `json:"units_map"`
}

func (t team) pushes() bool {
	return t.Permission == "owner" || t.Permission == "admin" || t.Units["repo.code"].writes()
}

func (c *client) CanWrite(ctx context.Context, login string) (bool, error) {
	writes, err := c.canWrite(ctx, login)
	return writes, c.rest.Explain(ctx, "look up the rights of "+login, err)
}

func (c *client) canWrite(ctx context.Context, login string) (bool, error) {
	if login == "" {
		return false, nil
	}
	var rights struct{ Permission level }
	err := c.get(ctx, c.path("collaborators/%s/permission", url.PathEscape(login)), &rights)
	switch {
	case rest.Is(err, http.StatusNotFound):
		return false, nil
	case err != nil && !rest.Is(err, http.StatusForbidden):
		return false, err
	case rights.Permission.writes():
		return true, nil
	}

	// Only administrators get that answer, and it leaves out what a team may do with
	// the code alone. But all who can push are among those who can be assigned.
	var assignees []user
	if err := c.get(ctx, c.path("assignees"), &assignees); err != nil || !has(assignees, login) {
		return false, err
	}
	var teams []team
	err = c.get(ctx, c.path("teams"), &teams)
	if rest.Is(err, http.StatusMethodNotAllowed) { // a person's repository, whose assignees are its writers
		return true, nil
	}
	if err != nil {
		return false, err
	}
	return c.assigneeWrites(ctx, login, teams, rights.Permission != "")
}

// assigneeWrites decides for an assignee in an organization, where the members of
// teams that only read can be assigned too. notCollaborator says that login is
// known to have no write access but a team's.
func (c *client) assigneeWrites(ctx context.Context, login string, teams []team, notCollaborator bool) (bool, error) {
	mayRead, mayPush := false, !notCollaborator
	for _, t := range teams {
		members, err := all[user](ctx, c, fmt.Sprintf("teams/%d/members", t.ID))
		hidden := rest.Is(err, http.StatusForbidden, http.StatusNotFound) // from all but its members and the owners
		switch {
		case err != nil && !hidden:
			return false, err
		case t.pushes() && has(members, login):
			return true, nil
		case t.pushes():
			mayPush = mayPush || hidden
		default:
			mayRead = mayRead || hidden || has(members, login)
		}
	}
	if !mayRead || !mayPush {
		return !mayRead, nil
	}

	var inOrg struct {
		Owner bool `json:"is_owner"`
	}
	err := c.get(ctx, fmt.Sprintf("users/%s/orgs/%s/permissions", url.PathEscape(login), c.repo.Owner), &inOrg)
	if inOrg.Owner || err != nil && !rest.Is(err, http.StatusForbidden, http.StatusNotFound) {
		return inOrg.Owner, err
	}
	return false, rest.Refuse("they may be in a team that only reads, and Gitea shows a team's members only to each other and to the organization's owners")
}

func has(users []user, login string) bool {
	return slices.ContainsFunc(users, func(u user) bool { return strings.EqualFold(u.Login, login) })
}
