// Package folder reads a skill's folder from an upload. What it gives can be
// written out on any worker's file system, and stays inside its folder there.
package folder

import (
	"cmp"
	"io"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/intray/intray/server/api"
)

const maxPath = 240 // bytes

var (
	errTooLarge = api.Refuse(http.StatusRequestEntityTooLarge, "A skill may have at most %d MiB, packed or unpacked. Leave out its large files.", api.MaxSkill>>20)
	errTooMany  = api.Refuse(http.StatusRequestEntityTooLarge, "A skill may have at most %d files. Leave some out.", api.MaxSkillFiles)
)

// Read gives the skill in an upload, and its files with SKILL.md first.
func Read(in api.NewSkill) (skill api.Skill, _ []api.SkillFile, err error) {
	var f folder
	switch {
	case (len(in.Archive) == 0) == (len(in.Files) == 0):
		err = api.Invalid("Send a skill either as an archive or as files, and not empty.")
	case len(in.Archive) > api.MaxSkill:
		err = errTooLarge
	case len(in.Archive) > 0:
		err = f.unpack(in.Archive)
	default:
		err = f.addAll(in.Files)
	}
	if err == nil {
		err = cmp.Or(f.unwrap(), f.checkClashes())
	}
	if err != nil {
		return skill, nil, err
	}
	skill, err = readManifest(&f.files[0].Content)
	for _, file := range f.files {
		skill.Files, skill.Size = skill.Files+1, skill.Size+len(file.Content)
	}
	return skill, f.files, err
}

type folder struct {
	files []api.SkillFile
	size  int
}

// add takes one entry of an upload. It opens only what it keeps, and reads no more than there is room for.
func (f *folder) add(name string, mode fs.FileMode, open func() (io.Reader, error)) error {
	name = strings.ReplaceAll(name, `\`, "/")
	parts := strings.Split(name, "/")
	switch {
	case path.IsAbs(name) || slices.Contains(parts, "..") || strings.HasSuffix(parts[0], ":"):
		return api.Invalid("The path %.100q leads out of the skill's folder. Pack the folder by a relative name.", name)
	case mode.IsDir() || strings.HasSuffix(name, "/") || slices.ContainsFunc(parts, api.SkillLitter):
		return nil
	case !mode.IsRegular():
		return api.Invalid("%.100q is a link or a special file. Put a copy in its place.", name)
	case path.Clean(name) == "." || len(name) > maxPath || api.Clean(name) != name || strings.ContainsFunc(name, hidden):
		return api.Invalid("%.100q can't name a file. Use up to %d bytes of UTF-8, with no control characters.", name, maxPath)
	case len(f.files) == api.MaxSkillFiles:
		return errTooMany
	}
	source, err := open()
	if err != nil {
		return damaged(err)
	}
	content, err := io.ReadAll(io.LimitReader(source, int64(api.MaxSkill-f.size+1)))
	if f.size += len(content); f.size > api.MaxSkill {
		return errTooLarge
	}
	f.files = append(f.files, api.SkillFile{Path: path.Clean(name), Content: content, Executable: mode&0o100 != 0})
	return damaged(err)
}

func hidden(r rune) bool { return !unicode.IsGraphic(r) }

// unwrap makes the folder that holds SKILL.md the top one, and puts that file first.
func (f *folder) unwrap() error {
	slices.SortFunc(f.files, func(a, b api.SkillFile) int {
		return cmp.Or(cmp.Compare(strings.Count(a.Path, "/"), strings.Count(b.Path, "/")), cmp.Compare(a.Path, b.Path))
	})
	at := slices.IndexFunc(f.files, func(file api.SkillFile) bool { return strings.EqualFold(path.Base(file.Path), Manifest) })
	if at < 0 {
		return api.Invalid("There is no %s. A skill is a folder with that file at its top.", Manifest)
	}
	top, _ := path.Split(f.files[at].Path)
	for i, file := range f.files {
		var inside bool
		if f.files[i].Path, inside = strings.CutPrefix(file.Path, top); !inside {
			return api.Invalid("%q is outside %q, the folder with the %s. Upload one skill's folder at a time.", file.Path, top, Manifest)
		}
	}
	manifest := f.files[at]
	manifest.Path = Manifest
	f.files = slices.Insert(slices.Delete(f.files, at, at+1), 0, manifest)
	return nil
}

// checkClashes refuses files and folders that a file system which ignores case and Unicode form would take for one.
func (f *folder) checkClashes() error {
	taken := map[string]string{}
	for _, file := range f.files {
		for name, slash := file.Path, ""; name != "."; name, slash = path.Dir(name), "/" {
			key := norm.NFC.String(cases.Fold().String(name))
			if other, found := taken[key]; found && (slash == "" || other != name+slash) {
				return api.Invalid("%q and %q would be one name on some machines. Rename one.", other, name+slash)
			}
			taken[key] = name + slash
		}
	}
	return nil
}
