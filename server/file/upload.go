package file

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db"
	"github.com/intray/intray/db/filedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/ledger"
)

// chunkSize is the length of every stored piece of a file but its last. Stored files depend on it.
const chunkSize = 256 << 10

const abandonTimeout = 10 * time.Second

var errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge, "A file may have at most %d MiB. Send a smaller one, or a link to it.", api.MaxFile>>20)

// Upload is a file on its way in.
type Upload struct {
	Item, Name string
	Content    io.Reader
	Size       int64 // as announced, so that a refusal needn't wait for the bytes; negative if unknown
}

// Put gives an item a file, in place of the uploader's earlier one of that name.
// If that has the same bytes it stays, and added is false.
func (s *Service) Put(ctx context.Context, who auth.Principal, in Upload) (stored api.File, added bool, err error) {
	if err := cmp.Or(access.Check(who, access.Write), checkName(in.Name)); err != nil {
		return api.File{}, false, err
	}
	if in.Size > api.MaxFile {
		return api.File{}, false, errTooLarge
	}
	file := api.File{ID: db.NewID(), Item: in.Item, Name: in.Name, Size: max(in.Size, 0), By: access.Actor(who)}
	if err := s.begin(ctx, who, file); err != nil {
		return api.File{}, false, err
	}
	if file, err = s.receive(ctx, who, file, in.Content); err == nil {
		stored, err = s.finish(ctx, who, file)
	}
	if stored.ID != file.ID {
		s.abandon(ctx, who, file)
		return stored, false, err
	}
	s.announce(ctx, who, stored)
	return stored, true, nil
}

func (s *Service) begin(ctx context.Context, who auth.Principal, file api.File) error {
	_, err := s.change(ctx, who, file.Item, func(b *ledger.Batch, files *shelf) (api.File, error) {
		if _, err := files.admit(file); err != nil {
			return file, err
		}
		b.Effect(func(ctx context.Context) error {
			return filedb.New(b.DB).FileBegin(ctx, filedb.FileBeginParams{
				WorkspaceID: b.WorkspaceID, ID: file.ID, Name: file.Name, ByKind: string(file.By.Kind), ByID: file.By.ID, ByName: file.By.Name,
			})
		})
		return file, nil
	})
	return err
}

// receive stores the bytes, outside the ledger, and gives the file with what they say of it.
func (s *Service) receive(ctx context.Context, who auth.Principal, file api.File, content io.Reader) (api.File, error) {
	var chunk bytes.Buffer
	digest := sha256.New()
	file.Size = 0
	for n := 0; file.Size == int64(n)*chunkSize; n++ {
		chunk.Reset()
		size, err := chunk.ReadFrom(io.TeeReader(io.LimitReader(content, chunkSize), digest))
		if err != nil {
			return file, api.Refuse(http.StatusBadRequest, "The file did not arrive whole. Send it again.")
		}
		if file.Size += size; file.Size > api.MaxFile {
			return file, errTooLarge
		}
		if n == 0 {
			file.Type = mediaType(file.Name, chunk.Bytes())
		}
		if err := filedb.New(s.Pool).ChunkAdd(ctx, who.WorkspaceID, file.ID, n, chunk.Bytes()); err != nil {
			return file, fmt.Errorf("store a file's bytes: %w", err)
		}
	}
	file.SHA256 = hex.EncodeToString(digest.Sum(nil))
	return file, nil
}

func (s *Service) finish(ctx context.Context, who auth.Principal, file api.File) (api.File, error) {
	return s.change(ctx, who, file.Item, func(b *ledger.Batch, files *shelf) (api.File, error) {
		older, err := files.admit(file)
		if err != nil || older.SHA256 == file.SHA256 {
			return older, err
		}
		files.remove(b, older.ID)
		fresh := file
		fresh.At = b.Now
		files.add(b, fresh)
		return fresh, nil
	})
}

// abandon deletes an upload's bytes, unless it was finished after all.
func (s *Service) abandon(ctx context.Context, who auth.Principal, file api.File) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abandonTimeout)
	defer cancel()
	_ = filedb.New(s.Pool).FileAbandon(ctx, who.WorkspaceID, file.ID) // Run deletes what this can't
}
