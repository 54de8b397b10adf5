package folder

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"net/http"

	"github.com/intray/intray/server/api"
)

// maxTar bounds what is inflated, since that includes headers and the files that are left out.
const maxTar = 4 * api.MaxSkill

// unpack tells an archive's format by its first bytes, since names are often wrong.
func (f *folder) unpack(data []byte) error {
	const tarMagicAt = 257
	switch {
	case bytes.HasPrefix(data, []byte("PK")):
		return f.unzip(data)
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return damaged(err)
		}
		return f.untar(http.MaxBytesReader(nil, inflated, maxTar))
	case bytes.HasPrefix(data[min(len(data), tarMagicAt):], []byte("ustar")):
		return f.untar(bytes.NewReader(data))
	}
	if _, isText := Text(data); !isText {
		return api.Invalid("That is not a zip, a tar.gz, a tar, or a %s in UTF-8. Pack the skill's folder as one of those.", Manifest)
	}
	return f.addAll([]api.SkillFile{{Path: Manifest, Content: data}})
}

func (f *folder) addAll(files []api.SkillFile) error {
	for _, file := range files {
		var mode fs.FileMode
		if file.Executable {
			mode = fs.ModePerm
		}
		if err := f.add(file.Path, mode, func() (io.Reader, error) { return bytes.NewReader(file.Content), nil }); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) unzip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	for _, file := range archive.File {
		if encrypted := file.Flags&1 != 0; encrypted {
			return api.Invalid("The archive has a password. Pack it without one.")
		}
		if err := f.add(file.Name, file.Mode(), func() (io.Reader, error) { return file.Open() }); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) untar(source io.Reader) error {
	for archive := tar.NewReader(source); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, source) // gzip's checksum comes last
			return damaged(err)
		}
		if err != nil {
			return damaged(err)
		}
		mode := header.FileInfo().Mode()
		switch header.Typeflag {
		case tar.TypeXGlobalHeader: // git archive writes one
			continue
		case tar.TypeLink:
			mode |= fs.ModeSymlink
		}
		if err := f.add(header.Name, mode, func() (io.Reader, error) { return archive, nil }); err != nil {
			return err
		}
	}
}

// damaged explains an error in reading an archive, if there is one.
func damaged(err error) error {
	if err == nil {
		return nil
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return errTooLarge
	}
	return api.Invalid("The archive can't be read (%v). Pack the skill's folder again.", err)
}
