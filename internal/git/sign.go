package git

import (
	"cmp"
	"context"
	"strings"
)

// Signer is the program with which the user signs commits.
type Signer struct {
	Program string
}

// Signer returns the user's signer, or nil if they do not sign their commits.
func (r *Repo) Signer(ctx context.Context) (*Signer, error) {
	signs, err := r.git(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil || strings.TrimSpace(signs) != "true" {
		return nil, err
	}
	config, err := r.settings(ctx)
	if err != nil {
		return nil, err
	}
	format := cmp.Or(config.get("gpg.format"), "openpgp")
	program := config.get("gpg." + format + ".program")
	switch format {
	case "ssh":
		program = cmp.Or(program, "ssh-keygen")
	case "x509":
		program = cmp.Or(program, "gpgsm")
	default:
		program = cmp.Or(program, config.get("gpg.program"), "gpg")
	}
	return &Signer{Program: program}, nil
}

// CommitAsUser is Commit for what other people will see. It keeps the message as it is,
// and leaves the identity to git, which may take it from the user's account.
func (r *Repo) CommitAsUser(ctx context.Context, tree, message string, parents ...string) (string, error) {
	return r.commitTree(ctx, call{stdin: message}, tree, parents...)
}

// SigningCommand returns the command line that makes a signed commit of tree in the
// user's name, without hooks. It reads the message, and prints the commit's ID. The
// caller runs it in Root, since a signer may wait for a person and needs watching.
func (r *Repo) SigningCommand(tree string, parents ...string) ([]string, error) {
	if err := requireIDs(append([]string{tree}, parents...)...); err != nil {
		return nil, err
	}
	args := []string{r.program, "--git-dir=" + r.gitDir, "--work-tree=" + r.Root}
	for _, setting := range overrides {
		args = append(args, "-c", setting)
	}
	args = append(args, "-c", messageEncoding, "commit-tree", "--gpg-sign", tree)
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return args, nil
}

// Message returns the whole message of commit, byte for byte.
func (r *Repo) Message(ctx context.Context, commit string) (string, error) {
	if err := requireIDs(commit); err != nil {
		return "", err
	}
	object, err := r.git(ctx, "cat-file", "commit", commit)
	_, message, _ := strings.Cut(object, "\n\n")
	return message, err
}
