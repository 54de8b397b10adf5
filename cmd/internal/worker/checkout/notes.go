package checkout

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/intray/intray/server/api"
)

// Signature says whose a task's commits are. Its zero value is the worker's own.
type Signature struct{ Name, Email, Item string }

// Env makes git sign so. The item is in the committer's name, since only a hook
// could add it to the messages that an agent writes.
func (s Signature) Env() []string {
	const email = "worker@intray.invalid"
	committer := "Intray"
	if s.Item != "" {
		committer += " task " + s.Item
	}
	// Git refuses a name that is all punctuation.
	name := cmp.Or(strings.Trim(s.Name, " .,:;<>\"\\'"), s.Email, "Intray")
	return []string{
		"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + cmp.Or(s.Email, email),
		"GIT_COMMITTER_NAME=" + committer, "GIT_COMMITTER_EMAIL=" + email,
	}
}

func (s Signature) message(subject string) string {
	message := api.OneLine(subject) + "\n"
	if s.Item != "" {
		message += "\nIntray-Item: " + s.Item + "\n"
	}
	return message
}

// notes is what the worker knows of a checkout. It lies beside it, out of the agent's reach.
type notes struct {
	Signature
	Subject string   // of the commit for uncommitted edits
	Private []string // all that the project has ever listed, and so must never be uploaded
	Fetched string   // the base branch's tip when it was last brought in
	SetUp   string   // the command that has prepared the files, unless they were since replaced

	Withheld map[string]string // the names of secrets, by the objects that were found to hold them
}

func readNotes(dir string) (n notes, err error) {
	data, err := os.ReadFile(dir + ".notes")
	if errors.Is(err, fs.ErrNotExist) {
		return n, nil
	}
	return n, errors.Join(err, json.Unmarshal(data, &n))
}

func editNotes(dir string, edit func(*notes)) error {
	n, err := readNotes(dir)
	if err != nil {
		return err
	}
	edit(&n)
	data, err := json.Marshal(n)
	if err != nil {
		return err
	}
	if err := os.WriteFile(dir+".notes.draft", data, 0o600); err != nil {
		return err
	}
	return os.Rename(dir+".notes.draft", dir+".notes")
}

// Sign sets the signature and the subject of the commits that the worker makes here.
func (c Checkout) Sign(signature Signature, subject string) error {
	return editNotes(c.Dir, func(n *notes) { n.Signature, n.Subject = signature, subject })
}

// Fetched gives the commit of the base branch that the checkout was last given.
func (c Checkout) Fetched() string {
	n, _ := readNotes(c.Dir) // then there is none to trust
	return n.Fetched
}

// IsSetUp reports whether the command has run since the checkout was made or restored.
func (c Checkout) IsSetUp(command string) bool {
	n, _ := readNotes(c.Dir) // then it runs again
	return n.SetUp == command
}

// MarkSetUp records that it has.
func (c Checkout) MarkSetUp(command string) error {
	return editNotes(c.Dir, func(n *notes) { n.SetUp = command })
}
