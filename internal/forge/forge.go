// Package forge defines what tewake needs from the server that holds a project's
// pull requests. Each adapter is a package below this one.
package forge

import (
	"context"
	"io"
	"time"
)

// Forge is one repository on a forge. It is safe for concurrent use.
//
// A method makes no second try, so that a write is never doubled. An error is
// ctx's or an *Error. Lists are read to their last page, and a read that was
// made before is conditional where the forge allows.
type Forge interface {
	// FindPull returns the open pull request from a branch of the head repository,
	// or else the newest that is not open, or else the zero Pull.
	FindPull(ctx context.Context, branch string) (Pull, error)
	Pull(ctx context.Context, number int) (Pull, error)
	// OpenPull opens one that is ready where the repository allows no drafts.
	OpenPull(ctx context.Context, p NewPull) (Pull, error)
	// EditPull sets the title and the body of p, and leaves it a draft if it is one.
	EditPull(ctx context.Context, p Pull) error
	// MarkReady makes a draft ready for review.
	MarkReady(ctx context.Context, p Pull) error

	// Jobs returns the latest result of each CI job on exactly that commit, and
	// none for a commit that the forge does not have.
	Jobs(ctx context.Context, commit string) ([]Job, error)
	// Log copies a job's output to w. It writes nothing if the forge has none.
	// An error of w's is returned wrapped, not as an *Error.
	Log(ctx context.Context, job Job, w io.Writer) error
	// Rerun starts again those of the failed jobs that it can, and returns them.
	// Their new results will have new IDs, and the old ones may show until then.
	// It cannot start a job while another of the same workflow is pending.
	Rerun(ctx context.Context, failed []Job) ([]Job, error)

	// Comments returns all that was published on a pull request, oldest first:
	// comments, reviews that have a text, and comments on lines.
	Comments(ctx context.Context, pull int) ([]Comment, error)
	// CanWrite reports whether an account may push to the repository. The error
	// is Refused where the forge does not tell that to the token's own account.
	CanWrite(ctx context.Context, login string) (bool, error)
	// Reply posts one comment: in the thread of to where there is one and the
	// forge allows, and otherwise on the pull request.
	Reply(ctx context.Context, pull int, to Comment, body string) error

	Issue(ctx context.Context, number int) (Issue, error)
}

// Options says which repository an adapter works on.
type Options struct {
	// URL is the forge's web address, such as https://github.com. The token goes
	// to its API and nowhere else, whatever a reply links or redirects to.
	URL, Token string
	// Repo has the pull requests and Head their branches: a fork, or Repo again.
	Repo, Head Repo
}

// Repo names a repository on its forge.
type Repo struct{ Owner, Name string }

// PullState is where a pull request stands.
type PullState string

// The states of a pull request.
const (
	Open   PullState = "open"
	Closed PullState = "closed"
	Merged PullState = "merged"
)

// Pull is a pull request as the forge reported it.
type Pull struct {
	Number int       `json:"number"`
	ID     string    `json:"id,omitempty"` // for the adapter
	URL    string    `json:"url"`
	State  PullState `json:"state"`
	Draft  bool      `json:"draft"`
	// Title is without any prefix by which the forge marks a draft.
	Title string `json:"title"`
	Body  string `json:"body"`
	Base  string `json:"base"` // a branch
	Head  string `json:"head"` // a commit
	// Conflicts is true only if the forge knows that it cannot be merged into Base.
	// It may lag behind a push, and Gitea does not tell it of a draft.
	Conflicts bool `json:"conflicts,omitempty"`
}

// NewPull is a pull request to open.
type NewPull struct {
	Branch, Base string
	Title, Body  string
	Draft        bool
}

// JobState is how a CI job stands.
type JobState string

// The states of a job. One that was skipped or is neutral has passed; one that
// was cancelled or ran out of time has failed.
const (
	Pending JobState = "pending"
	Passed  JobState = "passed"
	Failed  JobState = "failed"
)

// Job is a check run or a commit status.
type Job struct {
	// ID names this result. Name is the same from commit to commit, and jobs of
	// different workflows may share one.
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	State JobState `json:"state"`
	URL   string   `json:"url,omitempty"`
	// Summary is what the job says of itself, for when there is no log.
	Summary string `json:"summary,omitempty"`
}

// Comment is something that an account wrote on a pull request.
type Comment struct {
	// ID is unique among all kinds of comment, and holds only letters, digits and hyphens.
	ID     string    `json:"id"`
	Author string    `json:"author"`
	Body   string    `json:"body"`
	URL    string    `json:"url,omitempty"`
	At     time.Time `json:"at"`
	// Path, Line and Hunk locate a comment on a line, and Thread is the ID of the
	// comment that began its thread, which may be this one.
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Hunk   string `json:"hunk,omitempty"`
	Thread string `json:"thread,omitempty"`
}

// Issue is an issue of the repository.
type Issue struct {
	Number   int
	URL      string
	Title    string
	Body     string
	Comments []Comment
}
