package item

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/intray/intray/server/api"
)

const maxLabels = 20

var (
	kinds      = []api.Kind{api.KindTask, api.KindQuestion, api.KindReview, api.KindDigest}
	statuses   = []api.Status{api.StatusOpen, api.StatusBlocked, api.StatusDone}
	priorities = []api.Priority{api.PriorityUrgent, api.PriorityHigh, api.PriorityMedium, api.PriorityLow}
	starts     = []api.Start{api.StartNow, api.StartLater}
	actions    = []api.Action{api.ActionReply, api.ActionMerge, api.ActionClose}

	runtimeName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)
	modelName   = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9._:/@\[\]-]{0,199})?$`)
)

// The checks below tidy a field in place and refuse what is past a limit. Each
// passes a nil field, which is one that the request left out.

// CheckNew tidies and checks a new item. A Board takes only checked input.
func CheckNew(in *api.NewItem) error {
	in.Kind = cmp.Or(in.Kind, api.KindTask)
	in.Start = cmp.Or(in.Start, api.StartNow)
	in.Runtime = cmp.Or(in.Runtime, api.RuntimeAuto)
	return cmp.Or(
		checkLine("title", &in.Title, 1, api.MaxTitle),
		checkLine("key", &in.Key, 0, api.MaxKey),
		CheckText("body", &in.Body),
		checkOneOf("kind", &in.Kind, kinds),
		checkOneOf("priority", new(cmp.Or(in.Priority, api.PriorityMedium)), priorities),
		checkOneOf("start", &in.Start, starts),
		CheckRuntime(&in.Runtime),
		checkOptions(&in.Options),
		CheckSetup(&in.Model, &in.Effort, &in.Labels),
		checkWaits(&in.After, &in.NotBefore),
	)
}

// CheckPatch tidies and checks a patch.
func CheckPatch(in *api.Patch) error {
	return cmp.Or(
		checkLine("title", in.Title, 1, api.MaxTitle),
		CheckText("body", in.Body),
		CheckText("note", in.Note),
		CheckText("result", in.Result),
		checkOneOf("status", in.Status, statuses),
		checkOneOf("priority", in.Priority, priorities),
		checkOneOf("start", in.Start, starts),
		CheckRuntime(in.Runtime),
		checkOptions(in.Options),
		CheckSetup(in.Model, in.Effort, in.Labels),
		checkWaits(in.After, in.NotBefore),
	)
}

// CheckAnswer tidies and checks an answer.
func CheckAnswer(in *api.NewAnswer) error {
	if strings.TrimSpace(in.Text) == "" {
		in.Text = ""
	}
	switch {
	case in.Option == 0 && in.Text == "":
		return api.Invalid("An answer needs text, or an offer and an option counted from 1.")
	case in.Option != 0 && in.Offer == "":
		return api.Invalid("A pick must name its offer. Send the id of the item's offer with the option.")
	case in.HoldMS < 0 || in.HoldMS > api.MaxHoldMS:
		return api.Invalid("hold_ms must be from 0 to %d.", api.MaxHoldMS)
	}
	return CheckText("answer", &in.Text)
}

// CheckText tidies and checks a long text.
func CheckText(name string, text *string) error {
	if text == nil {
		return nil
	}
	if len(*text) > api.MaxText {
		return api.Invalid("The %s is %d bytes, and the limit is 1 MiB. Shorten it.", name, len(*text))
	}
	*text = api.Clean(*text)
	return nil
}

// CheckRuntime checks a runtime's name.
func CheckRuntime(name *string) error {
	if name == nil || runtimeName.MatchString(*name) {
		return nil
	}
	return api.Invalid("%.80q is not a runtime's name. Use auto, claude, or a worker's command: up to 64 letters, digits, dots, dashes and underscores.", *name)
}

// CheckSetup checks how a task or a project is to be run.
func CheckSetup(model, effort *string, labels *[]string) error {
	for _, name := range []*string{model, effort} {
		if name != nil && !modelName.MatchString(*name) {
			return api.Invalid("%.80q can't name a model or an effort. Use the runtime's own name for it, with no spaces.", *name)
		}
	}
	if labels == nil {
		return nil
	}
	if *labels = distinct(*labels); len(*labels) > maxLabels {
		return api.Invalid("There are %d labels, and the limit is %d.", len(*labels), maxLabels)
	}
	for _, label := range *labels {
		if !runtimeName.MatchString(label) {
			return api.Invalid("%.80q can't be a label. Use up to 64 letters, digits, dots, dashes and underscores.", label)
		}
	}
	return nil
}

func checkWaits(after *[]string, notBefore *time.Time) error {
	if notBefore != nil {
		if *notBefore = notBefore.UTC().Truncate(time.Microsecond); notBefore.Year() > 9000 {
			return api.Invalid("not_before is too far away.")
		}
	}
	if after == nil {
		return nil
	}
	if *after = distinct(*after); len(*after) > maxAfter {
		return api.Invalid("A task can wait for %d items, not %d.", maxAfter, len(*after))
	}
	return nil
}

// distinct gives a sorted copy without repeats, or nil for none.
func distinct(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }

func checkLine(name string, line *string, least, most int) error {
	if line == nil {
		return nil
	}
	*line = api.OneLine(api.Clean(*line))
	switch length := utf8.RuneCountInString(*line); {
	case length < least:
		return api.Invalid("The %s is empty. Write one.", name)
	case length > most:
		return api.Invalid("The %s is %d characters, and the limit is %d. Shorten it.", name, length, most)
	}
	return nil
}

func checkOneOf[T ~string](name string, value *T, allowed []T) error {
	if value == nil || slices.Contains(allowed, *value) {
		return nil
	}
	return api.Invalid("The %s can't be %.40q. Use one of %v.", name, *value, allowed)
}

func checkOptions(options *[]api.Option) error {
	if options == nil {
		return nil
	}
	if len(*options) > api.MaxOptions {
		return api.Invalid("There are %d options, and the limit is %d. Offer fewer.", len(*options), api.MaxOptions)
	}
	*options = slices.Clone(*options)
	for i := range *options {
		option := &(*options)[i]
		option.Action = cmp.Or(option.Action, api.ActionReply)
		if err := cmp.Or(
			checkLine("option's text", &option.Text, 1, api.MaxOptionText),
			checkOneOf("option's action", &option.Action, actions),
		); err != nil {
			return err
		}
	}
	return nil
}
