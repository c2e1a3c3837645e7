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

// Check is turn.Local's, on a worker. A pass that holds whichever worker has the
// next request is remembered here, and any other by its worker.
func (c *Coordinator) Check(ctx context.Context, req turn.CheckRequest) (res turn.CheckResult, err error) {
	tree, err := c.Repo.Tree(ctx, req.Commit)
	if err != nil {
		return res, err
	}
	all, fingerprints, results := req.Checks, map[string]string{}, map[string]check.Result{}
	req.Checks = nil
	for _, spec := range all {
		fingerprints[spec.Name] = text.Digest(slices.Concat([]string{"fleet", tree, spec.Dir, spec.Run, spec.Runner}, req.Preparation.Setup, req.Preparation.Copy)...)
		pass := journal.Pass{State: check.Unconfigured}
		if spec.Run != "" {
			if pass, err = c.Passes.Recall(fingerprints[spec.Name]); err != nil {
				return res, err
			}
		}
		if results[spec.Name] = (check.Result{Name: spec.Name, Command: spec.Run, State: pass.State}); pass.State == "" {
			req.Checks = append(req.Checks, spec)
		}
	}
	var got reply
	if len(req.Checks) > 0 {
		if got, err = c.carry(ctx, packing[request]{document: request{Run: c.Run, Check: &req}, commits: []string{req.Commit}}, nil); err != nil {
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
		if res.Report = append(res.Report, result); got.Portable && result.Log != "" && result.State != check.Failed && result.State != check.Tolerated {
			err = errors.Join(err, c.Passes.Remember(journal.Pass{Fingerprint: fingerprints[spec.Name], State: result.State}))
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
