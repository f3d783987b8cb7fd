package protocol

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"path"
	"time"

	"github.com/rollscope/rollscope/core/analysis"
	"github.com/rollscope/rollscope/core/chart"
)

type archiveRequest struct {
	Source string `json:"source"`
	Folder string `json:"folder"` // within the zip
	Graphs bool   `json:"graphs"`
}

type archiveResult struct {
	Zip int `json:"zip"` // how many bytes of the data it takes
}

// archive answers with a zip of a run's folder and its analysis. The core cannot draw, so on request the zip
// is followed by a chart.Document with a grid for each graph, which the page's export module adds to it.
func (c *Conn) archive(ctx context.Context, r *request) (reply, error) {
	var ask archiveRequest
	if err := r.Decode(&ask); err != nil {
		return reply{}, err
	}
	folder, err := c.source(ask.Source)
	if err != nil {
		return reply{}, err
	}
	logs, err := analysis.Load(ctx, []analysis.Source{{FS: folder}}, analysis.LoadOptions{})
	if err != nil {
		return reply{}, err
	}
	outputs, err := logs.LabOutputs(ctx, analysis.View{})
	if err != nil {
		return reply{}, err
	}

	var file bytes.Buffer
	zipped := zip.NewWriter(&file)
	add := func(name string, content []byte) error {
		header := &zip.FileHeader{Name: path.Join(ask.Folder, name), Modified: time.Now()}
		if extension := path.Ext(name); extension == ".csv" || extension == ".json" {
			header.Method = zip.Deflate // weights do not shrink
		}
		w, err := zipped.CreateHeader(header)
		if err == nil {
			_, err = w.Write(content)
		}
		return err
	}
	err = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		return cmp.Or(err, add(name, content))
	})
	var graphs chart.Document
	for output := range outputs {
		if output.Figures != nil {
			graphs.Grids = append(graphs.Grids, chart.Grid{ID: path.Join(ask.Folder, output.Name), Figures: output.Figures})
		} else if err == nil {
			err = add(output.Name, output.Data)
		}
	}
	if err = cmp.Or(err, zipped.Close()); err != nil || !ask.Graphs {
		return reply{archiveResult{file.Len()}, file.Bytes()}, err
	}
	points, err := graphs.MarshalBinary()
	return reply{archiveResult{file.Len()}, append(file.Bytes(), points...)}, err
}
