package api

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"iter"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// wrapped is the bytes that the base64 program puts on one line.
const wrapped = 57

// Mask hides secrets in text. A nil Mask hides nothing. It is safe for concurrent use.
type Mask struct{ replacer *strings.Replacer }

// NewMask gives the mask of some values by name, or nil if there are none.
func NewMask(secrets ...iter.Seq2[string, string]) *Mask {
	names := map[string]string{}
	for _, some := range secrets {
		for name, value := range some {
			for _, form := range disguises(value) {
				if len(form) >= MinSecret {
					names[form] = max(names[form], name)
				}
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	// The longest first, so that a secret which begins with another is hidden whole.
	forms := slices.SortedFunc(maps.Keys(names), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, "[secret:"+names[form]+"]")
	}
	return &Mask{strings.NewReplacer(pairs...)}
}

// Hide puts [secret:NAME] in the place of each value. Give it whole lines, before they are clipped.
func (m *Mask) Hide(text string) string {
	if m == nil {
		return text
	}
	return m.replacer.Replace(text)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// RewriteJSON lets a mask see each string behind its escapes, which can take any
// form. Data that isn't JSON, and a string that doesn't change, keep their bytes.
func RewriteJSON(data []byte, rewrite func(string) string) []byte {
	if !json.Valid(data) {
		return data
	}
	return jsonString.ReplaceAllFunc(data, func(literal []byte) []byte {
		var text string
		_ = json.Unmarshal(literal, &text) // it is part of valid JSON
		if rewritten := rewrite(text); rewritten != text {
			literal, _ = json.Marshal(rewritten) // a string always can be
		}
		return literal
	})
}

// disguises lists the forms in which programs commonly print a value, or one of its lines.
func disguises(value string) []string {
	forms := append(escapes(value), hex.EncodeToString([]byte(value)))
	for line := range strings.Lines(value) {
		forms = append(forms, escapes(strings.TrimSpace(line))...)
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
		whole := encoding.EncodeToString([]byte(value))
		forms = append(forms, whole, strings.TrimRight(whole, "="))
		// Within longer data, a value starts at any of three offsets, and shares its edges with its neighbours.
		for offset := range 3 {
			encoded := encoding.EncodeToString(append(make([]byte, offset), value...))
			forms = append(forms, encoded[min((offset*8+5)/6, (offset+len(value))*8/6):(offset+len(value))*8/6])
		}
	}
	for line := range slices.Chunk([]byte(value), wrapped) {
		forms = append(forms, base64.StdEncoding.EncodeToString(line)[:len(line)*8/6])
	}
	return forms
}

func escapes(text string) []string {
	marshalled, _ := json.Marshal(text) // a string always can be
	inside := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	quoted, query := inside(strconv.Quote(text)), url.QueryEscape(text)
	percent := strings.ReplaceAll(query, "+", "%20")
	return []string{
		text, inside(string(marshalled)), quoted, inside(strconv.QuoteToASCII(text)), strings.ReplaceAll(quoted, "/", `\/`),
		query, percent, url.PathEscape(text), strings.ReplaceAll(percent, "%2F", "/"),
		strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(percent),
	}
}
