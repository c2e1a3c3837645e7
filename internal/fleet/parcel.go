package fleet

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/tewake/tewake/internal/git"
)

// A parcel's content is a tar archive: a JSON document, and then files.

const documentName = "document.json"

// packing is what goes into a parcel.
type packing[T request | reply] struct {
	document T
	files    map[string]string // paths on this machine, by their names in the parcel
	commits  []string
}

func (p packing[T]) wrap(ctx context.Context, repo *git.Repo, scope, name string) (parcel string, err error) {
	spool, err := os.CreateTemp("", "tewake-parcel-") // git must be told the size first
	if err != nil {
		return "", err
	}
	defer spool.Close() //nolint:errcheck // its content is in git by then
	if err := errors.Join(os.Remove(spool.Name()), p.write(spool)); err != nil {
		return "", err
	}
	size, err := spool.Seek(0, io.SeekCurrent)
	if err != nil {
		return "", err
	}
	return repo.Wrap(ctx, scope, name, io.NewSectionReader(spool, 0, size), size, p.commits)
}

func (p packing[T]) write(w io.Writer) error {
	document, err := json.Marshal(p.document)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(w)
	if err := archive.WriteHeader(&tar.Header{Name: documentName, Size: int64(len(document))}); err != nil {
		return err
	}
	if _, err := archive.Write(document); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		if err := addFile(archive, name, p.files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

func addFile(archive *tar.Writer, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // only read
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name, Size: info.Size()}); err != nil {
		return err
	}
	_, err = io.CopyN(archive, file, info.Size())
	return err
}

// unwrap returns a parcel's document, and writes its files below dir, which no
// name can leave. flag is os.O_APPEND or os.O_TRUNC.
func unwrap[T request | reply](ctx context.Context, repo *git.Repo, parcel, dir string, flag int) (T, error) {
	return read[T](ctx, repo, parcel, func(files *tar.Reader) error { return extract(files, dir, flag) })
}

// readDocument returns a parcel's document, and leaves its files in it.
func readDocument[T request | reply](ctx context.Context, repo *git.Repo, parcel string) (T, error) {
	return read[T](ctx, repo, parcel, func(*tar.Reader) error { return nil })
}

func read[T request | reply](ctx context.Context, repo *git.Repo, parcel string, take func(files *tar.Reader) error) (document T, err error) {
	content, w := io.Pipe()
	defer content.Close() //nolint:errcheck // always nil
	go func() { w.CloseWithError(repo.Unwrap(ctx, w, parcel)) }()
	archive := tar.NewReader(content)
	if _, err = archive.Next(); err == nil {
		err = json.NewDecoder(archive).Decode(&document)
	}
	if err == nil {
		err = take(archive)
	}
	if err != nil {
		return document, fmt.Errorf("open the parcel %s: %w", git.Short(parcel), err)
	}
	return document, nil
}

func extract(archive *tar.Reader, dir string, flag int) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close() //nolint:errcheck // only a handle
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := root.MkdirAll(path.Dir(header.Name), 0o700); err != nil {
			return err
		}
		file, err := root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|flag, 0o600)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, archive)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
}
