package cli

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rollscope/rollscope"
	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/analysis/packing"
	"github.com/rollscope/rollscope/core/share"
)

// page is the source of an HTML file's parts. It is nil in a binary that was built without them.
var page = rollscope.Page()

var htmlOutput = outputKind{"a page that Rollscope wrote", startsWith("<!doctype html>\n<html lang=\"en\" data-file>")}

// checkHTML says whether the file of --html can be written, so that nobody waits for the logs to learn that it cannot.
func checkHTML(path string, inputs ...string) error {
	if path != "" && page == nil {
		return errors.New("--html needs the page, and this binary was built without it: run `make build` in a checkout of Rollscope, and use bin/rollscope")
	}
	return checkOutput("--html", path, htmlOutput, inputs...)
}

// writeHTML saves a view and its data as one page that opens offline.
func writeHTML(ctx context.Context, path string, logs *analysis.Logs, view analysis.View) error {
	file, err := htmlFile(ctx, logs, view, packing.Options{})
	if err != nil {
		return fmt.Errorf("--html: %w", err)
	}
	return saveFile(path, file)
}

func htmlFile(ctx context.Context, logs *analysis.Logs, view analysis.View, options packing.Options) ([]byte, error) {
	pack, err := logs.Pack(ctx, view, options)
	if err != nil {
		return nil, err
	}
	text, err := share.Encode(share.Analysis, pack.Data)
	if err != nil {
		return nil, err
	}
	// web/src/share/htmlFile.ts makes the same file in the page.
	file, err := fs.ReadFile(page, "shell.txt")
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"worker.js", "rollscope.wasmz", "export.wasmz"} {
		asset, err := fs.ReadFile(page, name)
		if err != nil {
			return nil, err
		}
		file = fmt.Appendf(file, "<script type=\"text/plain\" data-asset=\"%s\">%s</script>\n", name, base64.StdEncoding.EncodeToString(asset))
	}
	return fmt.Appendf(file, "<script type=\"text/plain\" data-shared>%s</script>\n", text), nil
}
