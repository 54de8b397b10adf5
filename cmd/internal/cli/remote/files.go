package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"github.com/intray/intray/server/api"
)

type files struct {
	Add fileAdd    `cmd:"" help:"Attach files to an item."`
	Ls  fileList   `cmd:"" help:"List an item's attachments and artifacts."`
	Get fileGet    `cmd:"" help:"Download a file."`
	Rm  fileRemove `cmd:"" help:"Remove a file."`
}

type fileAdd struct {
	OneItem
	Files []*os.File `arg:"" name:"file" help:"Each replaces my earlier file of that name."`
}

func (c *fileAdd) Run(ctx context.Context, client *api.Client) error {
	return c.files(attach(ctx, client, c.ID, c.Files))
}

func attach(ctx context.Context, client *api.Client, item string, local []*os.File) (attached []api.File, err error) {
	for _, file := range local {
		info, err := file.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return nil, cmp.Or(err, fmt.Errorf("%s is not a plain file", file.Name()))
		}
		sent, err := client.Upload(ctx, item, filepath.Base(file.Name()), file, info.Size())
		if err != nil {
			return nil, fmt.Errorf("attach %s: %w", file.Name(), err)
		}
		attached = append(attached, sent)
	}
	return attached, nil
}

type fileList struct{ OneItem }

func (c *fileList) Run(ctx context.Context, client *api.Client) error {
	return c.files(client.Files(ctx, c.ID))
}

func (o Output) files(all []api.File, err error) error {
	return o.report(api.Files{Files: all}, err, func(w io.Writer) {
		table(w, all, "files", "ID NAME SIZE BY", func(f api.File) []string {
			return []string{f.ID, f.Name, humanize.IBytes(uint64(f.Size)), f.By.Name}
		})
	})
}

// oneFile is the arguments of a command on one file.
type oneFile struct {
	OneItem
	Name string `arg:"" help:"The file's name or id."`
}

// ProvideFile lets Run take the file as an argument.
func (c *oneFile) ProvideFile(ctx context.Context, client *api.Client) (api.File, error) {
	all, err := client.Files(ctx, c.ID)
	if err != nil {
		return api.File{}, err
	}
	return only(all, "file", c.Name, func(f api.File) bool { return f.ID == c.Name || f.Name == c.Name })
}

type fileGet struct {
	oneFile
	To string `name:"output" short:"o" help:"Where to save it, which must not exist; - for a pipe. Defaults to its name, here." placeholder:"FILE"`
}

func (c *fileGet) Run(ctx context.Context, client *api.Client, file api.File) error {
	if c.To == "-" {
		if term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a file's bytes could drive the terminal: save it, or pipe it to a program")
		}
		return client.Download(ctx, file.ID, os.Stdout)
	}
	name := cmp.Or(c.To, path.Base(file.Name))
	if c.To == "" && c.Name != file.Name && name[0] == '.' {
		return fmt.Errorf("%s would be a hidden file: say where to save it with --output", name)
	}
	saved, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("%w; say where to save it with --output", err)
	}
	if err := errors.Join(client.Download(ctx, file.ID, saved), saved.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return c.print(file, func(w io.Writer) { fmt.Fprintln(w, name) })
}

type fileRemove struct{ oneFile }

func (c *fileRemove) Run(ctx context.Context, client *api.Client, file api.File) error {
	return c.done(client.DeleteFile(ctx, file.ID))
}
