package tasklist_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/intray/intray/cmd/internal/cli/tasklist"
	"github.com/intray/intray/server/api"
)

func read(t *testing.T, name, content string) tasklist.List {
	t.Helper()
	list, err := tasklist.Read(strings.NewReader(content), name, tasklist.Auto)
	require.NoError(t, err, content)
	return list
}

func TestMarkdown(t *testing.T) {
	t.Parallel()
	list := read(t, "plan.md", "---\ntags:\n- plan\n---\nLaunch\n======\nSome words.\n\n## Site\n"+
		"1. Build it\n   With care.\n   ```\n   - not a task\n     # nor a heading\n   ```\n\t* [ ] Header\n"+
		"2. [x] Name it\n  - A detail of that\n  - [ ] Register the name\n<!--\n- hidden\n-->\n# After\n- ~~Dropped~~\n[ ] Rest\n")
	for i := range list.Tasks {
		list.Tasks[i].Under = ""
	}
	assert.Equal(t, tasklist.List{Finished: 3, Notes: []string{"Lines that are no part of a list were passed over: 1, from line 7."}, Tasks: []api.ImportTask{
		{Line: 10, Title: "Build it", Body: "With care.\n```\n- not a task\n  # nor a heading\n```\n\nListed under: Launch › Site"},
		{Line: 16, Title: "Header", Body: "Listed under: Launch › Site", Parent: 1},
		{Line: 19, Title: "Register the name", Body: "Listed under: Launch › Site"},
		{Line: 25, Title: "Rest", Body: "Listed under: After"},
	}}, list)
}

func TestPlainText(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []api.ImportTask{{Line: 1, Title: "Buy milk, eggs; tea"}, {Line: 3, Title: `#12 is "slow"`}},
		read(t, "-", "Buy milk, eggs; tea\r\n\r\n#12 is \"slow\"").Tasks)
}

func TestEveryWayThatExcelSaves(t *testing.T) {
	t.Parallel()
	const plain = "Title,Notes,Priority\nCafé menu,\"Say \"\"hello\"\"\nand go\",High\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, ",", "\t"))
	require.NoError(t, err)
	for _, content := range []string{
		plain, wide,
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		strings.ReplaceAll(plain, ",", ";") + ";;\n",
		"sep=^\n" + strings.ReplaceAll(plain, ",", "^"),
		"```csv\n" + strings.Replace(plain, "é", "e\u0301", 1) + "```\n",
		"Summary,,\n,,\n" + plain,
		`{"title": "Café menu", "body": "Say \"hello\"\nand go", "priority": "high", "project": null}`,
	} {
		tasks := read(t, "tasks.txt", content).Tasks
		require.Len(t, tasks, 1, content)
		assert.Equal(t, api.ImportTask{Line: tasks[0].Line, Title: "Café menu", Body: "Say \"hello\"\nand go", Priority: api.PriorityHigh}, tasks[0], content)
	}
}

func TestJira(t *testing.T) {
	t.Parallel()
	assert.Equal(t, tasklist.List{Finished: 2, Notes: []string{"These columns were not read: sprint."}, Tasks: []api.ImportTask{
		{Line: 3, Key: "WEB-1", Title: "Checkout", Priority: api.PriorityUrgent, Body: "Rebuild it.\n\nComment: (02/Mar/26 9:15 AM) Soon; please\n\nImported from: WEB-1 · Labels: pay, web"},
		{Line: 2, Key: "WEB-2", Title: "Cart", Priority: api.PriorityLow, Parent: 1, Body: "Imported from: WEB-2"},
	}}, read(t, "Jira.csv", `Summary,Issue key,Issue id,Status,Priority,Resolution,Labels,Labels,Description,Comment,Comment,Parent,Status Category,Sprint
Cart,WEB-2,10002,To Do,Lowest,,,,,,,10001,To Do,
Checkout,WEB-1,10001,In Review,Highest,Unresolved,pay,web,Rebuild it.,02/Mar/26 9:15 AM;5f00;Soon; please,,,In Progress,4
Old,WEB-3,10003,Shipped,Odd,,,,,,,,Done,
Dropped,WEB-4,10004,Parked,Medium,Won't Do,,,,,,,,
`))
}

func TestLinear(t *testing.T) {
	t.Parallel()
	assert.Equal(t, tasklist.List{Finished: 2, Tasks: []api.ImportTask{
		{Line: 2, Key: "ENG-1", Title: "Search", Body: "- fast\n\nImported from: ENG-1 · Team: Engineering · Project name: New Site · Labels: Bug, UI"},
		{Line: 3, Key: "ENG-2", Title: "Index", Priority: api.PriorityUrgent, Parent: 1, Body: "Imported from: ENG-2 · Team: Engineering"},
	}}, read(t, "Export.csv", `ID,Team,Title,Description,Status,Priority,Project,Labels,Completed,Canceled,Archived,Parent issue
ENG-1,Engineering,Search,'- fast,Todo,No priority,New Site,"Bug, UI",,,,
ENG-2,Engineering,Index,,Backlog,Urgent,,,,,,ENG-1
ENG-3,Engineering,Old,,Live,Low,,,2026-03-02T09:15:00.000Z,,,
ENG-4,Engineering,Twice,,Duplicate,Low,,,,,,
`))
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, content, complaint string }{
		{"a.csv", "Title\nCaf\xe9\n", "line 2 is not UTF-8, and may be Windows-1252"},
		{"a.csv", "\ufeffTitle\nCaf\xe9\n", "line 2 is not UTF-8"},
		{"a.csv", "T\x00i\x00", "UTF-16 with no byte order mark"},
		{"a.xlsx", "PK\x03\x04", "workbook"},
		{"a.csv", "One,Two\n1,2\n", "Title or Summary"},
		{"a.csv", "Title,Notes\nA,\"two\nlines\"\nB,\"open\nC,\n", "line 4 has a stray or unclosed quote"},
		{"a.csv", "Title\nMilk, eggs\n", "line 2 has 2 cells"},
		{"a.csv", "Title,Name\n,Somebody\n", "line 2 has no title"},
		{"a.csv", "Title,Priority\nA,2\n", `line 2: "2" is not a priority`},
		{"a.csv", "Title,ID,Parent\nA,1,2\nB,2,1\n", "line 2 is among its own parents"},
		{"a.csv", "Title,Key\nA,k\nB,k\n", `line 3 has the key "k", as line 2 does`},
		{"a.jsonl", "{\"title\": \"A\"}\n\n{\"title\":\n", "line 3 is not one whole JSON object"},
		{"a.jsonl", `{"title": "A", "body": {"type": "doc"}}`, "line 1: its body must be a string"},
		{"-", `[{"title": "A"}]`, "JSON array"},
		{"a.md", "# Nothing\n", "no tasks"},
	} {
		_, err := tasklist.Read(strings.NewReader(c.content), c.name, tasklist.Auto)
		assert.ErrorContains(t, err, c.complaint)
	}
}
