package remote

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tewake/tewake/internal/forge"
	"github.com/tewake/tewake/internal/redact"
	"github.com/tewake/tewake/internal/toolchain"
)

// recordingForge has one job's log, and keeps the reply that it is given.
type recordingForge struct {
	forge.Forge
	log, reply string
}

func (f *recordingForge) Log(_ context.Context, _ forge.Job, w io.Writer) error {
	_, err := io.WriteString(w, f.log)
	return err
}

func (*recordingForge) Comments(context.Context, int) ([]forge.Comment, error) { return nil, nil }

func (f *recordingForge) Reply(_ context.Context, _ int, _ forge.Comment, body string) error {
	f.reply = body
	return nil
}

func TestAReplyHoldsNoSecret(t *testing.T) {
	f := &recordingForge{}
	r := &Remote{Forge: f, Masker: redact.FromEnv([]string{"A_TOKEN=made-up-value"})}
	err := r.Reply(t.Context(), 1, forge.Comment{ID: "7"}, "made-up-value ghp_"+strings.Repeat("a1", 18))
	if err != nil || !strings.HasPrefix(f.reply, "[redacted] [a secret]\n") {
		t.Errorf("the reply is %q (%v)", f.reply, err)
	}
}

func TestAJobsLogIsCapped(t *testing.T) {
	f := &recordingForge{log: strings.Repeat(strings.Repeat("x", 9999)+"\n", 500) + "error: the end\n"}
	failure, err := (&Remote{Forge: f, LogDir: t.TempDir()}).failure(t.Context(), forge.Job{ID: "1"})
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadFile(failure.Log)
	if err != nil || len(stored) > toolchain.MaxLogBytes || !strings.HasSuffix(failure.Excerpt, "error: the end") {
		t.Errorf("%d bytes are stored (%v), with the excerpt %q", len(stored), err, failure.Excerpt)
	}
}
