package preview

import "regexp"

// A browser looks up and connects to the hosts that these name before it asks
// the content security policy. HTML has no way to escape a tag's or an attribute's name.
var (
	reachingTag = regexp.MustCompile(`(?i)<(link|i?frame)`)
	address     = regexp.MustCompile(`(?i)href\s*=(["']?(#|data:image/))?`)
)

// Design gives an HTML file as UTF-8, for a sandboxed frame. Its links lead only within it.
func Design(content []byte) string {
	return address.ReplaceAllStringFunc(reachingTag.ReplaceAllString(Text(content), "<x-$1"), func(start string) string {
		if start[len(start)-1] != '=' {
			return start
		}
		return "href=# x-" + start
	})
}
