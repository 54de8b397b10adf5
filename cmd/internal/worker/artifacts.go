package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/intray/intray/server/api"
)

// maxVisited bounds the walk through a folder that an agent has filled.
const maxVisited = 10 * api.MaxFiles

// uploadArtifacts gives the task the regular files in its artifacts folder that
// the server doesn't have. It follows no link.
func (s *session) uploadArtifacts(ctx context.Context) {
	if info, err := os.Lstat(s.job.Artifacts); err != nil || !info.IsDir() {
		return
	}
	root, err := os.OpenRoot(s.job.Artifacts)
	if err != nil {
		s.note("The worker couldn't read the artifacts.", err)
		return
	}
	defer root.Close()
	names, all := regularFiles(root)
	if !all {
		s.note(fmt.Sprintf("The artifacts folder has too many files; at most %d are uploaded.", api.MaxFiles), nil)
	}
	if len(names) == 0 {
		return
	}

	var have []api.File
	err = s.asSession(ctx, "list artifacts", func() (err error) {
		have, err = s.asAgent.Files(ctx, s.claim.Item.ID)
		return err
	})
	for _, name := range names {
		if err == nil {
			err = s.uploadArtifact(ctx, root, name, have)
		}
		if api.Final(err) { // about this file alone
			s.note(fmt.Sprintf("The artifact %q was not uploaded.", name), err)
			err = nil
		}
	}
	if err != nil && ctx.Err() == nil {
		s.note(fmt.Sprintf("The artifacts are only on the worker, in %s.", s.job.Artifacts), err)
	}
}

func regularFiles(root *os.Root) (names []string, all bool) {
	visited := 0
	err := fs.WalkDir(root.FS(), ".", func(name string, file fs.DirEntry, err error) error {
		regular := err == nil && file.Type().IsRegular()
		if visited++; visited > maxVisited || regular && len(names) == api.MaxFiles {
			return errors.New("too many")
		}
		if regular {
			names = append(names, name)
		}
		return nil
	})
	return names, err == nil
}

func (s *session) uploadArtifact(ctx context.Context, root *os.Root, name string, have []api.File) error {
	content, err := readArtifact(root, name)
	if err != nil {
		return api.Invalid("%v", err)
	}
	name, content = s.mask.Text(name), s.mask.Data(content)
	sum := fmt.Sprintf("%x", sha256.Sum256(content))
	if slices.ContainsFunc(have, func(file api.File) bool { return file.Name == name && file.SHA256 == sum }) {
		return nil
	}
	return s.asSession(ctx, "send an artifact", func() error {
		_, err := s.asAgent.Upload(ctx, s.claim.Item.ID, name, bytes.NewReader(content), int64(len(content)))
		return err
	})
}

// readArtifact checks the file that it has opened, since the agent may be swapping it.
func readArtifact(root *os.Root, name string) ([]byte, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > api.MaxFile:
		return nil, fmt.Errorf("it is larger than %d MiB", api.MaxFile>>20)
	}
	return io.ReadAll(io.LimitReader(file, api.MaxFile))
}
