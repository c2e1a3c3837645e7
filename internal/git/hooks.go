package git

import (
	"context"
	"strings"
)

// HooksPath returns the user's core.hooksPath, or "".
func (r *Repo) HooksPath(ctx context.Context) (string, error) {
	config, err := r.settings(ctx)
	return config.get("core.hookspath"), err
}

// HooksPathIn returns the core.hooksPath of a configuration file, or "".
func (r *Repo) HooksPathIn(ctx context.Context, file string) (string, error) {
	out, err := r.git(ctx, "config", "--file", file, "--get", "core.hooksPath")
	if saidNo(err) {
		err = nil
	}
	return strings.TrimSpace(out), err
}
