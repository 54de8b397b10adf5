package folder_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/kit/folder"
)

const manifest = "---\nname: release\ndescription: Cuts a release.\n---\nRun the script.\n"

type file struct {
	name, content string
	mode          fs.FileMode
}

func zipOf(t testing.TB, files ...file) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, err = io.WriteString(w, f.content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return packed.Bytes()
}

func tarOf(t testing.TB, files ...file) []byte {
	var packed bytes.Buffer
	deflated := gzip.NewWriter(&packed)
	archive := tar.NewWriter(deflated)
	require.NoError(t, archive.WriteHeader(&tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "a commit"}}))
	for _, f := range files {
		header := &tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: int64(f.mode.Perm())}
		if f.mode&fs.ModeSymlink != 0 {
			header.Typeflag, header.Linkname = tar.TypeLink, "SKILL.md"
		}
		require.NoError(t, archive.WriteHeader(header))
		_, err := io.WriteString(archive, f.content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	require.NoError(t, deflated.Close())
	return packed.Bytes()
}

func TestAFolderIsTheSameHoweverItWasPacked(t *testing.T) {
	t.Parallel()
	windows := strings.ReplaceAll(manifest, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	want := []api.SkillFile{{Path: "SKILL.md", Content: []byte(manifest)}, {Path: "bin/cut", Content: []byte("x"), Executable: true}}
	for _, files := range [][]file{
		{{"bin/cut", "x", 0o755}, {"SKILL.md", manifest, 0o644}},
		{{"./", "", 0o755}, {"./SKILL.md", "\n" + manifest, 0}, {"./bin/cut", "x", 0o700}, {"./.git/HEAD", "x", 0}},
		{{"a/b/skill.md", wide, 0}, {"a/b/bin/cut", "x", 0o700}, {"a/.DS_Store", "x", 0}, {"__MACOSX/a/b/._skill.md", "x", 0}, {"._a", "x", 0}},
		{{`My Skill\`, "", 0}, {`My Skill\SKILL.md`, "\uFEFF" + windows, 0}, {`My Skill\bin\cut`, "x", 0o700}},
	} {
		for _, archive := range [][]byte{zipOf(t, files...), tarOf(t, files...)} {
			skill, got, err := folder.Read(api.NewSkill{Archive: archive})
			require.NoError(t, err, files)
			assert.Equal(t, want, got)
			assert.Equal(t, api.Skill{SkillRef: api.SkillRef{Name: "release"}, Description: "Cuts a release.", Files: 2, Size: len(manifest) + 1}, skill)
		}
	}
	_, got, err := folder.Read(api.NewSkill{Archive: []byte(wide)})
	require.NoError(t, err)
	assert.Equal(t, want[:1], got)
}

func TestABadFolderIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	top := file{"SKILL.md", manifest, 0}
	many := []file{top}
	for i := range api.MaxSkillFiles {
		many = append(many, file{name: strconv.Itoa(i)})
	}
	for _, bad := range []struct {
		cause string
		files []file
	}{
		{"leads out", []file{top, {name: "a/../../b"}}},
		{"leads out", []file{top, {name: `..\b`}}},
		{"leads out", []file{top, {name: "/b"}}},
		{"leads out", []file{top, {name: `C:\b`}}},
		{"is a link", []file{top, {name: "b", mode: fs.ModeSymlink}}},
		{"one name", []file{top, {name: "a"}, {name: "A"}}},
		{"one name", []file{top, {name: "a"}, {name: "a"}}},
		{"one name", []file{top, {name: "a"}, {name: "a/b"}}},
		{"one name", []file{top, {name: "A/c"}, {name: "a/b"}}},
		{"one name", []file{top, {name: "\u00e9"}, {name: "e\u0301"}}},
		{"can't name a file", []file{top, {name: "a\nb"}}},
		{"500 files", many},
		{"10 MiB", []file{top, {name: "zeros", content: strings.Repeat("\x00", api.MaxSkill)}}},
		{"no SKILL.md", []file{{name: "README.md"}}},
		{"one skill's folder", []file{{"a/SKILL.md", manifest, 0}, {"b/SKILL.md", manifest, 0}}},
		{"between two lines", []file{{"SKILL.md", "# Release\n", 0}}},
		{"line 3", []file{{"SKILL.md", "---\nname: a\ndescription: b: c\n---\n", 0}}},
		{"lower-case", []file{{"SKILL.md", "---\nname: ../a\ndescription: b\n---", 0}}},
		{"needs a description", []file{{"SKILL.md", "---\nname: a\n---", 0}}},
		{"not UTF-8", []file{{"SKILL.md", manifest + "caf\xe9", 0}}},
	} {
		for _, archive := range [][]byte{zipOf(t, bad.files...), tarOf(t, bad.files...)} {
			_, _, err := folder.Read(api.NewSkill{Archive: archive})
			assert.ErrorContains(t, err, bad.cause)
		}
	}
	_, _, err := folder.Read(api.NewSkill{Archive: tarOf(t, top, file{name: ".git/pack", content: strings.Repeat("\x00", 4*api.MaxSkill)})})
	require.ErrorContains(t, err, "10 MiB")
	for _, whole := range [][]byte{zipOf(t, top), tarOf(t, top)} {
		for end := range whole {
			_, _, err := folder.Read(api.NewSkill{Archive: slices.Clone(whole[:end])})
			assert.Equal(t, 422, api.StatusOf(err), end)
		}
	}
}
