package view

import (
	"fmt"
	"path"
	"strings"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/file"
	"github.com/intray/intray/web/markdown"
)

// How many bytes of a file are shown beside a thread.
const (
	PreviewBytes = 64 << 10 // of a text or a table, from its start
	DesignBytes  = 8 << 20  // of an HTML file, which is shown whole or not at all
)

// File is one of the files of an item or of its parent.
type File struct {
	api.File
	Deletable bool
}

// Preview is the file that is open beside a thread.
type Preview struct {
	File
	Text string // its start, if it IsText
}

// IsText reports whether the file is shown from its text.
func (f File) IsText() bool {
	return f.Type == file.Markdown || f.Type == file.CSV || f.Type == file.Text
}

func (f File) isImage() bool { return strings.HasPrefix(f.Type, "image/") }

// badge stands in for a thumbnail.
func (f File) badge() string {
	return fmt.Sprintf("%.4s", strings.ToUpper(strings.TrimPrefix(path.Ext(f.Name), ".")))
}

// FileKey names a file in the thread's address.
func (t Thread) FileKey(f File) string {
	if f.Item != t.Item.ID {
		return "../" + f.Name
	}
	return f.Name
}

func (t Thread) previewURL(f File) string { return t.threadURL(t.Item.ID, "file", t.FileKey(f)) }

func (t Thread) downloadURL(f File) string { return "/api/v1" + t.url("/files/"+f.ID) }

// linkable gives the files that the thread's Markdown may name.
func (t Thread) linkable() []markdown.File {
	files := make([]markdown.File, len(t.Files))
	for i, f := range t.Files {
		files[i] = markdown.File{Name: f.Name, Page: t.previewURL(f)}
		if f.isImage() {
			files[i].Image = t.downloadURL(f)
		}
	}
	return files
}

func fileSize(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 1<<20:
		return fmt.Sprintf("%.0f KiB", float64(bytes)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
}
