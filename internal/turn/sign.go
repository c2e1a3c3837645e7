package turn

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/proc"
	"github.com/tewake/tewake/internal/text"
)

// signerPatience is how long one signature may take. It is the time that a person has
// to type a passphrase or to touch a key.
const signerPatience = time.Minute

// draft is a commit as the hooks left it.
type draft struct {
	tree, message string
	merge         string // its second parent, if any
}

// finish makes the drafts commits of the user's, outside the sandbox and without hooks,
// and returns the last one.
func (c *committing) finish(ctx context.Context, drafts []draft) (string, error) {
	signer, err := c.Repo.Signer(ctx)
	if err != nil {
		return "", err
	}
	if signer != nil && len(drafts) > 0 && c.req.BeforeSigning != nil {
		c.req.BeforeSigning(signer.Program)
	}
	tip := c.req.Parent
	for _, d := range drafts {
		parents := []string{tip}
		if d.merge != "" {
			parents = append(parents, d.merge)
		}
		if signer == nil {
			tip, err = c.Repo.CommitAsUser(ctx, d.tree, d.message, parents...)
		} else {
			tip, err = c.sign(ctx, signer, d, parents)
		}
		if err != nil {
			return "", err
		}
	}
	return tip, nil
}

// sign makes one signed commit. The signer gets nothing of the workspace's environment,
// in which PATH may lead to the project's programs.
func (c *committing) sign(ctx context.Context, signer *git.Signer, d draft, parents []string) (string, error) {
	args, err := c.Repo.SigningCommand(d.tree, parents...)
	if err != nil {
		return "", err
	}
	patience := min(signerPatience, c.req.Timeout/2)
	var stdout, stderr strings.Builder
	exit, err := c.Procs.Run(ctx, proc.Command{
		Args: args, Dir: c.Repo.Root, Env: proc.Without(proc.Environ(), c.Withheld...),
		Stdin: strings.NewReader(d.message), Stdout: &stdout, Stderr: &stderr, Timeout: patience,
	})
	const remedy = "Unlock or connect your key, so that `git commit-tree -S -m test 'HEAD^{tree}'` works with no prompt in the terminal. Then resume the run."
	switch {
	case errors.Is(err, proc.ErrTimeout):
		return "", fault.New("your commit signer, %s, gave no signature within %s; it may be waiting for a passphrase or a touch of the key",
			signer.Program, patience).Remedy(remedy)
	case err != nil:
		return "", err
	case exit.Code != 0:
		said := text.Line(c.Masker.String(stderr.String()), 600)
		return "", fault.New("your commit signer, %s, failed: %s", signer.Program, said).Remedy(remedy)
	}
	return strings.TrimSpace(stdout.String()), nil
}
