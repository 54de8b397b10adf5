package api

import "time"

// Limits on files.
const (
	MaxFile      = 25 << 20  // bytes in one
	MaxFileName  = 255       // bytes
	MaxFiles     = 200       // on one item
	MaxFileTotal = 250 << 20 // bytes on one item
)

// File is an attachment from a person, or an artifact from an agent. An item
// has one file of each name, and an id always stands for the same bytes.
type File struct {
	ID     string    `json:"id"`
	Item   string    `json:"item"`
	Name   string    `json:"name" doc:"A relative path with forward slashes, which never leaves its folder."`
	Type   string    `json:"type" doc:"The media type that it is served as."`
	Size   int64     `json:"size"`
	SHA256 string    `json:"sha256" doc:"Of its bytes, in hex."`
	By     Actor     `json:"by" doc:"A person, for an attachment."`
	At     time.Time `json:"at"`
}

// Files is an item's files, oldest first.
type Files struct {
	Files []File `json:"files" nullable:"false"`
}
