package folder_test

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/kit/folder"
)

func FuzzASkillStaysInItsFolderAndReadsTheSameAgain(f *testing.F) {
	files := []file{{name: "top/SKILL.md", content: manifest}, {name: "top/bin/cut", content: "x", mode: 0o755}}
	f.Add(zipOf(f, files...), "")
	f.Add(tarOf(f, files...), "")
	f.Add([]byte("\ufeff---\r\nname: &a a\r\ndescription: *a\r\n---"), "")
	f.Add([]byte(manifest), `.\docs//a.md`)
	f.Fuzz(func(t *testing.T, content []byte, neighbour string) {
		in := api.NewSkill{Archive: content}
		if neighbour != "" {
			in = api.NewSkill{Files: []api.SkillFile{{Path: folder.Manifest, Content: content}, {Path: neighbour}}}
		}
		skill, files, err := folder.Read(in)
		if err != nil {
			require.Contains(t, []int{413, 422}, api.StatusOf(err))
			return
		}
		for _, file := range files {
			require.True(t, fs.ValidPath(file.Path) && file.Path != ".", file.Path)
		}
		again, same, err := folder.Read(api.NewSkill{Files: files})
		require.NoError(t, err)
		require.Equal(t, skill, again)
		require.Equal(t, files, same)
	})
}
