package source

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/intray/intray/server/api"
	"github.com/intray/intray/server/item/prose"
)

const maxFields = 1000 // that are read from a form

var (
	formStart = regexp.MustCompile(`^[\w.\[\]%+-]{1,200}=`)
	jsonStart = regexp.MustCompile(`^\s*\{\s*["'/]`)
)

// Payload is a delivery's body, whatever its form, as JSON for templates to
// read. A form is an object of its fields, and plain text is the field text.
type Payload struct {
	text   string
	root   gjson.Result
	broken bool // it was meant as JSON, and has no fields because it is not
}

// Parse never fails: what is neither JSON nor a form is text. It looks at the
// body first, since curl -d and its like call everything a form.
func Parse(contentType string, body []byte) Payload {
	mediaType, params, _ := mime.ParseMediaType(contentType) // a bad one says nothing
	text := Decode(contentType, body)
	if p, ok := parseJSON(text); ok {
		return p
	}
	var fields map[string]string
	switch {
	case jsonStart.MatchString(text):
		return Payload{text: text, broken: true}
	case mediaType == "multipart/form-data":
		fields = multipartFields(body, params["boundary"])
	case cmp.Or(mediaType, "application/x-www-form-urlencoded") == "application/x-www-form-urlencoded" && formStart.MatchString(text):
		fields = formFields(text)
	}
	// GitHub, among others, can send its JSON as this field of a form.
	if p, ok := parseJSON(fields["payload"]); ok {
		return p
	}
	if len(fields) == 0 {
		fields = map[string]string{"text": text}
	}
	for name, value := range fields {
		fields[name] = clip(value)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(fields) // strings always have a JSON form
	return Payload{text: text, root: gjson.Parse(encoded.String())}
}

// Decode gives a body's text, by its byte order mark or else its declared charset or else as UTF-8.
func Decode(contentType string, body []byte) string {
	var declared transform.Transformer = transform.Nop
	_, params, _ := mime.ParseMediaType(contentType)
	if charset, err := htmlindex.Get(params["charset"]); err == nil {
		declared = charset.NewDecoder()
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(declared), body) // decoders replace what they can't read
	return string(text)
}

// parseJSON relies on the standard library's check, which bounds nesting.
func parseJSON(text string) (Payload, bool) {
	root := gjson.Parse(text)
	return Payload{text: text, root: root}, root.Type == gjson.JSON && json.Valid([]byte(text))
}

// formFields keeps what url.ParseQuery refuses and people type, such as "90% full; see below".
func formFields(text string) map[string]string {
	unescape := func(escaped string) string {
		if plain, err := url.QueryUnescape(escaped); err == nil {
			return plain
		}
		return escaped
	}
	fields := map[string]string{}
	for _, pair := range strings.SplitN(strings.TrimSpace(text), "&", maxFields) {
		name, value, _ := strings.Cut(pair, "=")
		fields[unescape(name)] = unescape(value)
	}
	return fields
}

func multipartFields(body []byte, boundary string) map[string]string {
	fields := map[string]string{}
	parts := multipart.NewReader(bytes.NewReader(body), boundary)
	for range maxFields {
		part, err := parts.NextPart()
		if err != nil {
			break
		}
		value, _ := io.ReadAll(part) // a part that is cut short counts for what it has
		fields[part.FormName()] = Decode(part.Header.Get("Content-Type"), value)
	}
	return fields
}

// whole is the body of a row for which no template has found anything.
func (p Payload) whole() string {
	if strings.TrimSpace(p.text) == "" {
		return ""
	}
	return clip(prose.Fence(strings.TrimSpace(clip(p.text))))
}

func clip(text string) string { return api.Clip(text, api.MaxText) }
