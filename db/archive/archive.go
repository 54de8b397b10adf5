// Package archive moves rows between databases through a file. Backups and
// exports of a workspace share its format, which is gzip around lines of text:
//
//	{"intray":1,"kind":"backup","schema":7,...}    the Header
//	{"table":"items","columns":["id",...]}         for each table, its name,
//	...                                            its rows in COPY's text format
//	\.                                             and their end
//	{"sha256":"..."}                               the digest of all the lines before
//
// An archive holds no SQL. It names the version of the schema that its rows fit,
// and a later Intray carries them through its own migrations: see Stage.
package archive

import (
	"fmt"
	"time"
)

const (
	// Extension ends the name of an archive's file, by custom.
	Extension = ".intray.gz"

	format    = 1
	endOfRows = `\.`
)

// Kind says what an archive holds.
type Kind string

// The kinds.
const (
	KindBackup    Kind = "backup"
	KindWorkspace Kind = "workspace"
)

// Header is an archive's first line.
type Header struct {
	Format int       `json:"intray"`
	Kind   Kind      `json:"kind"`
	Schema uint      `json:"schema"`
	Made   time.Time `json:"made"`

	// Of a workspace.
	Slug    string   `json:"slug,omitempty"`
	Name    string   `json:"name,omitempty"`
	Members []Member `json:"members,omitempty"`
}

// Member is a person, as the exporting server knew them.
type Member struct {
	ID       string `json:"id"`
	Email    string `json:"email"`
	Verified bool   `json:"verified"`
	Name     string `json:"name"`
	Role     string `json:"role"`
}

// section is the line that starts a table or, with a digest, ends the archive.
type section struct {
	Table   string   `json:"table,omitempty"`
	Columns []string `json:"columns,omitempty"`
	SHA256  string   `json:"sha256,omitempty"`
}

// Misplaced says what to run on an archive that was given to the wrong command.
func (h Header) Misplaced(path string) error {
	switch h.Kind {
	case KindBackup:
		return fmt.Errorf("this is a backup of a whole server. Restore it with: intray admin restore %s", path)
	case KindWorkspace:
		return fmt.Errorf("this is an export of a whole workspace, which only the server's operator can import. "+
			"On the server, with its --data or --database-url, run: intray admin import %s --owner YOUR_EMAIL --as NEW_SLUG", path)
	}
	return ErrDamaged
}
