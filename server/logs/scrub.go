package logs

import (
	"log/slog"
	"regexp"
)

// Nothing logs a secret on purpose, but errors quote what they were given.
var secrets = []struct {
	pattern *regexp.Regexp
	kept    string
}{
	{regexp.MustCompile(`(://)[^\s"/]*@`), "$1"},                          // a URL's user and password
	{regexp.MustCompile(`(://[^\s"/?#]*)[/?#][^\s"]+`), "$1/…"},           // its path and query
	{regexp.MustCompile(`(intray_[a-z]+_)[a-z2-7]{26}`), "$1…"},           // a credential of ours
	{regexp.MustCompile(`(?i)(password\s*=\s*)('[^']*'|[^\s"]+)`), "$1…"}, // in a connection string
}

func scrubAttr(_ []string, attr slog.Attr) slog.Attr {
	if _, isError := attr.Value.Any().(error); !isError && attr.Value.Kind() != slog.KindString {
		return attr
	}
	text := attr.Value.String()
	for _, secret := range secrets {
		text = secret.pattern.ReplaceAllString(text, secret.kept)
	}
	return slog.String(attr.Key, text)
}
