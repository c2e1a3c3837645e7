package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tewake/tewake/internal/app"
	"github.com/tewake/tewake/internal/fault"
	"github.com/tewake/tewake/internal/role"
	"github.com/tewake/tewake/internal/status"
)

func (p *page) readTranscript(ctx context.Context, project Project, run string, step status.Step) error {
	last := step.Key
	err := project.Transcripts(ctx, run, app.LogQuery{Step: step.Key, Follow: step.Outcome == status.Underway}, func(key, text string) {
		if key != step.Key && !strings.HasPrefix(key, step.Key+"/") && !strings.HasPrefix(key, step.Key+".") {
			return // another scope has a step of that name
		}
		if key != last {
			last = key
			p.add(passage{tone: strong, text: key})
		}
		t := normal
		if strings.HasPrefix(text, ">") { // the prompt
			t = faint
		}
		for text := range strings.SplitSeq(text, "\n") {
			p.add(passage{tone: t, text: text})
		}
	})
	if _, none := errors.AsType[*fault.Input](err); none || err == nil && p.count == 0 {
		p.add(passage{tone: faint, text: "This step has no transcript."})
		return nil
	}
	return err
}

var severityTones = map[role.Severity]tone{role.High: bad, role.Medium: warn}

func (p *page) readReport(_ context.Context, project Project, run string, step status.Step) error {
	report, err := project.StepReport(run, step.Key)
	if err != nil {
		return err
	}
	if step.Summary != "" {
		p.addMarkdown(step.Summary)
	}
	for _, f := range step.Findings {
		place := f.File
		if f.Line > 0 {
			place = fmt.Sprint(f.File, ":", f.Line)
		}
		p.add(passage{})
		p.add(passage{tone: cmp.Or(severityTones[f.Severity], strong), text: strings.Join(strings.Fields(fmt.Sprint(f.ID, " ", f.Severity, " ", place)), "  ")})
		p.addMarkdown(f.Text)
		if f.Remedy != "" {
			p.add(passage{tone: faint, text: "Remedy: " + f.Remedy})
		}
	}
	if report != "" {
		p.add(passage{})
		p.addMarkdown(report)
	}
	if p.count == 0 {
		p.add(passage{tone: faint, text: "This step has given no report."})
	}
	return nil
}

// addMarkdown keeps the source, and only sets headings and code apart.
func (p *page) addMarkdown(source string) {
	fenced := false
	for text := range strings.SplitSeq(strings.TrimSpace(source), "\n") {
		switch {
		case strings.HasPrefix(strings.TrimSpace(text), "```"):
			fenced = !fenced
			p.add(passage{tone: faint, text: text})
		case fenced:
			p.add(passage{tone: active, text: text, exact: true})
		case strings.HasPrefix(text, "#"):
			p.add(passage{tone: strong, text: text})
		default:
			p.add(passage{text: text})
		}
	}
}

func (p *page) readDiff(ctx context.Context, project Project, run string, step status.Step) error {
	r, w := io.Pipe()
	defer r.Close() //nolint:errcheck // it only stops the writer
	go func() { w.CloseWithError(project.StepDiff(ctx, w, step)) }()
	inHunk := false
	for lines := bufio.NewReader(r); p.count < mostPassages-1; {
		text, err := lines.ReadString('\n')
		if text != "" {
			inHunk = strings.HasPrefix(text, "@@") || inHunk && !strings.HasPrefix(text, "diff ")
			p.add(passage{tone: diffTone(text, inHunk), text: strings.TrimSuffix(text, "\n"), exact: true})
		}
		if errors.Is(err, io.EOF) {
			if p.count == 0 {
				p.add(passage{tone: faint, text: "This step has changed no file."})
			}
			return nil
		} else if err != nil {
			return err
		}
	}
	p.add(passage{tone: faint, text: "The rest is left out; `tewake diff " + run + "` has all that has landed."})
	return nil
}

func diffTone(text string, inHunk bool) tone {
	switch {
	case strings.HasPrefix(text, "diff "):
		return strong
	case !inHunk:
		return faint
	case text[0] == '@':
		return active
	case text[0] == '+':
		return good
	case text[0] == '-':
		return bad
	}
	return normal
}
