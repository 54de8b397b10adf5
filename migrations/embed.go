// Package migrations holds the database schema as numbered SQL files.
//
// Files only go up, and each runs as one implicit transaction: leave out BEGIN
// and COMMIT, and never edit a file that has been released.
package migrations

import "embed"

// FS holds the files, named NNNN_subject.up.sql.
//
//go:embed *.up.sql
var FS embed.FS
