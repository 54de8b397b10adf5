package archive

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Save has write make an archive at path, which only its owner can read. The
// file appears whole and durable, or not at all. It takes the place of an earlier
// archive of its kind, and of nothing else.
func Save(path string, kind Kind, write func(io.Writer) error) error {
	if info, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.Mode().IsRegular() || info.Size() > 0 && HeaderOf(path).Kind != kind) {
		return cmp.Or(err, fmt.Errorf("%s is there already, and is no earlier %s archive: choose another name", path, kind))
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	draft, err := os.CreateTemp(dir.Name(), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := write(draft); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return cmp.Or(os.Rename(draft.Name(), path), dir.Sync())
}

// HeaderOf gives the header of the archive at path, or nothing if it is none.
func HeaderOf(path string) Header {
	file, err := os.Open(path)
	if err != nil {
		return Header{}
	}
	defer file.Close()
	r, err := NewReader(file)
	if err != nil {
		return Header{}
	}
	return r.Header
}
