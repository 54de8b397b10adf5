package view

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/intray/intray/server/api"
)

// How much of a log is drawn. A link leads to the rest.
const (
	logLines     = 400
	logLineBytes = 500
)

var (
	terminalCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	lineBreaks    = strings.NewReplacer("\r", " ", "\n", " ")
)

// logStep is a line of a log or, folded, a tool call with its output.
type logStep struct {
	id     string // stays the same as the log grows, so that an unfolded step stays so
	line   string
	tool   bool
	output []string
}

// logSteps gives the end of the log.
func (t Thread) logSteps() (steps []logStep) {
	for i := max(len(t.Log.Lines)-logLines, 0); i < len(t.Log.Lines); i++ {
		// One short line, whatever the process printed.
		line := lineBreaks.Replace(terminalCodes.ReplaceAllString(api.Clip(t.Log.Lines[i], logLineBytes), ""))
		step := logStep{id: fmt.Sprint("line-", t.Session.Epoch, "-", t.Log.Offset+i)}
		output, isOutput := strings.CutPrefix(line, api.LogOutput)
		if !isOutput {
			step.line, step.tool = strings.CutPrefix(line, api.LogTool)
			steps = append(steps, step)
			continue
		}
		if len(steps) == 0 || !steps[len(steps)-1].tool {
			step.line, step.tool = "Output", true
			steps = append(steps, step)
		}
		last := &steps[len(steps)-1]
		last.output = append(last.output, output)
	}
	return steps
}

// earlierLines counts the lines before those that are drawn.
func (t Thread) earlierLines() int { return t.Log.Offset + max(len(t.Log.Lines)-logLines, 0) }

// spent says how long a session ran and what it used. What nobody reported is not zero.
func (t Thread) spent(session api.Session) string {
	end := session.EndedAt
	if end.IsZero() {
		end = t.Now
	}
	ran := sessionTime(max(end.Sub(session.StartedAt), 0))
	switch usage := session.Usage; {
	case usage == nil:
		return ran + " · usage unknown"
	case usage.Cost == nil:
		return fmt.Sprintf("%s · %s tokens · cost unknown", ran, sessionTokens(usage.Tokens))
	default:
		return fmt.Sprintf("%s · %s tokens · %s", ran, sessionTokens(usage.Tokens), dollars(*usage.Cost))
	}
}

func sessionTime(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
}

func sessionTokens(n int64) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// retries reports whether the last session ended short of its work, and no option offers another.
func (t Thread) retries() bool {
	return t.offers(t.Item.Row, "retry") && t.Item.Offer == nil && len(t.Sessions) > 0 && t.Sessions[0].State != api.StateDone
}
