package fleet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tewake/tewake/internal/check"
	"github.com/tewake/tewake/internal/journal"
	"github.com/tewake/tewake/internal/text"
	"github.com/tewake/tewake/internal/turn"
)

// Turn is turn.Local's, on a worker.
func (c *Coordinator) Turn(ctx context.Context, req turn.Request, save func(turn.Progress)) (turn.Result, error) {
	p := packing[request]{files: map[string]string{}, commits: []string{req.Commit}}
	req.Files = slices.Clone(req.Files)
	for i, f := range req.Files {
		if req.Files[i].Copy = ""; f.Diff != nil {
			p.commits = append(p.commits, f.Diff.From, f.Diff.To)
		} else if _, err := os.Stat(f.Copy); err == nil {
			req.Files[i].Copy = strconv.Itoa(i)
			p.files[req.Files[i].Copy] = f.Copy
		}
	}
	p.document = request{Run: c.Run, Turn: &req}

	doing := turn.DoingFile(c.LogDir, req.Step)
	defer os.Remove(doing) //nolint:errcheck // there may be none
	got, err := c.carry(ctx, p, func(b beat) {
		req.Earlier = b.Progress
		save(b.Progress)
		if os.MkdirAll(filepath.Dir(doing), 0o700) == nil {
			_ = os.WriteFile(doing, []byte(b.Doing), 0o600) // only for views
		}
	})
	if got.Turn.Commit != "" && got.Turn.Commit != req.Commit && err == nil {
		err = c.Repo.Pin(context.WithoutCancel(ctx), c.Run, got.Turn.Commit)
	}
	if got.Progress.Workspace != "" && (err != nil || got.Turn.Failure != nil) {
		save(got.Progress)
	}
	got.Turn.Warnings = c.relocate(got, got.Turn.Warnings)
	return got.Turn, err
}

// Check is turn.Local's, on a worker. A verdict that holds whichever worker has the
// next request is remembered here, and any other by its worker.
func (c *Coordinator) Check(ctx context.Context, req turn.CheckRequest) (res turn.CheckResult, err error) {
	tree, err := c.Repo.Tree(ctx, req.Commit)
	if err != nil {
		return res, err
	}
	fingerprint := func(spec check.Spec) string {
		return req.Fingerprint(spec, slices.Concat([]string{"fleet", tree}, req.Preparation.Copy)...)
	}
	all := req.Checks
	req.Checks = nil
	results := map[string]check.Result{}
	for _, spec := range all {
		verdict := journal.Verdict{State: check.Unconfigured}
		if spec.Run != "" {
			if verdict, err = c.Verdicts.Recall(fingerprint(spec)); err != nil {
				return res, err
			}
		}
		result, known := verdict.Reuse(spec)
		if !known || req.Fresh && spec.Run != "" {
			result = check.Result{}
			req.Checks = append(req.Checks, spec)
		}
		results[spec.Name] = result
	}
	var got reply
	if len(req.Checks) > 0 {
		parcel := packing[request]{document: request{Run: c.Run, Check: &req}, commits: text.Union([]string{req.Commit, req.Since})}
		if got, err = c.carry(ctx, parcel, nil); err != nil {
			return res, err
		}
		res.Warnings = c.relocate(got, got.Check.Warnings)
		for _, result := range got.Check.Report {
			result.Log = c.ownLog(got, result.Log)
			if _, asked := results[result.Name]; !asked { // the set-up's failure
				res.Report = append(res.Report, result)
			}
			results[result.Name] = result
		}
	}
	for _, spec := range all {
		result := results[spec.Name]
		if result.State == "" {
			return res, fmt.Errorf("a worker gave no result for the check %s", spec.Name)
		}
		res.Report = append(res.Report, result)
		if got.Portable && result.Log != "" {
			err = errors.Join(err, c.Verdicts.Remember(journal.NewVerdict(fingerprint(spec), result)))
		}
	}
	return res, err
}

// ownLog returns this machine's copy of a worker's log. It is later read for an
// agent, so no other file may be named.
func (c *Coordinator) ownLog(got reply, log string) string {
	if name, ok := strings.CutPrefix(log, got.LogDir+"/"); ok && filepath.IsLocal(name) {
		return filepath.Join(c.LogDir, name)
	}
	return ""
}

func (c *Coordinator) relocate(got reply, lines []string) []string {
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(line, got.LogDir, c.LogDir)
	}
	return lines
}
