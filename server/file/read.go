package file

import (
	"context"
	"fmt"
	"io"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/filedb"
	"github.com/intray/intray/server/api"
)

// Open gives a file and a reader of its bytes, which holds one chunk at a time and lasts as long as ctx.
func (s *Service) Open(ctx context.Context, who auth.Principal, id string) (api.File, *io.SectionReader, error) {
	file, err := s.Get(ctx, who, id)
	content := &chunks{n: -1, fetch: func(n int) ([]byte, error) {
		data, err := filedb.New(s.Pool).ChunkGet(ctx, who.WorkspaceID, id, n)
		if db.Missing(err) {
			return nil, api.NotFound("file", id) // it has just been deleted or replaced
		}
		if err != nil {
			return nil, fmt.Errorf("read a file's bytes: %w", err)
		}
		return data, nil
	}}
	return file, io.NewSectionReader(content, 0, file.Size), err
}

// chunks reads within a file's size, for one goroutine.
type chunks struct {
	fetch func(n int) ([]byte, error)
	n     int // of the chunk in data
	data  []byte
}

func (c *chunks) ReadAt(p []byte, offset int64) (read int, err error) {
	for read < len(p) {
		at := int(offset) + read
		if n := at / chunkSize; n != c.n {
			data, err := c.fetch(n)
			if err != nil {
				return read, err
			}
			c.n, c.data = n, data
		}
		if at%chunkSize >= len(c.data) {
			return read, io.ErrUnexpectedEOF
		}
		read += copy(p[read:], c.data[at%chunkSize:])
	}
	return read, nil
}
