package turn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tewake/tewake/internal/toolchain"
	"github.com/tewake/tewake/internal/workspace"
)

// prompt returns what the agent is told. The inputs folder differs from
// workspace to workspace, so it comes last.
func (r Request) prompt(inputs string, resumed bool) string {
	var parts []string
	if r.FollowUp == "" || r.Conversation.ID == "" {
		parts = append(parts, r.Prompt)
	}
	if r.FollowUp != "" {
		parts = append(parts, r.FollowUp)
	}
	if resumed {
		parts = append(parts, "An earlier try at this request was cut short. Whatever it changed is still in the working directory: look before you redo anything, then finish.")
	}
	if len(r.Files) > 0 {
		list := "## Input files\n"
		for _, f := range r.Files {
			list += "\n- " + filepath.Join(inputs, f.Name)
		}
		parts = append(parts, list)
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func (l *Local) writeInputs(ctx context.Context, ws *workspace.Workspace, files []File) error {
	if err := ws.ResetFolders(); err != nil {
		return err
	}
	for _, f := range files {
		out, err := os.Create(filepath.Join(ws.Inputs, f.Name))
		if err == nil {
			masked := l.Masker.Writer(out)
			err = errors.Join(l.writeInput(ctx, masked, f), masked.Close(), out.Close())
		}
		if err != nil {
			return fmt.Errorf("write the input %s: %w", f.Name, err)
		}
	}
	return nil
}

func (l *Local) writeInput(ctx context.Context, out io.Writer, f File) error {
	if f.Diff != nil {
		return l.writeDiff(ctx, out, *f.Diff)
	}
	if f.Copy != "" {
		in, err := os.Open(f.Copy)
		if err == nil {
			capped := toolchain.CapLog(out) // an earlier release stored logs whole
			_, err = io.Copy(capped, in)
			return errors.Join(err, capped.Close(), in.Close())
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_, err := io.WriteString(out, f.Text)
	return err
}
