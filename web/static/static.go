// Package static embeds and serves the pages' scripts, styles and icons, just as
// they are written.
package static

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
)

// Prefix starts the path of every file.
const Prefix = "/static/"

//go:embed *.js *.css *.svg *.png *.json vendor
var files embed.FS

// version names the files' present content. It is a folder in their URLs, so
// that modules which import each other by relative paths change together.
var version = func() string {
	hash := sha256.New()
	for _, name := range append(names("*.*"), names("vendor/*")...) {
		content, _ := files.ReadFile(name) // it was just listed
		fmt.Fprintf(hash, "%s %d %s", name, len(content), content)
	}
	return fmt.Sprintf("%.6x", hash.Sum(nil))
}()

func names(pattern string) []string {
	matches, _ := fs.Glob(files, pattern) // a bad pattern matches nothing
	return matches
}

// URL gives the path that a file is served at.
func URL(name string) string { return Prefix + version + "/" + name }

// URLs gives the paths of the files that match a pattern, in order of name.
func URLs(pattern string) []string {
	urls := names(pattern)
	for i, name := range urls {
		urls[i] = URL(name)
	}
	return urls
}

// Serve sends a file. One asked for under another version, as happens while
// replicas are upgraded, is sent too but must not be cached as that version.
func Serve(w http.ResponseWriter, r *http.Request) {
	asked, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if asked == version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, files, name)
}
