package remote

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/slug"
	"github.com/tewake/tewake/internal/toolchain"
)

// Failure is a CI job that failed.
type Failure struct {
	Name    string `json:"name"`
	URL     string `json:"url,omitempty"`
	Excerpt string `json:"excerpt,omitempty"` // the part of its output that shows why
	Log     string `json:"log,omitempty"`     // the file with all of it, up to toolchain.MaxLogBytes
}

// failure saves a job's output. One whose log the forge will not give is still a failure.
func (r *Remote) failure(ctx context.Context, job forge.Job) (Failure, error) {
	f := Failure{Name: job.Name, URL: job.URL, Log: filepath.Join(r.LogDir, "ci", slug.Segment(job.ID)+".log")}
	if err := os.MkdirAll(filepath.Dir(f.Log), 0o700); err != nil {
		return f, err
	}
	file, err := os.OpenFile(f.Log, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return f, err
	}
	defer file.Close() //nolint:errcheck // it is read back below
	capped := toolchain.CapLog(file)
	masked := r.Masker.Writer(capped)
	err = r.Forge.Log(ctx, job, masked)
	if problem, ok := errors.AsType[*forge.Error](err); ok && (problem.Kind == forge.Refused || problem.Kind == forge.Auth) {
		job.Summary, err = job.Summary+"\nIts log could not be read: "+problem.Message, nil
	}
	if err := errors.Join(err, masked.Close(), capped.Close()); err != nil {
		return f, err
	}
	if size, err := file.Seek(0, io.SeekCurrent); err != nil {
		return f, err
	} else if size == 0 {
		f.Log = ""
	} else if f.Excerpt, err = toolchain.Excerpt(io.NewSectionReader(file, 0, size)); err != nil {
		return f, err
	}
	f.Excerpt = cmp.Or(f.Excerpt, r.Masker.String(job.Summary))
	return f, nil
}
