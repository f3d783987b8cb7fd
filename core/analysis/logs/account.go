package logs

import (
	"errors"
	"slices"

	"github.com/rollscope/rollscope/core/analysis/table"
)

// account says what became of the file. Other output of a run goes without a warning, unless there is no run.
func (f *file) account(runFolders map[string]bool, anyRuns bool) File {
	account := File{Name: f.name, Format: f.format, Status: Whole, Problems: f.problems.List()}
	if f.err == nil {
		if slices.ContainsFunc(account.Problems, func(p table.Problem) bool { return p.Lost }) {
			account.Status = CutShort
		}
		return account
	}
	inRun := false
	for folder := f.name; !inRun && folder != folderOf(folder); {
		folder = folderOf(folder)
		inRun = runFolders[folder]
	}
	_, isIgnored := errors.AsType[ignored](f.err)
	_, isByProduct := errors.AsType[byProduct](f.err)
	if _, ok := errors.AsType[notLog](f.err); ok || errors.Is(f.err, errNoData) && f.format == "" {
		isByProduct, account.Problems = consoleOutput.MatchString(f.name) || inCheckpoint.MatchString(f.name), nil
	}
	if account.Reason = f.err.Error(); anyRuns && (isIgnored || isByProduct && inRun && !f.chosen) {
		account.Status, account.Problems = Ignored, nil
		return account
	}
	at, _ := errors.AsType[lineError](f.err)
	account.Status = Skipped
	account.Problems = append(slices.Clip(account.Problems), table.Problem{Line: at.line, Message: "skipped: " + account.Reason, Lost: true})
	return account
}
