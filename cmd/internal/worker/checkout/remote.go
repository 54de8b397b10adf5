package checkout

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const schemeFile = "file"

var (
	// scpForm matches git's short form of an ssh remote, [user@]host:path.
	scpForm   = regexp.MustCompile(`^(?:\w[\w.-]*@)?(\w[\w.-]*):([^:].*)$`)
	hostForm  = regexp.MustCompile(`^[\w\[][\w.:\[\]-]*$`)
	notInName = regexp.MustCompile(`[^\w-]+`)

	// errBadRemote doesn't quote the address, whose credentials can't be told apart.
	errBadRemote = errors.New("the project's repository is not an https or ssh remote or an absolute path. Mend it in the project's settings")
)

// remote is a repository's address, taken apart.
type remote struct {
	scheme, host, path string

	address string   // for git alone: it may hold credentials
	public  string   // the address without them
	secrets []string // the credentials, in each spelling
}

func parseRemote(address string) (remote, error) {
	if strings.ContainsFunc(address, unicode.IsControl) {
		return remote{}, errBadRemote
	}
	if filepath.IsAbs(address) {
		return localRemote(address), nil
	}
	if strings.Contains(address, "://") {
		return parseURL(address)
	}
	parts := scpForm.FindStringSubmatch(address)
	if parts == nil || climbs(parts[2]) || strings.Contains(parts[2], "@") {
		return remote{}, errBadRemote
	}
	return remote{scheme: "ssh", host: strings.ToLower(parts[1]), path: path.Clean("/" + parts[2]), address: address, public: address}, nil
}

// localRemote resolves links and dots, so that git reads the path that was checked.
func localRemote(dir string) remote {
	dir = filepath.Clean(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return remote{scheme: schemeFile, path: dir, address: dir, public: dir}
}

func parseURL(address string) (remote, error) {
	parsed, err := url.Parse(address)
	if err != nil || strings.ContainsAny(address, "?#") {
		return remote{}, errBadRemote
	}
	if parsed.Scheme == schemeFile && parsed.Host == "" && parsed.Path != "" {
		return localRemote(parsed.Path), nil
	}
	if !slices.Contains([]string{"https", "ssh", "http", "git"}, parsed.Scheme) || !hostForm.MatchString(parsed.Host) || climbs(parsed.Path) {
		return remote{}, errBadRemote
	}
	r := remote{scheme: parsed.Scheme, host: strings.ToLower(parsed.Host), path: path.Clean("/" + parsed.Path), address: address}
	if password, ok := parsed.User.Password(); ok || parsed.User != nil && parsed.Scheme != "ssh" {
		if password == "" {
			password = parsed.User.Username() // a token often stands in the user's place
		}
		r.secrets = []string{parsed.User.String() + "@", password, url.User(password).String()}
		parsed.User = nil
	}
	r.public = parsed.String()
	return r, nil
}

// climbs finds "..", whose meaning is up to the far end and so can't be checked here.
func climbs(remotePath string) bool {
	return slices.Contains(strings.FieldsFunc(remotePath, func(r rune) bool { return r == '/' || r == '\\' }), "..")
}

// under reports whether r is the prefix or lies below it.
func (r remote) under(prefix remote) bool {
	if r.scheme != prefix.scheme || r.host != prefix.host {
		return false
	}
	return r.path == prefix.path || r.scheme != schemeFile && r.path == prefix.path+".git" ||
		strings.HasPrefix(r.path, strings.TrimSuffix(prefix.path, "/")+"/")
}

// dirName names the repository on disk. New credentials don't change it.
func (r remote) dirName(scope string) string {
	name := notInName.ReplaceAllString(strings.TrimSuffix(path.Base(r.path), ".git"), "_")
	return fmt.Sprintf("%.40s-%.6x", name, sha256.Sum256([]byte(scope+r.public)))
}

func (r remote) redact(text string) string {
	for _, secret := range r.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	return text
}
