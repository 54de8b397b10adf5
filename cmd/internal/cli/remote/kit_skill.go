package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"github.com/intray/intray/server/api"
)

// Skill is the commands of skills.
type Skill struct {
	Add  skillAdd  `cmd:"" help:"Upload a skill, or a new version of one."`
	Ls   skillList `cmd:"" help:"List the skills."`
	Show skillShow `cmd:"" help:"List a skill's files, or print one."`
	kitVerbs
}

var errSkillTooLarge = fmt.Errorf("a skill may have at most %d MiB, in %d files: leave some out", api.MaxSkill>>20, api.MaxSkillFiles)

type skillAdd struct {
	Path string `arg:"" help:"A folder with a SKILL.md, a zip or tar.gz of one, or a SKILL.md alone."`
	toAgents
	common
}

func (c *skillAdd) Run(ctx context.Context, client *api.Client) error {
	in := api.NewSkill{Grants: api.Grants{Agents: c.Agent}}
	info, err := os.Stat(c.Path)
	switch {
	case err != nil:
	case info.IsDir():
		in.Files, err = readSkillFolder(os.DirFS(c.Path))
	default:
		in.Archive, err = readAtMost(c.Path, api.MaxSkill)
	}
	if err != nil {
		return fmt.Errorf("read the skill: %w", err)
	}
	skill, err := client.PutSkill(ctx, in)
	return c.report(skill, err, describeGrants(skill.Name, skill.Grants))
}

func readAtMost(path string, most int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, most+1))
	if int64(len(content)) > most {
		return nil, errSkillTooLarge
	}
	return content, err
}

// readSkillFolder follows no link, since one could lead to a file that was never meant to leave this machine.
func readSkillFolder(folder fs.FS) (files []api.SkillFile, _ error) {
	var size int64
	err := fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path != "." && entry.IsDir() && api.SkillLitter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || api.SkillLitter(entry.Name()):
			return nil
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a link or a special file: put a copy in its place", path)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if size += info.Size(); size > api.MaxSkill || len(files) == api.MaxSkillFiles {
			return errSkillTooLarge
		}
		content, err := fs.ReadFile(folder, path)
		files = append(files, api.SkillFile{Path: path, Content: content, Executable: info.Mode()&0o100 != 0})
		return err
	})
	if err == nil && files == nil {
		err = errors.New("the folder is empty: a skill needs a SKILL.md")
	}
	return files, err
}

type skillList struct{ common }

func (c *skillList) Run(ctx context.Context, client *api.Client) error {
	skills, err := client.Skills(ctx)
	return c.report(api.Skills{Skills: skills}, err, func(w io.Writer) {
		table(w, skills, "skills", "NAME AGENTS DESCRIPTION", func(s api.Skill) []string {
			return []string{s.Name, s.Grantees(), api.OneLine(s.Description)}
		})
	})
}

type skillShow struct {
	Name string `arg:"" help:"Its name."`
	File string `arg:"" optional:"" help:"A file's path in it."`
	common
}

func (c *skillShow) Run(ctx context.Context, client *api.Client) error {
	files, err := client.SkillFiles(ctx, c.Name)
	if err != nil || c.File == "" {
		return c.report(api.SkillFiles{Files: files}, err, func(w io.Writer) {
			table(w, files, "files", "BYTES PATH", func(f api.SkillFile) []string { return []string{strconv.Itoa(len(f.Content)), f.Path} })
		})
	}
	file, err := only(files, "file", c.File, func(f api.SkillFile) bool { return f.Path == c.File })
	if err != nil {
		return fmt.Errorf("the skill has no file %q: see intray skill show %s", c.File, c.Name)
	}
	return c.report(file, nil, func(w io.Writer) { writeText(w, string(file.Content)) })
}
