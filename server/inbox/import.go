package inbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/inboxdb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item"
	"github.com/intray/intray/server/ledger"
)

// Import files those of a list's tasks that have not been filed before, in one command.
func (s *Service) Import(ctx context.Context, who auth.Principal, in api.Import) (api.Imported, error) {
	if err := access.Check(who, access.Decide); err != nil {
		return api.Imported{}, err
	}
	if len(in.Tasks) > api.MaxImport {
		return api.Imported{}, api.Invalid("There are %d tasks, and the limit is %d. Import them in parts.", len(in.Tasks), api.MaxImport)
	}
	list := importList{actor: access.Actor(who)}
	command := ledger.Command[api.Imported]{Prepare: list.prepare, Repeatable: in.DryRun}
	for i, task := range in.Tasks {
		task.Line = cmp.Or(task.Line, i+1)
		if err := list.add(task, cmp.Or(in.Start, api.StartLater)); err != nil {
			return api.Imported{}, atLine(task.Line, err)
		}
		command.Items, command.Size = append(command.Items, list.rows[i].id), command.Size+len(task.Body)
	}
	command.Decide = func(b *ledger.Batch) (api.Imported, error) {
		before := *b.Board
		b.Items = maps.Clone(b.Items)
		reply, err := list.decide(b)
		if err != nil || in.DryRun {
			*b.Board = before
		}
		return reply, err
	}
	return ledger.Do(ctx, s.Ledger, who, command)
}

type importList struct {
	actor api.Actor
	rows  []importRow
}

type importRow struct {
	api.NewItem
	id           string
	line, parent int
}

func (l *importList) add(task api.ImportTask, start api.Start) error {
	row := importRow{line: task.Line, parent: task.Parent, NewItem: api.NewItem{
		Title: task.Title, Body: task.Body, Priority: task.Priority, Project: task.Project,
		Agent: task.Agent, Runtime: task.Runtime, Key: task.Key, Start: start,
	}}
	if task.Parent < 0 || task.Parent > len(l.rows) {
		return api.Invalid("Its parent must come earlier in the list.")
	}
	if err := item.CheckNew(&row.NewItem); err != nil {
		return err
	}
	// The id comes from what the task is, so any later import finds it by that, open or closed.
	identity := []string{row.Key}
	if row.Key == "" {
		identity = []string{row.Project, task.Under, row.Title, strings.Join(strings.Fields(row.Body), " ")}
	}
	sum := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
	row.id = strings.ToLower(base32.StdEncoding.EncodeToString(sum[:])[:api.IDLength])
	l.rows = append(l.rows, row)
	return nil
}

func (l *importList) prepare(ctx context.Context, b *ledger.Batch) error {
	var keys []string
	for _, row := range l.rows {
		if b.Items[row.id] != nil {
			continue
		}
		keys, row.Key = append(keys, row.Key), "" // one query serves them all
		filing, err := Filing(l.actor, item.Origin{}, row.NewItem)
		if err == nil {
			err = filing.Prepare(ctx, b)
		}
		if err != nil {
			return atLine(row.line, err)
		}
	}
	keyed, err := inboxdb.New(b.DB).ItemListKeyed(ctx, b.WorkspaceID, keys)
	b.Want(keyed...)
	return err
}

func (l *importList) decide(b *ledger.Batch) (api.Imported, error) {
	open := map[string]string{} // by key, for what was filed in some other way
	for _, it := range b.Items {
		if it.Key != "" && it.IsOpen() {
			open[it.Key] = it.ID
		}
	}
	reply := api.Imported{Tasks: []api.ImportedTask{}}
	for _, row := range l.rows {
		task := api.ImportedTask{Line: row.line, ID: row.id, Title: row.Title, Repeat: b.Items[row.id] != nil}
		if other := open[row.Key]; other != "" && !task.Repeat {
			task.ID, task.Repeat = other, true
		}
		if reply.Tasks = append(reply.Tasks, task); task.Repeat {
			reply.Repeats++
			continue
		}
		if row.parent > 0 {
			row.Parent = reply.Tasks[row.parent-1].ID
		}
		if err := l.file(b, row); err != nil {
			return api.Imported{}, atLine(row.line, err)
		}
		reply.Filed++
	}
	return reply, nil
}

// file has the row's id be the next that the board draws, which is the new item's.
// The rules see only its parent, or they would search the whole list for a repeat of each row.
func (l *importList) file(b *ledger.Batch, row importRow) error {
	usual, all := b.NewID, b.Items
	defer func() {
		maps.Copy(all, b.Items)
		b.NewID, b.Items = usual, all
	}()
	b.Items = map[string]*item.Item{}
	if row.Parent != "" {
		b.Items[row.Parent] = all[row.Parent]
	}
	b.NewID = func() string {
		b.NewID = usual
		return row.id
	}
	_, err := b.File(l.actor, row.NewItem)
	return err
}

func atLine(line int, err error) error {
	if problem, ok := errors.AsType[*api.Problem](err); ok {
		return api.Refuse(problem.Status, "Line %d: %s Nothing was filed.", line, problem.Detail)
	}
	return fmt.Errorf("import line %d: %w", line, err)
}
