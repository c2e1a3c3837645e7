package turn

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tewake/tewake/internal/git"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// How the user's credentials become known, and how turns are kept free of them.

// LearnSecrets has masker mask the credentials in some files of the checkout, and in
// the environment files at its top. It spares the values that the project's own
// files hold anyway at the commit that ref names.
func LearnSecrets(ctx context.Context, repo *git.Repo, ref string, masker *redact.Masker, files []string) error {
	entries, _ := os.ReadDir(repo.Root) // what cannot be read reaches no agent either
	files = slices.Clone(files)
	for _, entry := range entries {
		if toolchain.MayBeEnvFile(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	// A key that a machine has made is masked without a search of the project.
	values := slices.DeleteFunc(redact.InEnv(os.Environ()), redact.LooksRandom)
	for _, name := range text.Union(files) {
		values = append(values, secretsInFile(os.DirFS(repo.Root), name)...)
	}
	return learn(ctx, repo, ref, masker, values)
}

// LearnTakenIn has masker mask the credentials in the private files that base has beyond
// start, the user's commit. --dirty took those in, so agents read them.
func LearnTakenIn(ctx context.Context, repo *git.Repo, masker *redact.Masker, start, base string) error {
	changes, err := repo.Changes(ctx, start, base)
	if err != nil {
		return err
	}
	changes = slices.DeleteFunc(changes, func(c git.Change) bool { return c.Status == git.Deleted || !toolchain.MayHoldOnlySecrets(c.Path) })
	if len(changes) == 0 {
		return nil
	}
	files, err := repo.Files(ctx, base)
	if err != nil {
		return err
	}
	var values []string
	for _, name := range git.Paths(changes) {
		// The user may have changed theirs since, and a filter may have encrypted the commit's.
		values = slices.Concat(values, secretsInFile(files, name), secretsInFile(os.DirFS(repo.Root), name))
	}
	return learn(ctx, repo, start, masker, values)
}

// learn has masker mask those of values that the project's files do not hold at ref.
func learn(ctx context.Context, repo *git.Repo, ref string, masker *redact.Masker, values []string) error {
	err := masker.Learn(values, func(values []string) ([]string, error) { return publicAmong(ctx, repo, ref, values) })
	if err != nil {
		return fmt.Errorf("tell credentials from ordinary values: %w", err)
	}
	return nil
}

func secretsInFile(files fs.FS, name string) []string {
	// Larger files are data, and not settings.
	const mostPrivateBytes, mostSettingsBytes = 1 << 20, 64 << 10
	read := func(most int64) []byte {
		if info, err := fs.Stat(files, name); err != nil || !info.Mode().IsRegular() || info.Size() > most {
			return nil
		}
		content, _ := fs.ReadFile(files, name) // what cannot be read reaches no agent either
		return content
	}
	switch {
	case toolchain.MayHoldOnlySecrets(name):
		return redact.InPrivateFile(name, read(mostPrivateBytes))
	case toolchain.MayBeSettings(name):
		return redact.InSettings(name, read(mostSettingsBytes))
	}
	return nil
}

// publicAmong returns the values that the project's files hold. One that is only in
// unpushed commits may be there by mistake, so it stays a secret unless it is a plain word.
func publicAmong(ctx context.Context, repo *git.Repo, ref string, values []string) ([]string, error) {
	commit, err := repo.Resolve(ctx, ref)
	if err != nil || commit == "" {
		return nil, err
	}
	tracked, err := repo.StringsIn(ctx, commit, values)
	if err != nil || len(tracked) == 0 {
		return nil, err
	}
	published, err := repo.LastPublished(ctx, commit)
	if err != nil || published == commit {
		return tracked, err
	}
	var public []string
	if published != "" {
		public, err = repo.StringsIn(ctx, published, tracked)
	}
	for _, value := range tracked {
		const mostLetters = 12
		if len(value) <= mostLetters && strings.TrimFunc(value, unicode.IsLower) == "" {
			public = append(public, value)
		}
	}
	return public, err
}

// learnCopies is LearnSecrets for the files that ws has been given. The user may have
// changed them since the run began, and a worker has its own.
func (l *Local) learnCopies(ctx context.Context, ws *workspace.Workspace) error {
	var changed []string
	for _, name := range ws.Copied() {
		info, err := os.Stat(filepath.Join(l.Repo.Root, name))
		if err != nil {
			continue
		}
		if seen, ok := l.learned.Load(name); !ok || !info.ModTime().Equal(seen.(os.FileInfo).ModTime()) {
			changed = append(changed, name)
			defer l.learned.Store(name, info) // not before its values are masked
		}
	}
	ref := "HEAD"
	if l.Worker != "" { // the branch of its clone never moves
		ref = "refs/remotes/origin/HEAD"
	}
	return LearnSecrets(ctx, l.Repo, ref, l.Masker, changed)
}

// Masked returns r without the credentials in its text.
func (r Request) Masked(masker *redact.Masker) Request {
	r.Prompt = masker.String(r.Prompt)
	r.FollowUp = masker.String(r.FollowUp)
	r.Wording = masker.String(r.Wording)
	r.Role.Instructions = masker.String(r.Role.Instructions)
	r.Files = slices.Clone(r.Files)
	for i := range r.Files {
		r.Files[i].Text = masker.String(r.Files[i].Text)
	}
	return r
}

// writeDiff writes a change for an agent to read. It has only the names of private
// files, which a tracked .env, or a file that --dirty took in, may be.
func (l *Local) writeDiff(ctx context.Context, out io.Writer, change Range) error {
	changes, err := l.Repo.Changes(ctx, change.From, change.To)
	if err != nil {
		return err
	}
	candidates := slices.DeleteFunc(git.Paths(changes), func(name string) bool { return !toolchain.NamedPrivate(name) })
	untracked, err := l.Repo.Untracked(ctx, candidates)
	if err != nil {
		return err
	}
	private := slices.DeleteFunc(candidates, func(name string) bool {
		_, missing := os.Lstat(filepath.Join(l.Repo.Root, name))
		isUsersOwn := missing == nil && slices.Contains(untracked, name)
		return !toolchain.IsEnvFile(name) && !isUsersOwn
	})
	for _, name := range private {
		if _, err := fmt.Fprintf(out, "The change to %s is not shown, since that file is private.\n", name); err != nil {
			return err
		}
	}
	to, err := l.Repo.Restore(ctx, change.To, change.From, private)
	if err != nil {
		return err
	}
	return l.Repo.Diff(ctx, out, change.From, to, git.DiffOptions{})
}

// WithoutCredentials returns snap, a child of parent, with the files put back to which it
// adds a known credential, and their names. A worker needs that: it pushes each
// commit, and nobody there can be asked.
func (l *Local) WithoutCredentials(ctx context.Context, ws *workspace.Workspace, parent string, snap workspace.Snapshot) (workspace.Snapshot, []string, error) {
	patch, w := io.Pipe()
	defer patch.Close() //nolint:errcheck // always nil
	go func() { w.CloseWithError(l.Repo.Patches(ctx, w, git.Span{Tip: snap.Commit, Not: []string{parent}})) }()
	names, err := toolchain.FilesAdding(patch, l.Masker.Finds)
	if err != nil || len(names) == 0 {
		return snap, nil, err
	}
	ws.Touch() // its files are no longer those of a commit
	restored, err := l.Repo.Restore(ctx, snap.Commit, parent, names)
	if err != nil {
		return snap, nil, err
	}
	tree, err := l.Repo.Tree(ctx, restored)
	if err != nil {
		return snap, nil, err
	}
	snap.Changes = slices.DeleteFunc(snap.Changes, func(c git.Change) bool { return slices.Contains(names, c.Path) })
	snap.Commit, err = l.Repo.Extend(ctx, parent, tree, "Leave out credentials") // with no parent that has them
	return snap, names, err
}
