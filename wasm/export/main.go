//go:build js

// Export is the module that makes the page's figures and tables as files. It is loaded on demand, for its fonts are large.
//
// Each request brings a document as its data, so it does not matter whether a worker or the server has the logs.
package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/rollscope/rollscope/core/chart"
	"github.com/rollscope/rollscope/core/chart/paper"
	"github.com/rollscope/rollscope/core/chart/render"
	"github.com/rollscope/rollscope/core/protocol/frame"
	"github.com/rollscope/rollscope/wasm/internal/worker"
)

func main() {
	worker.Serve(func(m frame.Message, report func(any)) (any, []byte, error) {
		var ask request
		if err := m.Decode(&ask); err != nil {
			return nil, nil, err
		}
		return answer(m.Type, ask, m.Data, func(done, total int) { report(progress{done, total}) })
	})
}

type progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// A request is the body of any of this module's messages.
type request struct {
	Layout chart.Layout `json:"layout"`
	Name   string       `json:"name"`
	// Zip is how many bytes at the start of the data are a run's archive. The document follows.
	Zip int `json:"zip"`
}

type made struct {
	Warnings []string `json:"warnings"`
}

// answer returns the body and data of the result. report takes how many files are done, and of how many.
func answer(kind string, ask request, data []byte, report func(done, total int)) (any, []byte, error) {
	var document chart.Document
	if err := document.UnmarshalBinary(data[ask.Zip:]); err != nil {
		return nil, nil, err
	}
	if kind == "graphs" {
		file, err := withGraphs(data[:ask.Zip], document.Grids, report)
		return struct{}{}, file, err
	}
	p := paper.New(&document, ask.Layout)
	switch i := slices.IndexFunc(p.Files, func(f paper.File) bool { return f.Name == ask.Name }); {
	case kind == "contents":
		return p, nil, nil
	case kind == "export-all":
		var file bytes.Buffer
		warnings, err := writeZip(zip.NewWriter(&file), p.Files, report)
		return made{warnings}, file.Bytes(), err
	case kind == "export" && i >= 0:
		file, warnings, err := p.Files[i].Make()
		return made{append([]string{}, warnings...)}, file, err
	}
	return nil, nil, fmt.Errorf("the %s request knows no file %q", kind, ask.Name)
}

// withGraphs adds each grid to a run's archive, as a PNG that its ID names.
func withGraphs(zipped []byte, grids []chart.Grid, report func(done, total int)) ([]byte, error) {
	run, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, entry := range run.File {
		if err := archive.Copy(entry); err != nil {
			return nil, err
		}
	}
	graphs := make([]paper.File, len(grids))
	for i, grid := range grids {
		graphs[i] = paper.File{Name: grid.ID, Make: func() ([]byte, []string, error) {
			png, err := render.Graph(grid.Figures)
			return png, nil, err
		}}
	}
	_, err = writeZip(archive, graphs, report)
	return file.Bytes(), err
}

// writeZip adds the files to an archive, and closes it.
func writeZip(archive *zip.Writer, files []paper.File, report func(done, total int)) ([]string, error) {
	all := []string{}
	for i, f := range files {
		report(i, len(files))
		content, warnings, err := f.Make()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		for _, warning := range warnings {
			if !slices.Contains(all, warning) {
				all = append(all, warning)
			}
		}
		header := &zip.FileHeader{Name: f.Name, Modified: time.Now()}
		if extension := path.Ext(f.Name); extension != ".png" && extension != ".pdf" {
			header.Method = zip.Deflate
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return all, archive.Close()
}
