package tasklist

import (
	"fmt"
	"slices"

	"github.com/intray/intray/server/api"
)

var errTooMany = fmt.Errorf("it has more than %d unfinished tasks, which is the limit: import it in parts", api.MaxImport)

// entry is a task as its file has it.
type entry struct {
	api.ImportTask
	finished bool
	names    []string // by which other entries can name it as their parent
	parent   string
}

// entries collects a file's tasks, in its own order.
type entries struct {
	all   []*entry
	open  int
	notes []string
}

func (e *entries) add(one *entry) error {
	if e.all = append(e.all, one); !one.finished {
		e.open++
	}
	if e.open > api.MaxImport {
		return errTooMany
	}
	return nil
}

// list puts parents first. A task whose parent is finished, or not in the file, stands alone.
func (e *entries) list() (List, error) {
	list := List{Finished: len(e.all) - e.open, Notes: e.notes}
	open := slices.DeleteFunc(e.all, func(one *entry) bool { return one.finished })
	named, keyed := map[string]*entry{}, map[string]*entry{}
	for _, one := range open {
		if first := keyed[one.Key]; one.Key != "" && first != nil && first.Title != one.Title {
			return List{}, fmt.Errorf("line %d has the key %.80q, as line %d does: give each task its own", one.Line, one.Key, first.Line)
		}
		keyed[one.Key] = one
		for _, name := range one.names {
			named[name] = one
		}
	}
	delete(named, "")

	const placing = -1
	places := map[*entry]int{}
	var place func(*entry) error
	place = func(one *entry) error {
		switch places[one] {
		case placing:
			return fmt.Errorf("line %d is among its own parents", one.Line)
		case 0:
			places[one] = placing
			if parent := named[one.parent]; parent != nil {
				if err := place(parent); err != nil {
					return err
				}
				one.Parent = places[parent]
			}
			list.Tasks = append(list.Tasks, one.ImportTask)
			places[one] = len(list.Tasks)
		}
		return nil
	}
	for _, one := range open {
		if err := place(one); err != nil {
			return List{}, err
		}
	}
	return list, nil
}
